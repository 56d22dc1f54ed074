#include "plasma/io/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "plasma/io/history.hpp"
#include "plasma/io/neoclassical.hpp"
#include "plasma/io/power.hpp"
#include "plasma/io/scales.hpp"

namespace tercet::plasma::io {
namespace {

Mode mode_at(const History& history, std::size_t place, Range window) {
  const auto average = [&](std::vector<double> Sample::* rates) {
    return average_of_rates(
        series_of(history, [&](const Sample& sample) { return (sample.*rates).at(place); }),
        window);
  };
  return {history.axes.n.at(place), average(&Sample::growth_rate), average(&Sample::frequency)};
}

/// The amplitude of the starting wave in the radial field, on the wavelength at the domain's
/// middle. The walls charge up and add a uniform field, which rings undamped; a regression leaves
/// it out.
Series wave_amplitudes(const Case& given, const History& history) {
  const double reach = Scales(given).wavelength() / given.equilibrium.inverse_rho_star / 2;
  const std::vector<double>& r = history.axes.r;
  const std::vector<double>& first = history.samples.front().radial_field;
  const auto covariance = [&](const Sample& sample) {
    double count = 0;
    double first_sum = 0;
    double sum = 0;
    double products = 0;
    for (std::size_t i = 0; i < r.size(); ++i) {
      if (std::abs(r[i] - given.domain.r.middle()) > reach) continue;
      ++count;
      first_sum += first[i];
      sum += sample.radial_field[i];
      products += first[i] * sample.radial_field[i];
    }
    return products - first_sum * sum / count;
  };
  const double variance = covariance(history.samples.front());
  return series_of(history, [&](const Sample& sample) { return covariance(sample) / variance; });
}

Findings zonal_findings(const Case& given, const History& history) {
  const Series signal = wave_amplitudes(given, history);
  const Range& window = given.time.window;
  const Oscillation fit = fit_oscillation(signal, window);
  const Oscillation first = fit_oscillation(signal, {window.low, window.middle()});
  const Oscillation second = fit_oscillation(signal, {window.middle(), window.high});
  const auto fitted = [&](double Oscillation::* part) {
    return with_halves(fit.*part, first.*part, second.*part);
  };
  return {.modes = {{0, fitted(&Oscillation::growth_rate), fitted(&Oscillation::frequency)}},
          .zonal_flow = fit,
          .residual = fitted(&Oscillation::residual)};
}

Transport transport_of(const Case& given, const History& history) {
  const Window window{given, history};
  return {.chi = window.of(&Sample::mean_chi),
          .heat_flux = window.of(&Sample::mean_heat_flux),
          .temperature_gradient = window.of(&Sample::mean_temperature_gradient),
          .neoclassical_chi = window.of(&Sample::mean_neoclassical_chi),
          .neoclassical_heat_flux = window.of(&Sample::mean_neoclassical_heat_flux),
          .electron_heat_flux = window.of(&Sample::mean_electron_heat_flux),
          .particle_flux = window.of(&Sample::mean_particle_flux),
          .power = window.over_radius([&](const Sample& sample, std::size_t i) {
            return power_through(history.axes, sample, i);
          }),
          .temperature = window.over_radius(&Sample::temperature),
          .density = window.over_radius(&Sample::density)};
}

Findings transport_findings(const Case& given, const History& history) {
  Findings findings{.transport = transport_of(given, history)};
  if (given.run == Run::neoclassical) findings.neoclassical = neoclassical_of(given, history);
  if (given.is_flux_driven()) findings.power_balance = power_balance_of(given, history);
  for (std::size_t place = 0; place < history.axes.n.size(); ++place) {
    findings.modes.push_back(mode_at(history, place, given.time.window));
  }
  return findings;
}

/// Whether the halves differ by more than a tenth of the mean, and by more than 0.01 v_ti/R0.
bool is_unsettled(const Average& rate) {
  return !(2 * rate.error <= std::max(0.1 * std::abs(rate.mean), 0.01));
}

/// Chi is NaN where the ions' temperature is flat, as it may be for a trapped-electron mode.
std::vector<std::string> turbulence_doubts(const Case& given, const Transport& found) {
  std::vector<std::string> doubts;
  const auto require_settled = [&](const char* name, const Average& average) {
    if (std::abs(average.first_half - average.second_half) > std::abs(average.mean) / 2)
      doubts.push_back(unsettled(name, average));
  };
  require_settled("chi", found.chi);
  if (given.has_kinetic_electrons())
    require_settled("the electron heat flux", found.electron_heat_flux);
  return doubts;
}

}  // namespace

Findings findings_of(const Case& given, const History& history) {
  const Range& window = given.time.window;
  if (given.run == Run::zonal) return zonal_findings(given, history);
  if (measures_transport(given.run)) return transport_findings(given, history);
  return {.modes = {mode_at(history, place_of_mode(given, history.axes), window)}};
}

std::vector<std::string> doubts_about(const Case& given, const Findings& findings) {
  std::vector<std::string> doubts;
  if (const auto& fit = findings.zonal_flow; fit && !(fit->misfit <= 0.05)) {
    doubts.push_back(fmt::format(
        "one damped wave fits the radial field badly: it leaves {:.2g} of the first value",
        fit->misfit));
  }
  if (findings.neoclassical) {
    doubts = doubts_about(given, *findings.neoclassical);
  } else if (findings.transport) {
    doubts = turbulence_doubts(given, *findings.transport);
  }
  if (findings.power_balance)
    std::ranges::move(doubts_about(*findings.power_balance), std::back_inserter(doubts));
  if (given.run != Run::linear) return doubts;
  const auto& [n, growth_rate, frequency] = findings.modes.front();
  if (is_unsettled(growth_rate) || is_unsettled(frequency)) {
    doubts.push_back(fmt::format(
        "n = {} has not settled: the window's halves give growth rates of {:.3f} and {:.3f}, and "
        "frequencies of {:.3f} and {:.3f}; use a later time.window",
        n, growth_rate.first_half, growth_rate.second_half, frequency.first_half,
        frequency.second_half));
  }
  return doubts;
}

std::size_t place_of_mode(const Case& given, const Axes& axes) {
  return static_cast<std::size_t>(std::ranges::find(axes.n, given.domain.wedge) - axes.n.begin());
}

const History* leading_history(const Outcome& outcome) {
  const auto& histories = outcome.histories;
  if (std::ranges::any_of(histories, [](const History& one) { return !one.findings; }))
    return nullptr;
  return &*std::ranges::max_element(histories, {}, [](const History& one) {
    return one.findings->modes.front().growth_rate.mean;
  });
}

RelativeErrors relative_errors(const History& history) {
  const Sample& last = history.samples.back();
  double peak = 0;
  for (const Sample& sample : history.samples) {
    // The budget starts afresh at each reduction.
    if (sample.log_reduction == last.log_reduction)
      peak = std::max(peak, sample.budget.field_energy);
  }
  return {last.budget.particle_error / last.budget.total_particles,
          last.budget.energy_error / peak};
}

}  // namespace tercet::plasma::io
