#include "transport/scoring/tallies.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace tercet::transport {
namespace {

template <class T, class Add>
void add_all(std::vector<T>& sums, const std::vector<T>& more, Add add) {
  sums.resize(more.size());
  std::ranges::transform(sums, more, sums.begin(), add);
}

KillTally merged(KillTally a, const KillTally& b) {
  a.count += b.count;
  a.energy += b.energy;
  std::ranges::transform(a.example, b.example, a.example.begin(), greater<uint64_t>);
  return a;
}

}  // namespace

void Tallies::add(const Tallies& other) {
  add_all(by_label, other.by_label, std::plus{});
  add_all(by_depth, other.by_depth, std::plus{});
  add_all(kills, other.kills, merged);
  effort.charged_steps += other.effort.charged_steps;
  effort.photon_steps += other.effort.photon_steps;
  effort.rounds += other.effort.rounds;
  effort.parked_tracks += other.effort.parked_tracks;
}

TallyWords words_of(const Tallies& tallies) {
  const auto [charged_steps, photon_steps, rounds, parked_tracks] = tallies.effort;
  TallyWords words{.by_label = tallies.by_label,
                   .by_depth = tallies.by_depth,
                   .effort = {charged_steps, photon_steps, rounds, parked_tracks}};
  for (const KillTally& kill : tallies.kills) {
    words.kills.insert(words.kills.end(), {kill.count, kill.energy});
    words.examples.insert(words.examples.end(), kill.example.begin(), kill.example.end());
  }
  return words;
}

Tallies tallies_of(TallyWords words) {
  const std::vector<int64_t>& effort = words.effort;
  Tallies tallies{.by_label = std::move(words.by_label),
                  .by_depth = std::move(words.by_depth),
                  .effort = {effort[0], effort[1], effort[2], effort[3]}};
  for (std::size_t i = 0; i < words.kills.size() / 2; ++i) {
    KillTally kill{words.kills[2 * i], words.kills[2 * i + 1]};
    const std::size_t size = kill.example.size();
    std::copy_n(&words.examples[i * size], size, kill.example.begin());
    tallies.kills.push_back(kill);
  }
  return tallies;
}

}  // namespace tercet::transport
