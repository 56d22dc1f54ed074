#include "transport/physics/physics.hpp"

#include <algorithm>
#include <numeric>
#include <span>

#include "core/errors.hpp"

namespace tercet::transport {
namespace {

/// Interstellar vacuum would take lengths past FP32's range, and rates under it.
float narrow(double value) {
  if (std::isnan(value))
    throw InputError("its cross sections are not numbers; check its composition");
  return static_cast<float>(std::clamp(value, 0.0, 1e37));
}
constexpr float least_rate = 1e-30F;

/// A curve's value for a table. Geant4's curves go flat at the highest energy, inside a cell of
/// ours, so there they are continued along their slope.
float tabulate(const Curve& curve, double energy) {
  if (energy <= highest_energy) return narrow(curve(energy));
  constexpr double below = 0.99 * highest_energy;
  return narrow(
      mix(curve(below), curve(highest_energy), (energy - below) / (highest_energy - below)));
}

/// Adds points on (low, high) until straight lines follow `curve`. An edge is pinned to 1e-6.
void refine(const Curve& curve, EdgePoint low, EdgePoint high, std::vector<EdgePoint>& points) {
  if (high.energy - low.energy < 1e-6F * low.energy) return;
  const float energy = (low.energy + high.energy) / 2;
  const EdgePoint middle{energy, narrow(curve(energy))};
  const float miss = abs(middle.scaled - (low.scaled + high.scaled) / 2);
  if (miss <= 1e-3F * middle.scaled + least_rate) return;
  refine(curve, low, middle, points);
  points.push_back(middle);
  refine(curve, middle, high, points);
}

}  // namespace

void Physics::add_charged(const ChargedCurves& curves) {
  const std::size_t first = slowing.size();
  for (uint32_t i = 0; i < EnergyGrid::points; ++i) {
    const double energy = EnergyGrid::point(i);
    charged_rates.push_back(
        {tabulate(curves.bremsstrahlung, energy), tabulate(curves.ionisation, energy),
         tabulate(curves.annihilation, energy), tabulate(curves.nuclear, energy)});
    ChargedRates peak = charged_rates.back();
    for (uint32_t j = i; j > 0 && EnergyGrid::point(j - 1) >= 0.79 * energy; --j) {
      const ChargedRates& lower = charged_rates[first + j - 1];
      peak = {std::max(peak.bremsstrahlung, lower.bremsstrahlung),
              std::max(peak.ionisation, lower.ionisation),
              std::max(peak.annihilation, lower.annihilation),
              std::max(peak.nuclear, lower.nuclear)};
    }
    float range = tabulate(curves.range, energy);
    if (i > 0) range = std::max(range, slowing.back().range * 1.000001F);
    slowing.push_back(
        {range, tabulate(curves.stopping_power, energy),
         std::max(tabulate(curves.transport_rate, energy), least_rate),
         std::max(peak.bremsstrahlung + peak.ionisation + peak.annihilation + peak.nuclear,
                  least_rate)});
  }

  const auto rows = std::span(slowing).subspan(first);
  uint16_t row = 0;
  for (uint32_t cell = 0; cell < RangeGrid::cells; ++cell) {
    const double range = RangeGrid::point(cell) * rows[0].range;
    while (row + 1U < EnergyGrid::cells && rows[row + 1U].range <= range) ++row;
    row_of_range.push_back(row);
  }
}

void Physics::add_photon(const Curve& compton, const Curve& pair, const Curve& rayleigh,
                         const Curve& nuclear) {
  for (uint32_t i = 0; i < EnergyGrid::points; ++i) {
    const double energy = EnergyGrid::point(i);
    photon_rates.push_back({std::max(tabulate(compton, energy), least_rate), tabulate(pair, energy),
                            tabulate(rayleigh, energy), tabulate(nuclear, energy)});
  }
}

uint32_t Physics::add_edge_table(const Curve& cross_section) {
  const Curve scaled = [&](double energy) { return cross_section(energy) * energy * energy; };
  const auto point = [&](uint32_t i) {
    return EdgePoint{narrow(EnergyGrid::point(i)), narrow(scaled(EnergyGrid::point(i)))};
  };
  EdgePoint low = point(0);
  for (uint32_t cell = 0; cell < EnergyGrid::cells; ++cell) {
    const EdgePoint high = point(cell + 1);
    edge_guides.push_back(static_cast<uint32_t>(edge_points.size()));
    edge_points.push_back(low);
    refine(scaled, low, high, edge_points);
    low = high;
  }
  edge_points.push_back(low);
  return static_cast<uint32_t>(edge_guides.size() / EnergyGrid::cells) - 1;
}

void Physics::add_target_shares(const std::vector<Curve>& weights) {
  const std::size_t tables = weights.size() - 1;
  if (tables == 0) return;
  const std::size_t first = numbers.size();
  numbers.resize(first + tables * CoarseEnergyGrid::points);
  // From the top down, so that points below a threshold keep the shares just above it.
  std::vector<double> sums(weights.size(), 1);
  std::vector<double> trial(weights.size());
  for (uint32_t i = CoarseEnergyGrid::points; i-- > 0;) {
    std::transform_inclusive_scan(weights.begin(), weights.end(), trial.begin(), std::plus{},
                                  [&](const Curve& w) { return w(CoarseEnergyGrid::point(i)); });
    if (trial.back() > 0) sums = trial;
    for (std::size_t k = 0; k < tables; ++k) {
      numbers[first + k * CoarseEnergyGrid::points + i] = narrow(sums[k] / sums.back());
    }
  }
}

Tables Physics::tables(Memory& memory) const {
  return {memory.share(couples),
          memory.share(components),
          memory.share(elements),
          memory.share(shells),
          memory.share(slowing),
          memory.share(row_of_range),
          memory.share(charged_rates),
          memory.share(photon_rates),
          memory.share(edge_guides),
          memory.share(edge_points),
          memory.share(migdal),
          memory.share(numbers),
          rayleigh_end};
}

// The constants are L. Urban's fits to electron scattering data, as tuned for Geant4 11.4.
UrbanFits fit_urban(double effective_z) {
  const auto z = static_cast<float>(effective_z);
  const float root2 = std::sqrt(z);
  const float root3 = std::cbrt(z);
  const auto quadratic = [](float x, float c0, float c1, float c2) {
    return c0 + x * (c1 + x * c2);
  };
  const float width = quadratic(std::sqrt(root3), 0.990395F, -0.168386F, 0.093286F);
  return {
      .width_constant = width * (1 - 0.08778F / z),
      .width_slope = width * (0.04078F + 1.7315e-4F * z),
      .tail = {quadratic(root3, 2.3785F, -0.41981F, 0.0631F),
               quadratic(root3, 0.47526F, 1.7694F, -0.33885F),
               quadratic(root3, 0.23683F, -1.8111F, 0.32774F),
               quadratic(root3, 0.017888F, 0.019659F, -0.0026664F)},
      .elastic_linear = 27725 / (1 + 0.203F * z),
      .elastic_square = 6152 / (1 + 0.111F * z),
      .least_step = {0.7F * root2, 0.87F * root3 * root3},
      .detour = quadratic(root2, 0.9628F, -0.084848F, 0.0043769F),
      .positron_low = 0.994F - 0.00408F * z,
      .positron_rise = quadratic(1 / z, 7.16F, 52.6F, 365),
      .positron_high = 1 - 0.00447F * z,
      .positron_peak = 0.00121F * z,
      .positron_scale = quadratic(z, 1.41125F, -0.0186427F, 1.84035e-4F),
  };
}

}  // namespace tercet::transport
