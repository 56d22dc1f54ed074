#include "transport/scoring/tallies.hpp"

#include <algorithm>
#include <functional>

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

}  // namespace tercet::transport
