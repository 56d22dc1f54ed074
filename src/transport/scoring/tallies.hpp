#pragma once

#include <vector>

#include "transport/scoring/scorer.hpp"

namespace tercet::transport {

/// The work that a run took. Only the steps are independent of the queue size.
struct Effort {
  int64_t charged_steps = 0;
  int64_t photon_steps = 0;
  int64_t rounds = 0;
  int64_t parked_tracks = 0;  ///< moved to the host for a while because the queues were full
};

/// The host's copy of what a Scorer sums over events.
struct Tallies {
  std::vector<int64_t> by_label;
  std::vector<int64_t> by_depth;
  std::vector<KillTally> kills;
  Effort effort;

  void add(const Tallies& other);
};

/// The same as plain numbers, for other ranks and for checkpoints. All merge by their sum, but for
/// the examples, which keep the greatest.
struct TallyWords {
  std::vector<int64_t> by_label, by_depth;
  std::vector<int64_t> kills;  ///< each one's count and energy
  std::vector<int64_t> effort;
  std::vector<uint64_t> examples;
};

TallyWords words_of(const Tallies& tallies);
Tallies tallies_of(TallyWords words);

}  // namespace tercet::transport
