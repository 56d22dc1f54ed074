#include "plasma/io/scales.hpp"

#include <algorithm>
#include <cmath>

#include "core/math.hpp"
#include "plasma/collisions/frequency.hpp"
#include "plasma/equilibrium/equilibrium.hpp"
#include "plasma/equilibrium/profiles.hpp"
#include "plasma/equilibrium/surfaces.hpp"
#include "plasma/io/resolution.hpp"

namespace tercet::plasma::io {

double Scales::q(double x) const {
  return Equilibrium(given_.equilibrium).q(x * given_.equilibrium.inverse_rho_star);
}

double Scales::shear() const {
  const double r = given_.equilibrium.inverse_rho_star / 2;
  return r * Equilibrium(given_.equilibrium).q_slope(r) / q();
}

double Scales::k_theta(std::uint32_t n) const {
  return n * q() / (given_.equilibrium.inverse_rho_star / 2);
}

double Scales::k_theta() const {
  const Case::Domain& domain = given_.domain;
  return k_theta(domain.modes.empty() ? domain.wedge : std::ranges::max(domain.modes));
}

double Scales::stretch() const {
  const auto& surfaces = given_.equilibrium.surfaces;
  if (!surfaces) return 1;
  return 2 * surfaces->toroidal_flux_slope(0.5) *
         std::sqrt(1 - square(given_.equilibrium.aspect / 2));
}

double Scales::k_radial() const {
  if (!given_.equilibrium.surfaces) return k_theta();
  return std::max(k_binormal(), k_theta() * std::abs(shear()) / 0.85);
}

double Scales::theta_fineness() const {
  if (!given_.equilibrium.surfaces) return 1;
  // In steps of a quarter, so that surfaces that are nearly circles have their grid.
  return std::clamp(std::round(4 * std::sqrt(stretch() * std::max(1.0, q() / 1.4))) / 4, 1.0, 4.0);
}

double Scales::mu_points() const {
  return given_.profiles.measured ? given_.domain.v_max / std::sqrt(temperatures().low) : 0;
}

Range Scales::temperatures() const {
  constexpr int probes = 64;
  std::vector profiles{Profile::temperature(given_)};
  if (given_.has_kinetic_electrons()) profiles.push_back(Profile::electron_temperature(given_));
  const Case::Dissipation& damping = given_.dissipation;
  const double buffer =
      damping.buffer_rate > 0 ? damping.buffer_width * given_.domain.r.width() : 0;
  std::vector<double> values;
  for (int probe = 0; probe <= probes; ++probe) {
    const double x = std::lerp(given_.domain.r.low + buffer, given_.domain.r.high - buffer,
                               1.0 * probe / probes);
    for (const Profile& profile : profiles) values.push_back(profile.at(x));
  }
  return {std::ranges::min(values), std::ranges::max(values)};
}

double Scales::banana_width() const {
  return q() / (stretch() * std::sqrt(given_.equilibrium.aspect / 2));
}

double Scales::collision_time() const { return 1 / collision_frequency(given_); }

double Scales::v_points() const {
  return 2 * given_.domain.v_max / (widest_v_spacing * std::sqrt(temperatures().low));
}

double Scales::radial_length() const {
  return given_.domain.r.width() * given_.equilibrium.inverse_rho_star;
}

double Scales::binormal_length() const { return 2 * pi / k_binormal(); }

double Scales::wavelength() const { return 2 * pi / given_.start.k_r; }

double Scales::v_recurrence() const { return 2 * pi * q(given_.domain.r.middle()) / v_spacing(); }

double Scales::mu_recurrence() const {
  // At mu = 1. The points in u = sqrt(2 mu) are nearly v_max/N apart, and dmu = u du.
  return 2 * pi / (k_binormal() * std::sqrt(2.0) * given_.domain.v_max / given_.grid.mu);
}

}  // namespace tercet::plasma::io
