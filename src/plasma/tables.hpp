// The constants of a run, as stages see them. Lengths are in rho_i, and times in 1/Omega_i.
#pragma once

#include "plasma/complex.hpp"
#include "plasma/grid.hpp"

namespace tercet::plasma {

/// The part of the phase-space flow U = J dZ/dt that an energy chi(r, theta, alpha) gives. None of
/// it depends on v, but for U^v = force + v force_by_v.
template <class V>
struct Flow {
  V r, theta, alpha, force, force_by_v;
};

struct Components {
  double r = 0, theta = 0, alpha = 0;
};

/// What is known at a point of (theta, r).
struct Node {
  Components b;     ///< covariant
  Components curl;  ///< root_g (curl b)^i, by the grid's own differences
  double field, root_g, flux_slope;
  double jacobian, jacobian_by_v;  ///< J = jacobian + v jacobian_by_v
  Flow<double> mirror;             ///< of chi = B
  Components smoothing;            ///< w of the dissipation -delta^2 (w delta^2 f)
  double buffer_rate;
};

/// What is known of a flux surface.
struct Surface {
  double q, density, temperature;
  double area;  ///< the sum of root_g over theta
};

struct MuPoint {
  double mu;
  double weight;         ///< 2 pi dv dmu
  int reach;             ///< of its gyro-average, in radial cells
  std::ptrdiff_t rings;  ///< where its matrices start in Tables::rings
};

/// What the stencil needs at a site and v.
struct alignas(16) Background {
  double by_r, by_theta, by_v;  ///< differences of the reference distribution
  double inverse_jacobian;
};

struct Tables {
  Grid grid;
  const Node* nodes;
  const Surface* surfaces;
  const MuPoint* mus;

  const Background* background;  ///< by site and v
  const double* reference;       ///< f_ref by site and v, with ghosts in v too
  const double* maxwellian;      ///< f_M by site and v
  const double* drive;           ///< -U.grad f_M/J by site and v; null with the drive off
  const double* held_drift;      ///< by site: the sum over v of the U.grad f_M that is left out
  double source_rate;

  /// The twist-shift as a convolution, by side, r and the difference in alpha plus a period.
  const double* shifts;
  const Complex* twists;  ///< exp(2 pi i n q) by r and mode
  const double* cosines;  ///< by mode and alpha
  const double* sines;

  /// The gyro-averages, as banded matrices: by mu, then theta, r, diagonal and mode. FP32 halves
  /// their traffic, and the deposit is still their exact adjoint.
  const BasicComplex<float>* rings;
  bool free_inner_wall;      ///< whether the n = 0 potential has zero slope there, not zero value
  const Complex* responses;  ///< phi from sigma: by solved plane, r, r' and mode
  const double* zonal_responses;  ///< what the surface average adds: by theta, r' and r

  [[nodiscard]] TERCET_INLINE double reference_at(int site, int k) const {
    return reference[std::ptrdiff_t{site} * grid.v.padded() + k + ghosts];
  }
};

/// A radial index reflected into the grid, and the sign that the potential takes with it.
struct Reflected {
  int r;
  double sign = 1;

  TERCET_INLINE Reflected(int index, int count, bool free_inner_wall) : r(index) {
    while (r < 0 || r >= count) {
      if (r >= 0 || !free_inner_wall) sign = -sign;
      r = r < 0 ? -1 - r : 2 * count - 1 - r;
    }
  }
};

}  // namespace tercet::plasma
