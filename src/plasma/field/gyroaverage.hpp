#pragma once

#include <vector>

#include "plasma/geometry.hpp"

namespace tercet::plasma {

/// How many radial cells the average over a ring reaches to each side, for a ring of this extent in
/// r.
int ring_reach(const Grid& grid, double radius);

/// Tables::rings. The potential is interpolated in r through six points, and reflected at the
/// walls.
std::vector<BasicComplex<float>> ring_matrices(const Geometry& geometry);

}  // namespace tercet::plasma
