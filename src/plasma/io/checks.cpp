#include "plasma/io/checks.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/io/room.hpp"
#include "plasma/equilibrium/measured.hpp"
#include "plasma/equilibrium/surfaces.hpp"
#include "plasma/io/resolution.hpp"
#include "plasma/io/scales.hpp"
#include "plasma/io/timetable.hpp"

namespace tercet::plasma::io {
namespace {

/// How far the stencils reach beyond the radial range.
constexpr int margin_cells = 4;

Json pair_of(Range range) { return {range.low, range.high}; }

double cell_width(const Case& given) { return given.domain.r.width() / given.grid.r; }

void check_q(const Case& given, const Entries& entries) {
  constexpr int probes = 2000;
  const double outer = std::max(0.5, given.domain.r.high + margin_cells * cell_width(given));
  for (int probe = 0; probe <= probes; ++probe) {
    const double x = outer * probe / probes;
    const double q = Scales(given).q(x);
    if (q > 0) continue;
    entries.refuse("equilibrium.q", given.equilibrium.q,
                   fmt::format("q > 0 from the axis to r/a = {:.3g}; it is {:.3g} at r/a = {:.3g}",
                               outer, q, x));
  }
}

void check_profile(const Case& given, const Entries& entries, std::string_view key,
                   const Profile& profile, double gradient) {
  for (const double x : {given.domain.r.low, given.domain.r.high}) {
    if (Range{1e-3, 1e3}.holds(profile.at(x))) continue;
    const bool is_measured = given.profiles.measured != nullptr;
    entries.refuse(is_measured ? "domain.r" : key,
                   is_measured ? pair_of(given.domain.r) : Json(gradient),
                   fmt::format("a profile within a factor of 1000 of its value at r/a = 0.5; "
                               "it is {:.3g} at r/a = {:.3g}",
                               profile.at(x), x));
  }
}

void check_coverage(const Case& given, const Entries& entries) {
  const Range& domain = given.domain.r;
  if (const auto& surfaces = given.equilibrium.surfaces) {
    if (domain.high > surfaces->edge()) {
      entries.refuse(
          "domain.r", pair_of(domain),
          fmt::format(
              "an outer end within r/a = {:.3f}: the surfaces are mapped no further, since {}",
              std::floor(1000 * surfaces->edge()) / 1000, surfaces->obstacle()));
    }
    if (domain.high + margin_cells * cell_width(given) > surfaces->reach()) {
      entries.refuse("domain.r", pair_of(domain),
                     fmt::format("an outer end {} cells, which is {:.3g} with grid.r = {}, inside "
                                 "r/a = {:.3f}, where the surfaces would cross",
                                 margin_cells, margin_cells * cell_width(given), given.grid.r,
                                 surfaces->reach()));
    }
  }
  const Range known = given.profiles.measured ? given.profiles.measured->range() : domain;
  if (known.holds(domain.low) && known.holds(domain.high)) return;
  entries.refuse("domain.r", pair_of(domain),
                 fmt::format("a range within r/a = {:.3g} to {:.3g}, which profiles.file covers",
                             known.low, known.high));
}

void check_neoclassical(const Case& given, const Entries& entries) {
  if (given.profiles.maxwellian != Maxwellian::local)
    entries.refuse("profiles.maxwellian", "canonical", R"("local" in a neoclassical run)");
  if (!given.profiles.neoclassical_drive)
    entries.refuse("profiles.neoclassical_drive", false, "true in a neoclassical run");
  if (given.has_kinetic_electrons())
    entries.refuse("electrons.model", "hybrid", R"("adiabatic" in a neoclassical run)");
}

void check_radii(const Case& given, const Entries& entries) {
  const Range& domain = given.domain.r;
  const double cell = cell_width(given);
  if (domain.low <= margin_cells * cell) {
    entries.refuse("domain.r", pair_of(domain),
                   fmt::format("an inner end more than {} cells from the axis, which is {:.3g} "
                               "with grid.r = {}",
                               margin_cells, margin_cells * cell, given.grid.r));
  }
  const std::string inside = fmt::format("domain.r = [{:.6g}, {:.6g}]", domain.low, domain.high);
  const bool has_gaussian = given.run == Run::linear || given.run == Run::turbulence;
  if (has_gaussian && !domain.holds(given.start.centre)) {
    entries.refuse("start.centre", given.start.centre, "a radius within " + inside);
  }
  if (has_gaussian && given.start.width < cell / 4) {
    entries.refuse("start.width", given.start.width,
                   fmt::format("at least {:.3g}, a quarter of a radial cell", cell / 4));
  }
  const double waves = Scales(given).radial_length() / Scales(given).wavelength();
  if (given.run == Run::zonal && given.grid.r < 4 * waves) {
    entries.refuse(
        "grid.r", given.grid.r,
        fmt::format("at least {:.0f}, four to a wavelength of start.k_r", std::ceil(4 * waves)));
  }
  for (std::uint32_t i = 0; i < given.grid.r; ++i) {
    if (given.output.r.holds(domain.low + (i + 0.5) * cell)) return;
  }
  entries.refuse(
      "output.r", pair_of(given.output.r),
      fmt::format("a range that holds one of the {} points of {}", given.grid.r, inside));
}

void check_heating(const Case& given, const Entries& entries) {
  const Range& domain = given.domain.r;
  const Range& heated = given.heating.r;
  const double cell = cell_width(given);
  if (given.is_flux_driven() &&
      (!domain.holds(heated.low) || !domain.holds(heated.high) || heated.width() < 1.5 * cell)) {
    entries.refuse("heating.r", pair_of(heated),
                   fmt::format("a range within domain.r = [{:.6g}, {:.6g}], and 1.5 cells wide, "
                               "which is {:.3g}",
                               domain.low, domain.high, 1.5 * cell));
  }
  if (given.sink.rate > 0 && given.sink.width * given.grid.r < 1) {
    entries.refuse("sink.width", given.sink.width,
                   fmt::format("at least {:.3g}, one radial cell", 1.0 / given.grid.r));
  }
}

void check_times(const Case& given, const Entries& entries) {
  const Range& window = given.time.window;
  const double interval = given.output.interval;
  if (window.high > given.time.end) {
    entries.refuse("time.window", pair_of(window),
                   fmt::format("a range within 0 and time.end = {:g}", given.time.end));
  }
  const double longest = given.run == Run::zonal ? 0.5 : 1;
  if ((given.run == Run::zonal || given.run == Run::linear) && interval > longest) {
    entries.refuse("output.interval", interval,
                   fmt::format("at most {:g}, or the frequency would alias", longest));
  }
  const int least = least_intervals(given.run);
  if (window.width() / interval < least - 1e-6) {
    entries.refuse(
        "time.window", pair_of(window),
        fmt::format("a range at least {} times output.interval = {:g}", least, interval));
  }
}

/// The history stays in memory, and writing it takes a copy of its largest variable.
void check_history(const Case& given, const Entries& entries) {
  const std::size_t intervals = Timetable(given).intervals();
  if (given.output.planes > intervals) {
    entries.refuse("output.planes", given.output.planes,
                   fmt::format("at most one for each of the {} output intervals", intervals));
  }
  constexpr double most_angles = 2048;
  const auto runs = static_cast<double>(std::max<std::size_t>(1, given.domain.modes.size()));
  const double per_sample = 8.0 * given.grid.r + 2.0 * given.grid.alpha + 100;
  const double samples = 8 * runs * static_cast<double>(intervals + 1) * per_sample;
  const double planes = 8 * runs * given.output.planes * given.grid.r * most_angles;
  const double room = static_cast<double>(host_memory_bytes()) / 4;
  if (samples + planes <= room) return;
  const std::string expected = fmt::format(
      "fewer outputs: these take about {:.3g} GB, and a quarter of the memory is "
      "{:.3g} GB",
      (samples + planes) / 1e9, room / 1e9);
  if (planes > samples) entries.refuse("output.planes", given.output.planes, expected);
  entries.refuse("output.interval", given.output.interval, expected);
}

}  // namespace

void check_companions(const Entries& entries) {
  const auto needs = [&](std::string_view key, const std::vector<std::string_view>& any) {
    const auto is_given = [&](std::string_view other) { return entries.has(other); };
    if (!entries.has(key) || std::ranges::any_of(any, is_given)) return;
    entries.refuse(key, fmt::format("found, expected only with {}", fmt::join(any, " or ")));
  };
  needs("collisions.coulomb_logarithm", {"collisions.scale"});
  needs("heating.r", {"heating.power", "heating.power_MW"});
  for (const char* key : {"equilibrium.digest", "equilibrium.ion_drift"})
    needs(key, {"equilibrium.file"});
  for (const char* key :
       {"profiles.digest", "profiles.Ti_gradient_scale", "profiles.Te_gradient_scale",
        "profiles.n_gradient_scale", "profiles.smoothing"})
    needs(key, {"profiles.file"});
  needs("electrons.mass_ratio", {"electrons.model"});
}

void check_plasma(const Case& given, const Entries& entries) {
  if (given.run == Run::zonal && !entries.has("domain.r")) {
    // 32 cells to the wavelength leave their margin to the axis if it is under 0.8 a.
    const double share = given.domain.r.width();
    if (share >= 0.8) {
      entries.refuse("start.k_r", given.start.k_r,
                     fmt::format("more than {:.3g}, for a wavelength under 0.8 a",
                                 given.start.k_r * share / 0.8));
    }
  }
  check_coverage(given, entries);
  if (given.equilibrium.shape != Shape::eqdsk) check_q(given, entries);
  const Case::Profiles& profiles = given.profiles;
  check_profile(given, entries, "profiles.R_over_LT", Profile::temperature(given),
                profiles.temperature_gradient);
  check_profile(given, entries, "profiles.R_over_Ln", Profile::density(given),
                profiles.density_gradient);
  check_profile(given, entries, "profiles.R_over_LTe", Profile::electron_temperature(given),
                profiles.electron_temperature_gradient.value_or(0));
  if (given.run == Run::neoclassical) check_neoclassical(given, entries);
  if (profiles.neoclassical_drive && profiles.maxwellian == Maxwellian::canonical) {
    entries.refuse("profiles.neoclassical_drive", true,
                   "false with the canonical Maxwellian, which the drifts do not change");
  }
  if (profiles.neoclassical_drive && (given.run == Run::linear || !given.field.zonal_flows)) {
    entries.refuse("profiles.neoclassical_drive", true,
                   "false in a run with no n = 0 potential to answer the drifts");
  }
  const auto& modes = given.domain.modes;
  if (std::set(modes.begin(), modes.end()).size() < modes.size()) {
    entries.refuse("domain.n", modes, "each mode once");
  }
}

void check_numerics(const Case& given, const Entries& entries) {
  check_radii(given, entries);
  if (given.collisions.nu_star > 0 && given.grid.mu < least_colliding_mu) {
    entries.refuse("grid.mu", given.grid.mu,
                   fmt::format("at least {} with collisions", least_colliding_mu));
  }
  // The restoring terms divide by its square.
  if (given.collisions.nu_star > 0 && given.collisions.nu_star < 1e-30)
    entries.refuse("collisions.nu_star", given.collisions.nu_star, "0, or at least 1e-30");
  check_heating(given, entries);
  check_times(given, entries);
  check_history(given, entries);
}

}  // namespace tercet::plasma::io
