#include "plasma/io/power.hpp"

#include <fmt/format.h>

#include <cmath>

#include "plasma/io/history.hpp"

namespace tercet::plasma::io {
namespace {

double stored_energy(const Budget& budget) { return budget.kinetic_energy + budget.field_energy; }
double boundary_gain(const Gains& gains) { return gains.walls + gains.seam + gains.buffers; }

}  // namespace

double power_through(const Axes& axes, const Sample& sample, std::size_t i) {
  return (sample.heat_flux[i] + sample.neoclassical_heat_flux[i]) * axes.area[i];
}

PowerBalance power_balance_of(const Case& given, const History& history) {
  // An energy of n_ref T_ref rho_i^3 in a time of R0/v_ti.
  const double unit = given.equilibrium.aspect / given.equilibrium.inverse_rho_star;
  const auto rate_of = [&](double factor, auto energy) {
    return average_of_change(
        series_of(history, [&](const Sample& s) { return factor * unit * energy(s.budget); }),
        given.time.window);
  };
  const auto loss = [&](double Gains::* term) {
    return rate_of(-1, [=](const Budget& b) { return b.energy_gains.*term; });
  };
  const Average input = rate_of(1, [](const Budget& b) { return b.energy_gains.heating; });
  return {.input = input,
          .sink = loss(&Gains::sink),
          .boundary = rate_of(-1, [](const Budget& b) { return boundary_gain(b.energy_gains); }),
          .walls = loss(&Gains::walls),
          .seam = loss(&Gains::seam),
          .buffers = loss(&Gains::buffers),
          .source = loss(&Gains::source),
          .dissipation = loss(&Gains::dissipation),
          .background = loss(&Gains::background),
          .collisions = loss(&Gains::collisions),
          .passing = loss(&Gains::passing),
          .storage = rate_of(1, stored_energy),
          .imbalance =
              rate_of(1 / input.mean,
                      [](const Budget& b) { return b.energy_gains.total() - stored_energy(b); }),
          .strict_imbalance = rate_of(1 / input.mean, [](const Budget& b) {
            const Gains& gains = b.energy_gains;
            return gains.heating + gains.sink + boundary_gain(gains) - stored_energy(b);
          })};
}

std::vector<std::string> doubts_about(const PowerBalance& balance) {
  constexpr double most_imbalance = 0.05;
  constexpr double most_storage = 0.2;
  std::vector<std::string> doubts;
  if (const double share = balance.imbalance.mean; !(std::abs(share) <= most_imbalance)) {
    doubts.push_back(fmt::format(
        "the power balance misses by {:.3g} % of the input, which no term explains; refine the "
        "grid",
        100 * share));
  } else if (const double strict = balance.strict_imbalance.mean;
             std::abs(strict) > most_imbalance) {
    doubts.push_back(fmt::format(
        "the power balance misses by {:.3g} % of the input, if only the sink, the boundary "
        "and dE/dt count",
        100 * strict));
  }
  if (const double share = balance.storage.mean / balance.input.mean;
      std::abs(share) > most_storage) {
    doubts.push_back(fmt::format(
        "the run is far from steady: the stored energy {} at {:.3g} % of the input; run longer",
        share > 0 ? "rises" : "falls", 100 * std::abs(share)));
  }
  return doubts;
}

}  // namespace tercet::plasma::io
