#pragma once

#include <functional>
#include <span>
#include <vector>

#include "transport/model.hpp"
#include "transport/scoring/tallies.hpp"
#include "transport/settings.hpp"
#include "transport/tracking/schedule.hpp"

namespace tercet::transport {

/// The queues and tallies of one GPU or one CPU thread, and the host's part in running them.
class Pipeline {
 public:
  /// Bytes of device memory for each unit of queue size.
  static constexpr std::size_t bytes_per_slot =
      4 * sizeof(Track) + sizeof(Action) + list_count * sizeof(uint32_t);

  /// `settings` must be complete, and `event_window` at least the events of one call to `run`.
  Pipeline(Memory& memory, const Model& model, const Settings& settings, uint32_t event_window);

  [[nodiscard]] const Workspace& workspace() const { return work_; }

  /// Follows events from `first` to their end, and fills in their tallies. `advance` runs one or
  /// more rounds, and `launched` hears how many more primaries have started.
  void run(uint32_t first, std::span<EventTally> events, const std::function<void()>& advance,
           const std::function<void(uint32_t)>& launched);

  /// Adds what all calls to `run` have scored.
  void add_to(Tallies& tallies);

 private:
  void rebalance();
  [[nodiscard]] bool has_parked() const;

  Memory* memory_;
  Workspace work_{};
  Schedule schedule_{};
  /// Tracks that did not fit. The last to leave return first, which keeps their number small.
  std::array<std::vector<Track>, particle_count> parked_;
  int64_t parked_total_ = 0;
};

/// A generous guess at how many times an event's tracks pass through the queues.
double visits_per_event(const Gun& gun);

}  // namespace tercet::transport
