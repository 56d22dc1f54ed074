// The unit in which a run is shared among ranks and threads, and those who handle it.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "transport/tracking/tracer.hpp"

namespace tercet::transport {

/// Consecutive events, and what came of them. No result depends on how a run is cut into batches.
struct Batch {
  /// The hits of the next so many primaries.
  struct Part {
    uint32_t primaries = 0;
    Harvest harvest;
  };

  uint64_t number = 0;  ///< in the order of dealing
  Slice events;
  double visits = 0;               ///< the work that it is expected to take
  std::vector<Primary> primaries;  ///< none if the device fires the gun

  uint32_t ended = 0;  ///< how many events it has brought to their end
  double seconds = 0;
  std::vector<EventTally> tallies;
  std::vector<Part> parts;
};

/// Follows batches, on one thread or on the GPU.
class Hand {
 public:
  /// Hears of so many more events. Returns false once the run wants its batches back.
  using GoOn = std::function<bool(uint32_t events)>;

  virtual ~Hand() = default;

  virtual void follow(Batch& batch, const GoOn& go_on) = 0;
  /// What was scored since the last call.
  virtual Tallies take_tallies() = 0;
};

/// The first rank's stock of events. It keeps the run's Ledger as batches come back.
class Deck {
 public:
  virtual ~Deck() = default;

  /// Of the events that are still to be dealt.
  [[nodiscard]] virtual double visits_left() const = 0;
  /// A batch of about so many visits, if there is one for now. While the run is `halting`, it
  /// deals only what a checkpoint cannot leave out.
  virtual std::optional<Batch> deal(double visits, bool halting) = 0;
  virtual void take_back(Batch batch) = 0;
  /// Does a piece of the work that such batches have left, and returns whether there was any.
  virtual bool catch_up() { return false; }
};

}  // namespace tercet::transport
