#include "plasma/io/report.hpp"

#include <fmt/format.h>

#include "plasma/io/findings.hpp"
#include "plasma/io/scales.hpp"

namespace tercet::plasma::io {
namespace {

std::string zonal_rows(const Oscillation& fit) {
  return fmt::format(
      "residual      {:>9.4f}\nfrequency     {:>9.4f} v_ti/R0\ngrowth rate   {:>9.4f} v_ti/R0\n",
      fit.residual, fit.frequency, fit.growth_rate);
}

std::string transport_rows(const Transport& transport) {
  const auto row = [](const char* label, const Average& average, const char* units) {
    return fmt::format("{:12}{:>10.4g} +- {:<9.2g} halves {:.4g} and {:.4g}{}\n", label,
                       average.mean, average.error, average.first_half, average.second_half, units);
  };
  return row("chi_i", transport.chi, "  rho_i^2 v_ti/a") +
         row("heat flux", transport.heat_flux, "  n_ref T_ref v_ti (rho_i/a)^2") +
         row("R0/L_T", transport.temperature_gradient, "");
}

std::string rows_of(const Case& given, const Findings& findings) {
  if (findings.zonal_flow) return zonal_rows(*findings.zonal_flow);
  if (findings.transport) return transport_rows(*findings.transport);
  const auto& [n, growth_rate, frequency] = findings.modes.front();
  return fmt::format("{:6}{:15.3f}{:>11.4f} +- {:.4f}{:>11.4f} +- {:.4f}\n", n,
                     Scales(given).k_theta(n), growth_rate.mean, growth_rate.error, frequency.mean,
                     frequency.error);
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
  } else if (given.run == Run::turbulence) {
    text += fmt::format(" and r/a = {:.3g} to {:.3g}", given.output.r.low, given.output.r.high);
  }
  text += "\n" + rows + "\n";
  if (given.run == Run::turbulence) {
    const RelativeErrors errors = relative_errors(outcome.histories.front());
    text += fmt::format("Budget errors: {:.1e} of the particles, {:.1e} of the peak field energy\n",
                        errors.particles, errors.energy);
  }
  return text + fmt::format("{} steps in {:.3g} s, {:.3g} cell-steps per second\n", outcome.steps,
                            outcome.step_seconds, outcome.cell_steps_per_second());
}

}  // namespace tercet::plasma::io
