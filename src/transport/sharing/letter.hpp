#pragma once

#include "core/io/checkpoints.hpp"
#include "transport/sharing/batch.hpp"

namespace tercet::transport {

/// Each rank writes to the first with what it has done, and waits for one reply with more to do.
struct Letter {
  struct Head {
    uint64_t progress = 0;  ///< events, since the last letter
    Checkpoints::Due due = Checkpoints::Due::nothing;
    bool halt = false;   ///< in a reply: the batches are wanted back
    bool close = false;  ///< in a reply: all are back, so add up the tallies
  };

  Head head;
  std::vector<Batch> batches;
};

void send(const Letter& letter, const comm::Group& ranks, int to);
Letter receive_letter(const comm::Group& ranks, int from);

}  // namespace tercet::transport
