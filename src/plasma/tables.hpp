// The constants of a run, as stages see them. Lengths are in rho_i, and times in 1/Omega_i.
#pragma once

#include <type_traits>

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

/// What is known at a point of (theta, r), for one species and in its units.
struct Node {
  Components b;     ///< covariant
  Components curl;  ///< root_g (curl b)^i, by the grid's own differences
  double field, root_g, flux_slope;
  double jacobian, jacobian_by_v;  ///< J = jacobian + v jacobian_by_v
  Flow<double> mirror;             ///< of chi = B
  Components smoothing;            ///< w of the dissipation -delta^2 (w delta^2 f)
  double buffer_rate, sink_rate;

  [[nodiscard]] TERCET_INLINE double damping() const { return buffer_rate + sink_rate; }
  [[nodiscard]] TERCET_INLINE double jacobian_at(double speed) const {
    return jacobian + speed * jacobian_by_v;
  }
};

/// What is known of a flux surface.
struct Surface {
  double q, density, temperature;
  double area;                  ///< the sum of root_g over theta
  double electron_temperature;  ///< over its value at r = a/2
  double strongest_field;

  [[nodiscard]] TERCET_INLINE double temperature_of(int species) const {
    return species == 0 ? temperature : electron_temperature;
  }
};

/// The next point in mu to one side, which another rank may hold.
struct MuNeighbour {
  bool exists = false;
  double mu = 0;
  double face = 0;  ///< the sum of the widths of all points below it
};

struct MuPoint {
  double mu;
  double weight;                            ///< 2 pi dv dmu
  int reach;                                ///< of its gyro-average, in radial cells
  std::ptrdiff_t rings;                     ///< where its matrices start in Tables::rings
  double charge = 1, temperature = 1;       ///< of its Species
  std::array<MuNeighbour, 2> neighbours{};  ///< below and above
};

/// What the stencil needs at a site and v.
template <class Real>
struct alignas(16) BasicBackground {
  Real by_r, by_theta, by_v;  ///< differences of the reference distribution
  Real inverse_jacobian;
};

using Background = BasicBackground<double>;

/// Sums over v of J S and v^2 J S.
struct SourceSums {
  double density, stream;
};

template <class V>
struct Carried {
  V particles{0.}, energy{0.};

  TERCET_INLINE void add(V flux, V energy_each) {
    particles = particles + flux;
    energy = fused(flux, energy_each, energy);
  }
  TERCET_INLINE void add(V factor, const Carried& more) {
    particles = fused(factor, more.particles, particles);
    energy = fused(factor, more.energy, energy);
  }
};

/// What the walls need of f_ref at a site.
struct WallTerms {
  double plain, stream;  ///< its sums over v, and with v^2
  /// What it brings through the ends of v, for a unit of each part of the potential's flow, and the
  /// energy for a unit of the potential itself.
  Carried<double> by_force, by_force_by_v;
  double by_potential;
};

/// Row i of phi = (L D L^H)^-1 sigma + direct sigma.
struct alignas(16) BandRow {
  static constexpr int reach = 3;
  std::array<Complex, reach> lower;  ///< L[i][i - 1] and on to the left
  double inverse_pivot, direct;
};

struct CollisionTables {
  /// By species: nu-hat at its reference density and temperature. Zero for no collisions.
  std::array<double, 2> rates;
  /// f_ref - f_M by inner site, v, and mu below, at and above the site's. Null for zero.
  const double* excess;
};

struct Tables {
  Grid grid;
  const Node* nodes;
  const Surface* surfaces;
  const MuPoint* mus;

  const Background* background;                     ///< by site and v
  const BasicBackground<float>* narrow_background;  ///< in its place, in mixed precision
  const double* reference;                          ///< f_ref by site and v, with ghosts in v too
  const WallTerms* walls;                           ///< by site
  const double* maxwellian;                         ///< f_M by site and v
  const double* drive;        ///< -U.grad f_M/J and the heating, by site and v; null for none
  const double* held_drift;   ///< by site: the sum over v of the U.grad f_M that is left out
  const SourceSums* heating;  ///< by site; null unless the run is flux-driven
  double source_rate;
  CollisionTables collisions;

  /// The twist-shift as a convolution, by side, r and the difference in alpha plus a period.
  const double* shifts;
  const Complex* twists;  ///< exp(2 pi i n q) by r and mode
  const double* cosines;  ///< by mode and alpha
  const double* sines;

  /// The gyro-averages, as banded matrices: by mu, then theta, r, diagonal and mode. FP32 halves
  /// their traffic, and the deposit is still their exact adjoint.
  const BasicComplex<float>* rings;
  bool free_inner_wall;  ///< whether the n = 0 potential has zero slope there, not zero value
  /// phi from sigma. The exact polarisation has dense `responses`, by solved plane, r, r' and mode.
  /// The others have `bands`, by solved plane, mode and r.
  const Complex* responses;
  const BandRow* bands;
  const double* zonal_responses;  ///< what the surface average adds: by theta, r' and r

  template <class Real>
  [[nodiscard]] TERCET_INLINE const BasicBackground<Real>* background_in() const {
    if constexpr (std::is_same_v<Real, float>) {
      return narrow_background;
    } else {
      return background;
    }
  }

  [[nodiscard]] TERCET_INLINE bool is_flux_driven() const { return heating != nullptr; }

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
