// Interpolation from an earlier run's grid, one direction at a time. Each matrix has a row for each
// new point and a column for each earlier one. Points that coincide are copied exactly.
#pragma once

#include <Eigen/Dense>
#include <Eigen/SparseCore>

#include "plasma/geometry.hpp"
#include "plasma/transfer/earlier.hpp"

namespace tercet::plasma {

using Weights = Eigen::SparseMatrix<double, Eigen::RowMajor>;

/// Of one species.
std::vector<MuPoint> mus_of(const Case& given);

/// Between the cells, or between their faces. Where the runs' ends differ, it fades to zero
/// towards the end of what they share.
Weights radial_weights(const Case& earlier, const Case& given, bool of_faces = false);

/// Planes beyond each end of theta that `poloidal_weights` has columns for.
inline constexpr int poloidal_reach = 3;
Weights poloidal_weights(const Case& earlier, const Case& given);

/// These interpolate delta f over a Maxwellian of this `temperature`, and give zero beyond the
/// earlier grid.
Weights v_weights(const Case& earlier, const Case& given, double temperature);
Weights mu_weights(const Case& earlier, const Case& given, double temperature);

/// By the shared harmonics. The new points lie further on by `shift`.
Eigen::MatrixXd toroidal_weights(const Case& earlier, const Case& given, double shift = 0);

}  // namespace tercet::plasma
