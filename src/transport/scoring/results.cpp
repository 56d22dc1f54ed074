#include "transport/scoring/results.hpp"

#include <utility>

namespace tercet::transport {
namespace {

/// From `groups` sums of events. `sum(g)` is one in quanta, and `size(g)` its number of events.
template <class Sum, class Size>
Estimate estimate(const Results& results, uint32_t groups, Sum sum, Size size) {
  const auto events = static_cast<double>(results.events.size());
  long double total = 0;
  for (uint32_t g = 0; g < groups; ++g) total += static_cast<long double>(sum(g));
  const double mean = static_cast<double>(total) * results.mev_per_quantum / events;
  if (groups < 2) return {mean, 0};
  double scatter = 0;
  for (uint32_t g = 0; g < groups; ++g)
    scatter += square(results.mev(sum(g)) - size(g) * mean) / size(g);
  return {mean, std::sqrt(scatter / (groups - 1) / events)};
}

Estimate over_events(const Results& results, int64_t EventTally::* what) {
  return estimate(
      results, results.settings.events, [&](uint32_t event) { return results.events[event].*what; },
      [](uint32_t) { return 1.0; });
}

/// One estimate for each column of a table with a row for each batch.
std::vector<Estimate> over_batches(const Results& results, const std::vector<int64_t>& table) {
  const uint32_t events = results.settings.events;
  const std::size_t columns = table.size() / batch_count;
  const auto size = [&](uint32_t batch) {
    const uint32_t whole_deals = events / batch_count;
    return whole_deals + (batch < events % batch_count ? 1.0 : 0.0);
  };
  std::vector<Estimate> estimates(columns);
  for (std::size_t column = 0; column < columns; ++column) {
    const auto sum = [&](uint32_t batch) { return table[batch * columns + column]; };
    estimates[column] = estimate(results, std::min(events, batch_count), sum, size);
  }
  return estimates;
}

std::vector<int64_t> by_material(const Model& model, const std::vector<int64_t>& by_label) {
  const std::size_t labels = model.labels.size();
  const std::size_t materials = model.materials.size();
  std::vector<int64_t> table(batch_count * materials);
  for (std::size_t i = 0; i < by_label.size(); ++i) {
    const uint32_t material = model.labels[i % labels].material;
    if (material != Label::unplaced) table[i / labels * materials + material] += by_label[i];
  }
  return table;
}

std::vector<Kills> list_kills(const Model& model, const Results& results, const Tallies& tallies) {
  std::vector<Kills> kills;
  for (std::size_t i = 0; i < tallies.kills.size(); ++i) {
    const KillTally& tally = tallies.kills[i];
    if (tally.count == 0) continue;
    const auto word = [&](std::size_t k) { return static_cast<uint32_t>(tally.example[k]); };
    const auto real = [&](std::size_t k) { return float_from_bits(word(k)); };
    kills.push_back({model.labels[i / fault_count].name,
                     static_cast<Fault>(i % fault_count),
                     tally.count,
                     results.mev(tally.energy) * batch_count,
                     {{real(0), real(1), real(2)},
                      {real(3), real(4), real(5)},
                      real(6),
                      word(7),
                      static_cast<Particle>(word(8))}});
  }
  return kills;
}

}  // namespace

Results summarise(const Model& model, const Settings& settings, std::vector<EventTally> events,
                  const Tallies& tallies) {
  Results results;
  results.settings = settings;
  results.mev_per_quantum = 1 / quanta_per_mev(settings);
  results.events = std::move(events);
  results.deposit = over_events(results, &EventTally::deposit);
  results.escaped = over_events(results, &EventTally::escaped);
  results.killed = over_events(results, &EventTally::killed);
  results.deposit_rms = results.deposit.error * std::sqrt(settings.events);
  for (const Estimate& value : over_batches(results, tallies.by_label)) {
    results.volumes.push_back({model.labels[results.volumes.size()].name, value});
  }
  for (const Estimate& value : over_batches(results, by_material(model, tallies.by_label))) {
    results.materials.push_back({model.materials[results.materials.size()], value});
  }
  results.depth = over_batches(results, tallies.by_depth);
  results.kills = list_kills(model, results, tallies);
  results.effort = tallies.effort;
  return results;
}

}  // namespace tercet::transport
