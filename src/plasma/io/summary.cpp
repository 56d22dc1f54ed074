#include "plasma/io/summary.hpp"

#include <array>

#include "plasma/io/facts.hpp"
#include "plasma/io/findings.hpp"
#include "plasma/io/headlines.hpp"
#include "plasma/io/keys.hpp"
#include "plasma/io/scales.hpp"
#include "plasma/io/si.hpp"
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

std::vector<std::string> doubts_of(const Case& given, const History& history) {
  return history.findings ? doubts_about(given, *history.findings) : std::vector<std::string>{};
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
    modes.back()["doubts"] = doubts_of(plan.given, history);
  }
  return modes;
}

Json means_of(const Headlines& group, bool with_units = false) {
  Json json = Json::object();
  for (const auto& [name, label, units, average] : group.items) {
    json[name] = {{"mean", average.mean},
                  {"error", average.error},
                  {"halves", {average.first_half, average.second_half}}};
    if (with_units) json[name]["units"] = units;
  }
  return json;
}

Json main_mode(const Case& given, const Findings& findings) {
  const Mode& mode = findings.modes.front();
  const auto& fit = findings.zonal_flow;
  if (!fit) return linear_mode(given, mode);
  return {{"growth_rate", fit->growth_rate},
          {"frequency", fit->frequency},
          {"residual", fit->residual},
          {"misfit", fit->misfit},
          {"growth_rate_error", mode.growth_rate.error},
          {"frequency_error", mode.frequency.error},
          {"residual_error", findings.residual.error}};
}

/// By group of headlines. Each is null until there are findings.
template <class JsonOf>
Json results_of(const Case& given, const History* history, JsonOf json_of) {
  const bool is_known = history != nullptr && history->findings;
  Json json;
  for (const Headlines& group : headlines_of(given, is_known ? *history->findings : Findings{}))
    json[group.name] = is_known ? json_of(group) : Json();
  return json;
}

Json table_of(const std::vector<Measure>& measures) {
  Json table;
  for (const auto& [name, size, units] : measures)
    table[std::string(name)] = {{"value", size}, {"units", units}};
  return table;
}

Json si_of(const Plan& plan, const Outcome& outcome) {
  const Case& given = plan.given;
  const auto converted = [&](const Headlines& group) {
    return means_of(in_si(given, group), true);
  };
  const auto span = [&](Range range, const char* unit) -> Json {
    const Measure measure = *conversion_of(given, unit);
    return {{"value", {range.low * measure.size, range.high * measure.size}},
            {"units", measure.units}};
  };
  Json json{{"reference", table_of(reference_values(given))},
            {"factors", table_of(conversions(given))},
            {"window", span(given.time.window, time_units)},
            {"r", span(given.output.r, "a")}};
  json.update(results_of(given, leading_history(outcome), converted));
  if (given.run != Run::linear) return json;
  for (std::size_t i = 0; i < plan.tasks.size(); ++i) {
    Json mode = results_of(given, &outcome.histories[i], converted)["mode"];
    mode["n"] = plan.tasks[i].given.domain.wedge;
    json["modes"].push_back(mode);
  }
  return json;
}

Json all_doubts(const Case& given, const Outcome& outcome) {
  Json doubts = Json::array();
  for (const History& history : outcome.histories) {
    for (const std::string& doubt : doubts_of(given, history)) doubts.push_back(doubt);
  }
  return doubts;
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
              {"energy", energy_units},
              {"particle_flux", particle_flux_units},
              {"power", heating_units},
              {"radial_field", field_units}}},
            {"inputs", echo_of(given)},
            {"equilibrium", equilibrium_facts(given)},
            {"device", json_of(plan.device)},
            {"split", {{"mu", plan.split.mu}, {"theta", plan.split.theta}}},
            {"precision", name_of(given.precision)},
            {"timings",
             {{"setup", outcome.setup_seconds},
              {"steps", outcome.step_seconds},
              {"writing", outcome.write_seconds},
              {"total", outcome.total_seconds}}},
            {"rate", {{"cell_steps_per_second", outcome.cell_steps_per_second()}}},
            {"status", name_of(outcome.status)},
            {"message", outcome.message},
            {"warnings", outcome.warnings},
            {"doubts", all_doubts(given, outcome)},
            {"cells", plan.tasks.front().demands.cells},
            {"steps", outcome.steps},
            {"device_bytes", outcome.device_bytes}};
  if (!outcome.origin.empty()) body["started_from"] = Json::parse(outcome.origin);
  const History* leading = leading_history(outcome);
  body.update(results_of(given, leading, [&](const Headlines& group) {
    return measures_transport(given.run) ? means_of(group) : main_mode(given, *leading->findings);
  }));
  if (given.run == Run::linear) body["modes"] = linear_modes(plan, outcome);
  if (given.units) body["si"] = si_of(plan, outcome);
  body["budget"] = budget_of(leading != nullptr ? *leading : outcome.histories.front());
  return json_text(summary_of("plasma", body, plan.appendix));
}

}  // namespace tercet::plasma::io
