// Rules of resolution that the defaults keep and the warnings or checks test.
#pragma once

#include <algorithm>
#include <cmath>

#include "plasma/case.hpp"

namespace tercet::plasma::io {

/// One velocity grid serves all radii: its reach in sqrt(T_max), and its spacing in sqrt(T_min).
inline constexpr double least_v_reach = 4;
inline constexpr double widest_v_spacing = 0.4;
/// Of k_theta rho_i. Above the first, a linear mode needs a finer velocity grid. A wedge whose
/// lowest mode is above the second cuts off eddies that carry heat.
inline constexpr double short_mode = 0.35;
inline constexpr double narrowest_wedge = 0.07;

/// The collision operator differences in mu.
inline constexpr std::uint32_t least_colliding_mu = 4;
/// In tau_i: how long the neoclassical flow takes to settle.
inline constexpr double settling_times = 4;

/// The layer between trapped and passing ions narrows as sqrt(nu*), but matters less as it does.
inline double layer_fineness(const Case& given) {
  return std::clamp(std::pow(given.collisions.nu_star, -0.25), 1.0, 4.0);
}

/// In time.window: for its two halves, for a fit of five parameters, or for the batch means.
constexpr int least_intervals(Run run) {
  if (run == Run::linear) return 2;
  return run == Run::zonal ? 10 : 8;
}

}  // namespace tercet::plasma::io
