#include "plasma/io/summary.hpp"

#include <array>

#include "plasma/io/findings.hpp"
#include "plasma/io/keys.hpp"
#include "plasma/io/scales.hpp"
#include "plasma/io/variables.hpp"

namespace tercet::plasma::io {
namespace {

Json budget_of(const History& history) {
  if (history.samples.empty()) return {};
  const Budget& budget = history.samples.back().budget;
  const RelativeErrors errors = relative_errors(history);
  Json json{{"time", history.samples.back().time},
            {"relative_particle_error", errors.particles},
            {"relative_energy_error", errors.energy}};
  for (const auto& term : budget_terms) json[term.name] = budget.*term.member;
  for (const auto& account : gain_accounts) {
    for (const auto& term : gain_terms) {
      json[account.name][term.name] = budget.*account.member.*term.member;
    }
  }
  return json;
}

Json linear_mode(const Case& given, const Mode& mode) {
  return {{"n", mode.n},
          {"k_theta_rho", Scales(given).k_theta(mode.n)},
          {"growth_rate", mode.growth_rate.mean},
          {"growth_rate_error", mode.growth_rate.error},
          {"frequency", mode.frequency.mean},
          {"frequency_error", mode.frequency.error}};
}

/// A mode whose window has not closed has null for its rates.
Json linear_modes(const Plan& plan, const Outcome& outcome) {
  Json modes = Json::array();
  for (std::size_t i = 0; i < plan.tasks.size(); ++i) {
    const History& history = outcome.histories[i];
    const Mode unfinished{plan.tasks[i].given.domain.wedge};
    modes.push_back(
        linear_mode(plan.given, history.findings ? history.findings->modes.front() : unfinished));
    modes.back()["budget"] = budget_of(history);
  }
  return modes;
}

Json mean_of(const Average& average) {
  return {{"mean", average.mean},
          {"error", average.error},
          {"halves", {average.first_half, average.second_half}}};
}

Json main_result(const Case& given, const Findings& findings) {
  if (const auto& fit = findings.zonal_flow) {
    return {{"growth_rate", fit->growth_rate},
            {"frequency", fit->frequency},
            {"residual", fit->residual},
            {"misfit", fit->misfit}};
  }
  if (const auto& transport = findings.transport) {
    return {{"chi", mean_of(transport->chi)},
            {"heat_flux", mean_of(transport->heat_flux)},
            {"R_over_LT", mean_of(transport->temperature_gradient)}};
  }
  return linear_mode(given, findings.modes.front());
}

}  // namespace

std::string name_of(Status status) {
  constexpr std::array names{"running", "completed", "interrupted", "blow_up", "failed"};
  return names.at(static_cast<std::size_t>(status));
}

std::string summary_text(const Plan& plan, const Outcome& outcome) {
  const Case& given = plan.given;
  Json body{{"units",
             {{"time", time_units},
              {"rate", rate_units},
              {"chi", chi_units},
              {"heat_flux", flux_units},
              {"particles", particle_units},
              {"energy", energy_units}}},
            {"inputs", echo_of(given)},
            {"device", json_of(plan.device)},
            {"split", {{"mu", plan.split.mu}, {"theta", plan.split.theta}}},
            {"precision", "double"},
            {"timings",
             {{"setup", outcome.setup_seconds},
              {"steps", outcome.step_seconds},
              {"writing", outcome.write_seconds},
              {"total", outcome.total_seconds}}},
            {"rate", {{"cell_steps_per_second", outcome.cell_steps_per_second()}}},
            {"status", name_of(outcome.status)},
            {"message", outcome.message},
            {"warnings", outcome.warnings},
            {"cells", plan.tasks.front().demands.cells},
            {"steps", outcome.steps},
            {"device_bytes", outcome.device_bytes}};
  const History* leading = leading_history(outcome);
  body[given.run == Run::turbulence ? "transport" : "mode"] =
      leading != nullptr ? main_result(given, *leading->findings) : Json();
  if (given.run == Run::linear) body["modes"] = linear_modes(plan, outcome);
  body["budget"] = budget_of(leading != nullptr ? *leading : outcome.histories.front());
  return json_text(summary_of("plasma", body, plan.appendix));
}

}  // namespace tercet::plasma::io
