#include "plasma/io/defaults.hpp"

#include <algorithm>
#include <cmath>

#include "plasma/equilibrium/measured.hpp"
#include "plasma/equilibrium/surfaces.hpp"
#include "plasma/io/keys.hpp"
#include "plasma/io/resolution.hpp"
#include "plasma/io/scales.hpp"
#include "plasma/io/timetable.hpp"

namespace tercet::plasma::io {
namespace {

/// The first multiple of `step` from `wanted` up, and at least `least`. Any `wanted` is safe.
std::uint32_t points(double wanted, std::uint32_t step, std::uint32_t least) {
  const double rounded = std::ceil(wanted / step - 1e-9) * step;
  return rounded > least ? static_cast<std::uint32_t>(std::min(rounded, 1e9)) : least;
}

/// How far a wall disturbs a zonal flow, in q rho_i.
constexpr double wall_layer = 30;

/// The rise in temperature that the velocity grid of a flux-driven run leaves room for.
constexpr double heated_rise = 1.5;

/// A default domain keeps measured temperatures within this factor of their values at r = a/2, as
/// one velocity grid serves all of it.
constexpr double widest_temperatures = 2.5;

Range around(double middle, double reach) { return {middle - reach, middle + reach}; }

class Defaults {
 public:
  Defaults(Case& given, const Entries& entries) : case_(given), entries_(entries), scales_(given) {}

  void zonal() {
    const double minor_radius = case_.equilibrium.inverse_rho_star;
    // The wavelength at the middle is measured. It is kept clear of the walls, if there is room.
    const double wavelength = scales_.wavelength() / minor_radius;
    const double clear = std::ceil(1 + 2 * wall_layer * scales_.q() / scales_.wavelength());
    const double waves = std::max(1.0, std::min(clear, std::floor(0.6 / wavelength)));
    fill("domain.r", case_.domain.r, around(0.5, waves * wavelength / 2));
    const double reach = 4.5 * std::sqrt(scales_.temperatures().high);
    fill("domain.v_max", case_.domain.v_max, case_.profiles.measured ? rounded(reach) : reach);
    times(32, 1.0 / 8, 0.1, 1);
    // The recurrence time is in proportion to the points in v.
    Case one_point = case_;
    one_point.grid.v = 1;
    const double echo_free = 2.5 * case_.time.end / Scales(one_point).v_recurrence();
    grid({.r = points(16 * scales_.radial_length() / scales_.wavelength(), 4, 32),
          .theta = 32,
          .alpha = 1,
          .v = points(std::max(echo_free, scales_.v_points()), 8, 96),
          .mu = 12});
    fill("start.amplitude", case_.start.amplitude, 1e-7);
  }

  void linear() {
    dissipation({.theta = 0.1, .r = 0, .alpha = 0, .buffer_width = 0.1, .buffer_rate = 1});
    const double minor_radius = case_.equilibrium.inverse_rho_star;
    radii(around(0.47, std::min(0.35, 42 / minor_radius)));
    fill("domain.v_max", case_.domain.v_max, std::max(4.5, v_reach()));
    times(30, 2.0 / 3, 0.5, 1);
    const bool is_short = scales_.k_binormal() > short_mode;
    grid({.r = points(scales_.radial_length() / std::min(1.6, 0.5 / scales_.k_radial()), 4, 32),
          .theta = 16,
          .alpha = 8,
          .v = points(v_points(0.19), 4, is_short ? 48 : 32),
          .mu = points(case_.domain.v_max / 4.5 * (is_short ? 24 : 16), 4, is_short ? 24 : 16)});
    start(0.18, 1e-10);
  }

  void turbulence() {
    dissipation({.theta = 0.1, .r = 0.2, .alpha = 0.2, .buffer_width = 0.1, .buffer_rate = 1});
    radii({0.15, 0.85});
    fill("domain.wedge", case_.domain.wedge,
         points(std::floor(narrowest_wedge * scales_.stretch() / scales_.k_theta(1)), 1, 1));
    fill("domain.v_max", case_.domain.v_max, v_reach());
    times(400, 3.0 / 8, 1, 4);
    grid({.r = points(scales_.radial_length(), 8, 24),
          .theta = 16,
          .alpha = points(8 * std::round(scales_.binormal_length() / 1.6 / 8), 8, 8),
          .v = points(v_points(0.29), 2, 32),
          .mu = 12});
    fill("source.rate", case_.source_rate, case_.is_flux_driven() ? 0 : 0.035);
    start(0.25, 1e-3);
    heating_and_sink();
    Case::Profiles& profiles = case_.profiles;
    fill("profiles.neoclassical_drive", profiles.neoclassical_drive,
         case_.is_flux_driven() && case_.collisions.nu_star > 0 && case_.field.zonal_flows &&
             profiles.maxwellian == Maxwellian::local);
  }

  void neoclassical() {
    const double nu_star = case_.collisions.nu_star;
    if (!(nu_star > 0)) {
      entries_.refuse("collisions.nu_star", nu_star, "a number above 0 in a neoclassical run");
    }
    fill("profiles.neoclassical_drive", case_.profiles.neoclassical_drive, true);
    // Collisions do not damp ripples at the scale of the grid. With weaker buffers, the lag of the
    // source behind the charge that passes the inner wall can drive the geodesic acoustic mode.
    dissipation({.theta = 0.02, .r = 0.2, .alpha = 0, .buffer_width = 0.2, .buffer_rate = 2});
    const double banana = scales_.banana_width();
    radii(around(0.5, std::min(0.3, 18 * banana / case_.equilibrium.inverse_rho_star)));
    fill("domain.v_max", case_.domain.v_max, std::max(4.5, v_reach()));
    // The geodesic acoustic mode must have damped too, which takes longer at a higher q.
    times(std::ceil(std::max(settling_times * scales_.collision_time(), 70 * scales_.q())), 0.5,
          0.5, 1);
    const double fineness = layer_fineness(case_);
    const double reach = std::max(1.0, case_.domain.v_max / 4.5);
    // Trapped ions have a parallel speed of sqrt(epsilon).
    const double narrowness = std::sqrt(std::max(1.0, 0.36 / case_.equilibrium.aspect));
    grid({.r = points(scales_.radial_length() / (1.3 * banana), 4, 24),
          .theta = points(13 * fineness, 4, 16),
          .alpha = 1,
          .v = points(std::max(24 * fineness * reach * narrowness, scales_.v_points()), 4, 24),
          .mu = points(8 * std::sqrt(fineness) * reach, 4, 8)});
    heating_and_sink();
  }

  void averaging_range() {
    const Range& domain = case_.domain.r;
    // The walls disturb a neoclassical run over several banana widths.
    const Range usual =
        case_.run == Run::neoclassical ? around(0.5, domain.width() / 8) : Range{0.4, 0.6};
    const bool fits = domain.holds(usual.low) && domain.holds(usual.high);
    fill("output.r", case_.output.r, fits ? usual : around(domain.middle(), domain.width() / 6));
  }

 private:
  template <class T>
  void fill(std::string_view key, T& member, const T& value) const {
    if (!entries_.has(key)) member = value;
  }

  /// Whether a default domain may reach x = r/a.
  [[nodiscard]] bool is_usable(double x) const {
    const auto& surfaces = case_.equilibrium.surfaces;
    if (surfaces && x > std::min(surfaces->edge(), surfaces->reach() - 0.1)) return false;
    if (!case_.profiles.measured) return true;
    const Range mild{1 / widest_temperatures, widest_temperatures};
    return case_.profiles.measured->range().holds(x) &&
           mild.holds(Profile::temperature(case_).at(x)) &&
           (!case_.has_kinetic_electrons() ||
            mild.holds(Profile::electron_temperature(case_).at(x)));
  }

  void radii(Range usual) {
    constexpr double step = 0.01;
    if (case_.equilibrium.surfaces || case_.profiles.measured)
      usual = {rounded(usual.low), rounded(usual.high)};
    while (usual.low < 0.45 && !is_usable(usual.low)) usual.low += step;
    while (usual.high > 0.55 && !is_usable(usual.high)) usual.high -= step;
    fill("domain.r", case_.domain.r, usual);
  }

  /// Hybrid electrons cross the trapping boundary at a false rate that goes as dv^2 sqrt(m_i/m_e),
  /// and damps their mode. `spacing` is for a mass ratio of 100.
  [[nodiscard]] double v_points(double spacing) const {
    if (!case_.has_kinetic_electrons()) return scales_.v_points();
    const double lightness = std::pow(case_.electrons.mass_ratio / 100, 0.25);
    return std::max(scales_.v_points(), 2 * case_.domain.v_max / spacing * lightness);
  }

  [[nodiscard]] double v_reach() const {
    const double hottest = scales_.temperatures().high * (case_.is_flux_driven() ? heated_rise : 1);
    return std::ceil(10 * least_v_reach * std::sqrt(hottest)) / 10;
  }

  void heating_and_sink() {
    const Range& domain = case_.domain.r;
    if (case_.is_flux_driven()) {
      const double inner = domain.low + case_.dissipation.buffer_width * domain.width();
      fill("heating.r", case_.heating.r, {inner, inner + 0.2 * domain.width()});
    }
    if (case_.is_flux_driven() || entries_.has("sink.width"))
      fill("sink.rate", case_.sink.rate, 1.0);
    if (case_.is_flux_driven() || case_.sink.rate > 0) fill("sink.width", case_.sink.width, 0.2);
  }

  /// The window opens at the share `opening` of the run.
  void times(double end, double opening, double interval, std::size_t planes) {
    Case::Time& time = case_.time;
    fill("time.end", time.end, std::max(end, time.window.high));
    fill("time.window", time.window, {opening * time.end, time.end});
    fill("output.interval", case_.output.interval,
         std::min(interval, time.window.width() / least_intervals(case_.run)));
    fill("output.planes", case_.output.planes,
         static_cast<std::uint32_t>(std::min(planes, Timetable(case_).intervals())));
  }

  void grid(const Case::Points& usual) {
    fill("grid.r", case_.grid.r, usual.r);
    fill("grid.theta", case_.grid.theta,
         points(usual.theta * scales_.theta_fineness(), 4, usual.theta));
    fill("grid.alpha", case_.grid.alpha, usual.alpha);
    fill("grid.v", case_.grid.v, usual.v);
    fill("grid.mu", case_.grid.mu, points(scales_.mu_points(), 4, usual.mu));
  }

  void dissipation(const Case::Dissipation& usual) {
    Case::Dissipation& chosen = case_.dissipation;
    fill("dissipation.theta", chosen.theta, usual.theta);
    fill("dissipation.r", chosen.r, usual.r);
    fill("dissipation.alpha", chosen.alpha, usual.alpha);
    fill("dissipation.buffer_width", chosen.buffer_width, usual.buffer_width);
    fill("dissipation.buffer_rate", chosen.buffer_rate, usual.buffer_rate);
  }

  /// `width` is a share of the radial range.
  void start(double width, double amplitude) {
    fill("start.centre", case_.start.centre, case_.domain.r.middle());
    fill("start.width", case_.start.width, width * case_.domain.r.width());
    fill("start.amplitude", case_.start.amplitude, amplitude);
  }

  Case& case_;
  const Entries& entries_;
  Scales scales_;
};

}  // namespace

void fill_defaults(Case& given, const Entries& entries) {
  Defaults defaults(given, entries);
  switch (given.run) {
    case Run::neoclassical: defaults.neoclassical(); break;
    case Run::zonal: defaults.zonal(); break;
    case Run::linear: defaults.linear(); break;
    case Run::turbulence: defaults.turbulence(); break;
  }
  defaults.averaging_range();
}

}  // namespace tercet::plasma::io
