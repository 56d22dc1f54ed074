#pragma once

#include <functional>
#include <vector>

#include "transport/scoring/tallies.hpp"

namespace tercet {
class Checkpoints;
}  // namespace tercet

namespace tercet::transport {

/// How far a run has come, on the first rank. While no batch is away, it is the run's whole state.
struct Ledger {
  std::vector<EventTally> events;
  std::vector<Slice> left;  ///< the events still to follow, in order, in runs that do not touch
  Tallies tallies;
  double seconds = 0;

  /// Adds events to follow, until there are so many in all.
  void extend_to(uint32_t total);
  void put_back(Slice unfollowed);
  [[nodiscard]] uint64_t events_left() const;
};

/// For a run that writes checkpoints, or goes on from one.
struct Keeping {
  Checkpoints* checkpoints = nullptr;  ///< says when
  std::function<void()> save;          ///< called on every rank, with the ledger up to date
  Ledger ledger;                       ///< as an earlier run left it; its events end in the Results
};

}  // namespace tercet::transport
