#pragma once

#include "transport/run.hpp"
#include "transport/sharing/balance.hpp"
#include "transport/sharing/crew.hpp"

namespace tercet::transport {

/// What differs between a run of the gun and a run from a list.
struct Work {
  BatchLimits limits;
  /// Called on the first rank, with the count of all ranks' hands.
  std::function<std::unique_ptr<Deck>(Ledger& ledger, int hands)> deck;
  /// The ledger is empty on the other ranks.
  std::function<std::unique_ptr<Hand>(Ledger& ledger)> hand;
};

/// The hands of one rank.
inline int hands_on(const Device& device) { return device.gpu ? 1 : device.threads; }

/// Deals a run's events to the hands of all ranks, and merges what they find. Every rank calls it.
/// For a checkpoint it stops dealing, until all batches are back.
Results share_out(const Model& model, const Settings& settings, const Device& device,
                  const Work& work, const Progress& progress, Keeping* keeping);

}  // namespace tercet::transport
