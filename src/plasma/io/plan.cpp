#include "plasma/io/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/device/threads.hpp"
#include "core/io/room.hpp"
#include "plasma/io/facts.hpp"
#include "plasma/io/keys.hpp"
#include "plasma/io/machine.hpp"
#include "plasma/io/scales.hpp"
#include "plasma/io/timetable.hpp"
#include "plasma/io/warnings.hpp"

namespace tercet::plasma::io {
namespace {

template <class... Values>
std::string row(std::string_view label, fmt::format_string<Values...> text, Values&&... values) {
  return fmt::format("{:14}{}\n", label, fmt::format(text, std::forward<Values>(values)...));
}

std::string split_row(const Plan& plan, const Demands& demands) {
  const Split& split = plan.split;
  const Share most = split.share(plan.given.grid, 0);
  if (split.ranks() == 1 && !most.exchanges) return "";
  const std::string halo =
      fmt::format(" and a halo of {:.3g} MB", static_cast<double>(demands.halo_bytes) / 1e6);
  return row("ranks", "{} x {} over mu and theta, each with up to {} x {} points{}", split.mu,
             split.theta, most.mu.count, most.theta.count, most.exchanges ? halo : "");
}

std::string size_rows(const Plan& plan) {
  const Case::Points& grid = plan.given.grid;
  const Demands& most = std::ranges::max_element(plan.tasks, {}, [](const Task& task) {
                          return task.demands.bytes;
                        })->demands;
  const auto bytes = static_cast<double>(most.bytes);
  const std::size_t room = room_on(plan.device);
  const char* each = plan.device.ranks.alone() ? "" : " for each rank";
  const char* species = plan.given.has_kinetic_electrons() ? ", for 2 species" : "";
  const char* precision = plan.given.precision == Precision::mixed ? " in mixed precision" : "";
  return row("grid", "{} x {} x {} x {} x {} in r, theta, alpha, v, mu{}: {} cells", grid.r,
             grid.theta, grid.alpha, grid.v, grid.mu, species, most.cells) +
         split_row(plan, most) +
         row("memory", "{:.3g} GB{}, {:.1f} bytes per cell{}; the device has {:.3g} GB{}",
             bytes / 1e9, each, bytes * plan.split.ranks() / static_cast<double>(most.cells),
             precision, static_cast<double>(room) / 1e9, each);
}

/// Each output interval holds a whole number of steps.
std::string step_row(const Task& task) {
  const Case& given = task.given;
  const double step = given.time.step.value_or(task.demands.time_step);
  const Timetable timetable(given);
  const std::size_t whole = timetable.intervals() - 1;
  const double steps = static_cast<double>(whole) * std::ceil(given.output.interval / step - 1e-9) +
                       std::ceil((given.time.end - timetable.time(whole)) / step - 1e-9);
  std::string remark = given.run == Run::turbulence ? ", and more once there is E x B flow" : "";
  if (given.run == Run::linear) {
    remark = fmt::format(" for n = {}, k_theta rho_i = {:.3f}", given.domain.wedge,
                         Scales(given).k_theta(given.domain.wedge));
  }
  return row("time step", "{:.3g} R0/v_ti, {:.0f} steps{}", step, steps, remark);
}

std::string eqdsk_rows(const Json& facts) {
  const auto number = [](const Json& value) { return value.get<double>(); };
  std::string text = row(
      "G-EQDSK",
      "axis at R = {:.4f} m, Z = {:.4f} m; a = {:.4f} m, R0 = {:.4f} m, B0 = {:.4g} T; psi in {}",
      number(facts["axis_m"]["R"]), number(facts["axis_m"]["Z"]), number(facts["a_m"]),
      number(facts["R0_m"]), number(facts["B0_T"]), facts["psi"]["unit"].get<std::string>());
  const Json& q = facts["q"];
  for (const std::size_t k : {1U, 9U, 18U}) {
    if (q.is_null() || k >= q["psi_N"].size()) break;
    text += row(k == 1 ? "q" : "", "{:.4f} at psi_N = {:g}, r/a = {:.3f}; the file has {:.4f}",
                number(q["mapped"][k]), number(q["psi_N"][k]), number(q["r_over_a"][k]),
                number(q["file"][k]));
  }
  return text;
}

std::string equilibrium_rows(const Case& given) {
  const Json facts = equilibrium_facts(given);
  const auto local = [&](const char* name) { return facts["local"][name].get<double>(); };
  std::string text = given.equilibrium.shape == Shape::eqdsk ? eqdsk_rows(facts) : "";
  if (given.equilibrium.surfaces) {
    text += row("shape",
                "elongation {:.3f}, triangularity {:.3f} and shift {:.3f} at r = a/2; mapped to "
                "r/a = {:.3f}",
                local("elongation"), local("triangularity"), local("shift"),
                facts["mapped_to_r_over_a"].get<double>());
  }
  if (given.profiles.measured) {
    text += row("profiles",
                "R0/L_Ti = {:.3g}, R0/L_Te = {:.3g}, R0/L_n = {:.3g} and Te/Ti = {:.3g} at r = a/2",
                local("R_over_LT"), local("R_over_LTe"), local("R_over_Ln"), local("Te_over_Ti"));
  }
  return text;
}

std::string physics_rows(const Case& given) {
  std::string text;
  if (const auto& units = given.units) {
    text += row("units", "B0 = {:.4g} T, a = {:.4g} m, T_ref = {:.4g} keV, n_ref = {:.4g} m^-3",
                units->field, units->minor_radius, units->temperature / 1000, units->density);
  }
  if (given.collisions.nu_star > 0) {
    text += row("collisions", "nu* = {:.4g}, tau_i = {:.4g} R0/v_ti", given.collisions.nu_star,
                Scales(given).collision_time());
  }
  if (const Case::Heating& heating = given.heating; given.is_flux_driven()) {
    const std::string in_si =
        given.units ? fmt::format(" = {:.4g} MW", heating.power * megawatts_per_unit(*given.units))
                    : "";
    text += row("heating", "{:.4g} n_ref T_ref v_ti rho_i^2{}, over r/a = {:.3g} to {:.3g}",
                heating.power, in_si, heating.r.low, heating.r.high);
  }
  if (given.sink.rate > 0) {
    text += row("sink", "from r/a = {:.3g}, rising to {:g} v_ti/R0",
                given.domain.r.high - given.sink.width * given.domain.r.width(), given.sink.rate);
  }
  if (given.has_kinetic_electrons()) {
    text += row("electrons", "hybrid, m_i/m_e = {:g}, with a grid like the ions'",
                given.electrons.mass_ratio);
  }
  return text;
}

std::string scale_rows(const Case& given) {
  const Scales scales(given);
  const Case::Equilibrium& shape = given.equilibrium;
  const Range temperatures = scales.temperatures();
  std::string text = row("size", "a = {:g} rho_i, R0 = {:.5g} rho_i", shape.inverse_rho_star,
                         shape.inverse_rho_star / shape.aspect) +
                     row("at r = a/2", "q = {:.4g}, shear = {:.3g}, epsilon = {:.3g}", scales.q(),
                         scales.shear(), shape.aspect / 2) +
                     row("radius", "r/a = {:.4g} to {:.4g}, spacing {:.3g} rho_i",
                         given.domain.r.low, given.domain.r.high, scales.radial_spacing()) +
                     row("temperature", "{:.3g} to {:.3g} T_ref between the buffers",
                         temperatures.low, temperatures.high) +
                     row("velocity", "up to {:.3g} v_ti, spacing {:.3g} v_ti", given.domain.v_max,
                         scales.v_spacing());
  if (given.run == Run::neoclassical)
    return text + row("banana width", "{:.3g} rho_i", scales.banana_width());
  if (given.run == Run::zonal) {
    return text + row("wavelength", "{:.4g} rho_i", scales.wavelength()) +
           row("recurrence", "t = {:.3g} in v", scales.v_recurrence());
  }
  if (given.run == Run::turbulence) {
    text += row("wedge", "1/{} of the torus, modes at multiples of k_theta rho_i = {:.3g}",
                given.domain.wedge, scales.k_theta());
  }
  text += row("binormal", "spacing {:.3g} rho_i", scales.binormal_spacing());
  if (given.run == Run::turbulence)
    return text + row("recurrence", "t = {:.3g} in v", scales.v_recurrence());
  return text + row("recurrence", "t = {:.3g} in v, about {:.2g} in mu", scales.v_recurrence(),
                    scales.mu_recurrence());
}

}  // namespace

Plan plan_of(const Case& given, const Device& device, std::optional<Split> split) {
  const UseThreads team(device.threads);
  Plan plan{.given = given, .device = device, .split = choose_split(given.grid, device, split)};
  double stable_step = std::numeric_limits<double>::infinity();
  const Case::Domain& domain = given.domain;
  for (const std::uint32_t wedge :
       given.run == Run::linear ? domain.modes : std::vector{domain.wedge}) {
    Case one = given;
    one.domain.wedge = wedge;
    plan.tasks.push_back({one, demands_of(one, plan.split)});
    stable_step = std::min(stable_step, plan.tasks.back().demands.stable_step);
  }
  plan.warnings = warnings_about(given, stable_step);
  return plan;
}

std::string describe(const Plan& plan) {
  const Case& given = plan.given;
  std::string text = row("run", "{}, to t = {:g} R0/v_ti, window {:g} to {:g}, {} samples",
                         name_of(given.run), given.time.end, given.time.window.low,
                         given.time.window.high, Timetable(given).intervals() + 1) +
                     size_rows(plan);
  for (const Task& task : plan.tasks) text += step_row(task);
  return text + scale_rows(given) + equilibrium_rows(given) + physics_rows(given);
}

}  // namespace tercet::plasma::io
