#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/comm/group.hpp"
#include "core/device/courier.hpp"

namespace tercet::comm {

/// Bytes in the executor's memory, to or from a rank, which may be this one. Two ranks list the
/// messages between them in the same order, and with the same sizes.
struct Message {
  int peer = 0;
  void* data = nullptr;
  std::size_t bytes = 0;
};

/// An exchange that stages can hide: pack, `start`, compute the interior, `finish`, compute the
/// boundary. A GPU's bytes go straight to an MPI that can read them. Otherwise they pass through
/// pinned memory in pieces, so that copying out, sending and copying in overlap too.
class Halo {
 public:
  /// Every rank of the group makes one. `name` is for the trace, and has to last. `courier` is the
  /// executor's. Without `overlap`, `start` finishes too.
  Halo(const char* name, const Group& ranks, std::unique_ptr<Courier> courier, bool overlap);

  /// Follows the stages given so far. Until `finish`, stages must not change what is sent, nor
  /// touch what is received. Neither call can be part of a `repeat` or a `when`.
  void start(std::span<const Message> sends, std::span<const Message> receives);
  /// Moves the messages on without waiting for them, for a host that has something else to wait
  /// for. Returns whether all have been sent off and received.
  bool advance();
  /// Stages given from now on see what was received. The host waits for the messages.
  void finish();

 private:
  struct Piece {
    int peer;
    std::byte* data;
    std::byte* wire;  ///< what MPI is given
    std::size_t bytes;
    Network::Ticket ticket;
  };

  static std::vector<Piece> cut(std::span<const Message> messages, std::byte*& room);
  void post();
  void send_what_is_ready();
  void deliver_what_has_come();

  const char* name_;
  Group ranks_;
  std::unique_ptr<Courier> courier_;
  bool overlap_, staged_;
  bool posted_ = false;
  std::vector<Piece> out_, in_;
  std::size_t fetching_ = 0, sent_ = 0;  ///< pieces of `out_`
  std::size_t received_ = 0;             ///< pieces of `in_`
  std::uint64_t started_ = 0;            ///< on the trace's clock; zero between exchanges
};

}  // namespace tercet::comm
