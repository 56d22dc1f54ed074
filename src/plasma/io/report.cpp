#include "plasma/io/report.hpp"

#include <fmt/ranges.h>

#include "plasma/io/findings.hpp"
#include "plasma/io/headlines.hpp"
#include "plasma/io/scales.hpp"
#include "plasma/io/si.hpp"

namespace tercet::plasma::io {
namespace {

std::string zonal_rows(const Oscillation& fit) {
  return fmt::format(
      "residual      {:>9.4f}\nfrequency     {:>9.4f} v_ti/R0\ngrowth rate   {:>9.4f} v_ti/R0\n",
      fit.residual, fit.frequency, fit.growth_rate);
}

std::string mode_row(const Case& given, const Mode& mode) {
  const auto& [n, growth_rate, frequency] = mode;
  return fmt::format("{:6}{:15.3f}{:>11.4f} +- {:.4f}{:>11.4f} +- {:.4f}\n", n,
                     Scales(given).k_theta(n), growth_rate.mean, growth_rate.error, frequency.mean,
                     frequency.error);
}

std::string rows_of(const Headlines& group, std::string_view prefix = "") {
  std::size_t width = 11;
  for (const Headline& item : group.items)
    width = std::max(width, std::string_view(item.label).size());
  std::string rows;
  for (const auto& [name, label, units, average] : group.items) {
    rows += fmt::format("{}{:{}} {:>10.4g} +- {:<9.2g} halves {:.4g} and {:.4g}{}\n", prefix, label,
                        width, average.mean, average.error, average.first_half, average.second_half,
                        units == "1" ? "" : fmt::format("  {}", units));
  }
  return rows;
}

/// The parts of the boundary's loss are left to the files: two are large, and cancel.
std::string balance_rows(Headlines balance) {
  std::erase_if(balance.items, [](const Headline& item) {
    const std::string_view name = item.name;
    return name == "walls" || name == "seam" || name == "buffers";
  });
  return "\nPower balance\n" + rows_of(balance);
}

std::string rows_of(const Case& given, const Findings& findings) {
  if (findings.zonal_flow) return zonal_rows(*findings.zonal_flow);
  if (!findings.transport) return mode_row(given, findings.modes.front());
  const std::vector<Headlines> groups = headlines_of(given, findings);
  return rows_of(groups.front()) + (findings.power_balance ? balance_rows(groups.back()) : "");
}

std::string si_rows(const Case& given, const Outcome& outcome) {
  std::vector<std::string> values;
  for (const auto& [name, size, units] : reference_values(given))
    values.push_back(fmt::format("{} = {:.4g} {}", name, size, units));
  const auto half = values.begin() + std::ssize(values) / 2;
  const double unit = conversion_of(given, "R0/v_ti")->size;
  std::string text =
      fmt::format("In SI, with {},\n{}\nOver t = {:.4g} to {:.4g} s\n",
                  fmt::join(values.begin(), half, ", "), fmt::join(half, values.end(), ", "),
                  given.time.window.low * unit, given.time.window.high * unit);
  for (const History& history : outcome.histories) {
    if (!history.findings) continue;
    const std::string prefix =
        given.run == Run::linear ? fmt::format("n = {:<4}", history.findings->modes.front().n) : "";
    const std::vector<Headlines> groups = headlines_of(given, *history.findings);
    text += rows_of(in_si(given, groups.front()), prefix);
    if (history.findings->power_balance) text += balance_rows(in_si(given, groups.back()));
  }
  return text + "\n";
}

/// A heated run's error in energy is its `imbalance`: the field holds too little to measure it by.
std::string budget_row(const Case& given, const History& history) {
  const RelativeErrors errors = relative_errors(history);
  if (given.is_flux_driven())
    return fmt::format("Budget error: {:.1e} of the particles\n", errors.particles);
  return fmt::format("Budget errors: {:.1e} of the particles, {:.1e} of the peak field energy\n",
                     errors.particles, errors.energy);
}

}  // namespace

std::string report(const Plan& plan, const Outcome& outcome) {
  const Case& given = plan.given;
  std::string rows;
  for (const History& history : outcome.histories) {
    if (history.findings) rows += rows_of(given, *history.findings);
  }
  if (rows.empty()) return "";

  std::string text =
      fmt::format("Over t = {:g} to {:g} R0/v_ti", given.time.window.low, given.time.window.high);
  if (given.run == Run::linear) {
    text += fmt::format(", in v_ti/R0\n{:>6}{:>15}{:>21}{:>21}", "n", "k_theta rho_i",
                        "growth rate", "frequency");
  } else if (measures_transport(given.run)) {
    text += fmt::format(" and r/a = {:.3g} to {:.3g}", given.output.r.low, given.output.r.high);
  }
  text += "\n" + rows + "\n";
  if (given.units) text += si_rows(given, outcome);
  if (given.run == Run::turbulence) text += budget_row(given, outcome.histories.front());
  return text + fmt::format("{} steps in {:.3g} s, {:.3g} cell-steps per second\n", outcome.steps,
                            outcome.step_seconds, outcome.cell_steps_per_second());
}

}  // namespace tercet::plasma::io
