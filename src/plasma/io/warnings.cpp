#include "plasma/io/warnings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "plasma/demands.hpp"
#include "plasma/equilibrium/measured.hpp"
#include "plasma/equilibrium/surfaces.hpp"
#include "plasma/io/machine.hpp"
#include "plasma/io/resolution.hpp"
#include "plasma/io/scales.hpp"

namespace tercet::plasma::io {
namespace {

/// Lets a value that is on its limit pass, whichever way it was rounded.
constexpr double slack = 1 + 1e-6;

struct Review {
  const Case& given;
  Scales scales{given};
  std::vector<std::string> warnings;

  template <class... Values>
  void warn_if(bool condition, fmt::format_string<Values...> text, Values&&... values) {
    if (condition) warnings.push_back(fmt::format(text, std::forward<Values>(values)...));
  }

  void want_points(std::string_view key, std::uint32_t points, double least, std::string_view why) {
    warn_if(points * slack < least, "{} = {} is too coarse {}; use at least {:.0f}", key, points,
            why, std::ceil(least / slack));
  }

  void any_run(double stable_step) {
    const double reach = least_v_reach * std::sqrt(scales.temperatures().high);
    warn_if(
        given.domain.v_max * slack < reach,
        "domain.v_max = {:g} cuts off the Maxwellian of the hottest surface; use at least {:.1f}",
        given.domain.v_max, std::ceil(10 * reach) / 10);
    want_points("grid.v", given.grid.v, scales.v_points(),
                "for the Maxwellian of the coldest surface");
    want_points("grid.theta", given.grid.theta, std::max(16.0, 12 * scales.theta_fineness()),
                "for the structure along the field");
    want_points("grid.mu", given.grid.mu, 0.8 * scales.mu_points(),
                "for the Maxwellian of the coldest surface");
    if (given.run == Run::linear || given.run == Run::turbulence)
      want_points("grid.alpha", given.grid.alpha, 8, "for a toroidal wave");
    warn_if(given.profiles.neoclassical_drive && given.collisions.nu_star == 0,
            "profiles.neoclassical_drive without collisions builds a lasting E x B shear, which "
            "can quench the turbulence; turn it off, or use the canonical Maxwellian");
    const Case::Time& time = given.time;
    warn_if(!time.step && time.cfl > stable_cfl,
            "time.cfl = {:g} is beyond the stability limit of 2.83; the run may blow up", time.cfl);
    warn_if(time.step.value_or(0) > stable_step,
            "time.step = {:g} is above the stable step of {:.3g}; the run may blow up",
            time.step.value_or(0), stable_step);
  }

  void machine() {
    const std::optional<double> radius = true_minor_radius(given);
    if (!radius) return;
    warnings.push_back(fmt::format(
        "equilibrium.inverse_rho_star = {:g} changes a from {:.4g} m to {:.4g} m at the same B0, n "
        "and T; results in SI are that machine's",
        given.equilibrium.inverse_rho_star, *radius, given.units->minor_radius));
  }

  void eqdsk() {
    const Provenance& facts = *given.equilibrium.surfaces->provenance();
    const double offset = std::hypot(facts.axis.major - facts.stated_axis.major,
                                     facts.axis.height - facts.stated_axis.height);
    warn_if(!(offset < 0.02 * facts.minor_radius),
            "equilibrium.file states an axis at R = {:.4g} m, Z = {:.4g} m, but its psi has it at "
            "{:.4g} m, {:.4g} m, which is used",
            facts.stated_axis.major, facts.stated_axis.height, facts.axis.major, facts.axis.height);
    safety_factor(facts);
  }

  /// The file's q is the one check on its psi. Writers' own q is rough near the axis and the edge.
  void safety_factor(const Provenance& facts) {
    for (const auto& [level, x, stated] : facts.safety_factors) {
      const double q = scales.q(x);
      const bool is_half = level == 0.5;
      warn_if(is_half && std::isnan(stated) && facts.is_per_radian && q < 1,
              "equilibrium.file states no q, and its psi gives {:.3g} at psi_N = 0.5; if psi is in "
              "Wb and not Wb/rad, that is 2 pi too low",
              q);
      if (!is_half && !given.domain.r.holds(x)) continue;
      if (!(std::abs(std::abs(stated) / q - 1) > (is_half ? 0.03 : 0.05))) continue;
      warnings.push_back(fmt::format(
          "equilibrium.file states q = {:.4g} at psi_N = {:g}, but its psi and fpol give {:.4g}, "
          "which is used",
          stated, level, q));
      return;
    }
  }

  void measured() {
    const MeasuredProfiles& profiles = *given.profiles.measured;
    for (const auto& [quantity, name] :
         {std::pair(Quantity::density, "the density"), std::pair(Quantity::temperature, "Ti"),
          std::pair(Quantity::electron_temperature, "Te")}) {
      const double scatter = profiles.fit(quantity).scatter;
      warn_if(
          scatter > 0.15,
          "in profiles.file, {} scatters by {:.0f} % about its fit, so its gradient is uncertain",
          name, 100 * scatter);
    }
    const std::size_t repeats = profiles.fit(Quantity::temperature).repeats;
    warn_if(repeats > 1,
            "profiles.file has {} values of Ti at each radius, and one profile is fitted to them "
            "all; if they are of several times, keep one",
            repeats);
    warn_if(!profiles.has_electron_temperature() && given.profiles.te_over_ti == 1,
            "profiles.file has no column named Te, so the electrons have the ions' temperature");
  }

  void flux_driven() {
    const Range& domain = given.domain.r;
    const Case::Dissipation& damping = given.dissipation;
    const double layer = std::max(given.sink.rate > 0 ? given.sink.width : 0,
                                  damping.buffer_rate > 0 ? damping.buffer_width : 0);
    const double edge = domain.high - layer * domain.width();
    warn_if(layer == 0,
            "neither a sink nor a buffer takes the heat out, so the temperature rises without end");
    warn_if(given.heating.r.high > edge * slack,
            "heating.r reaches past r/a = {:.3g}, where the heat is taken out again", edge);
    warn_if(given.source_rate > 0,
            "source.rate = {:g} holds the temperature against the heating; use 0 to let it evolve",
            given.source_rate);
  }

  void neoclassical() {
    const double settled = settling_times * scales.collision_time();
    warn_if(given.time.window.high * slack < settled,
            "time.window closes at t = {:g}; the flow takes until t = {:.0f}, {} collision times, "
            "to settle",
            given.time.window.high, std::ceil(settled), settling_times);
    const double widths = scales.radial_length() / scales.banana_width();
    warn_if(widths < 15,
            "domain.r is {:.1f} banana widths wide, so the walls disturb its middle; widen it to "
            "15, or raise equilibrium.inverse_rho_star",
            widths);
    const double fineness = layer_fineness(given);
    const char* why = "for the layer between trapped and passing ions";
    want_points("grid.v", given.grid.v, 20 * fineness, why);
    want_points("grid.mu", given.grid.mu, 8 * std::sqrt(fineness), why);
  }

  void zonal() {
    const double waves = scales.radial_length() / scales.wavelength();
    want_points("grid.r", given.grid.r, 16 * waves, "for the zonal flow's wavelength");
    warn_if(std::abs(waves - std::max(1.0, std::round(waves))) > 0.02,
            "domain.r holds {:.2f} wavelengths of start.k_r; the residual assumes a whole number",
            waves);
    // The second poloidal harmonic returns in half the time of the first.
    const double echo = scales.v_recurrence() / 2;
    want_points("grid.v", given.grid.v, given.grid.v * given.time.window.high / echo,
                fmt::format("for time.window: recurrence begins at t = {:.3g}", echo));
    want_points("grid.mu", given.grid.mu, 8, "for the trapped particles that set the residual");
    warn_if(given.has_kinetic_electrons(),
            "with hybrid electrons the geodesic acoustic mode is too slow, and their echo spoils "
            "its fit; use adiabatic ones for its frequency and damping");
  }

  void linear() {
    const double k_theta = scales.k_theta();
    const std::string mode = fmt::format("for a mode at k_theta rho_i = {:.2f}", k_theta);
    want_points("grid.r", given.grid.r,
                scales.radial_length() / std::min(2.0, 0.8 / scales.k_radial()), mode);
    const bool is_short = scales.k_binormal() > short_mode;
    if (is_short) want_points("grid.v", given.grid.v, 48, mode);
    want_points("grid.mu", given.grid.mu, is_short ? 24 : 16,
                mode + ", which recurrence in mu can shift or split");
    warn_if(given.time.window.low < 15,
            "time.window opens at t = {:g}; a global mode grows faster than its eigenvalue until "
            "t = 15 or later",
            given.time.window.low);
  }

  void turbulence() {
    want_points("grid.r", given.grid.r, scales.radial_length() / 1.5, "for eddies of a few rho_i");
    want_points("grid.alpha", given.grid.alpha, scales.binormal_length() / 2.5,
                "for eddies of a few rho_i");
    want_points("grid.mu", given.grid.mu, 8, "for the magnetic drift and the gyro-average");
    warn_if(
        given.domain.wedge > 1 && scales.k_binormal() > narrowest_wedge,
        "domain.wedge = {} leaves out the modes below k_theta rho_i = {:.3f}, which carry heat; "
        "keep that under {:.2g}",
        given.domain.wedge, scales.k_theta(), narrowest_wedge * scales.stretch());
    const Case::Dissipation& strength = given.dissipation;
    warn_if(std::min({strength.theta, strength.r, strength.alpha}) == 0,
            "dissipation is off in theta, r or alpha, so turbulence piles up at the grid scale; "
            "check the spectra");
    warn_if(given.time.window.low < 100,
            "time.window opens at t = {:g}; the first burst of transport can last until t = 100",
            given.time.window.low);
  }
};

}  // namespace

std::vector<std::string> warnings_about(const Case& given, double stable_step) {
  Review review{given};
  review.any_run(stable_step);
  review.machine();
  if (given.equilibrium.shape == Shape::eqdsk) review.eqdsk();
  if (given.profiles.measured) review.measured();
  if (given.is_flux_driven()) review.flux_driven();
  switch (given.run) {
    case Run::neoclassical: review.neoclassical(); break;
    case Run::zonal: review.zonal(); break;
    case Run::linear: review.linear(); break;
    case Run::turbulence: review.turbulence(); break;
  }
  return review.warnings;
}

}  // namespace tercet::plasma::io
