#pragma once

#include <functional>
#include <span>
#include <vector>

#include "transport/model.hpp"
#include "transport/scoring/tallies.hpp"
#include "transport/tracking/backends.hpp"

namespace tercet::transport {

/// The queue and tallies of one GPU or one CPU thread, and the host's part in running them.
class Pipeline {
 public:
  /// Bytes of device memory for each unit of queue size.
  static constexpr std::size_t bytes_per_slot =
      4 * sizeof(Track) + 2 * sizeof(Need) + sizeof(uint32_t);

  /// `settings` must be complete. `event_window` is the most events in one call to `run`, and with
  /// zero nothing is scored. A `traced` one has to be given a journal.
  Pipeline(Backend& backend, const Model& model, const Settings& settings, uint32_t event_window,
           bool traced = false);

  [[nodiscard]] const Workspace& workspace() const { return work_; }
  Memory& memory() { return *memory_; }

  /// From now on primaries come from a list on the device, and not from the gun.
  void redirect(const Primary* list, const Journal& journal);
  /// Paces the next run's primaries for this mean energy.
  void expect(double energy);

  /// Follows `count` primaries from `first` to their end. `launched` hears how many more have
  /// started.
  void run(uint32_t first, uint32_t count, const std::function<void(uint32_t)>& launched);
  /// For `launched` to call: the run ends with the primaries that have started.
  void launch_no_more();

  /// The tallies of the last run's events, from `first` on.
  void read_events(uint32_t first, std::span<EventTally> events);
  /// What was scored since the last call.
  Tallies take_tallies();

 private:
  void rebalance();
  void report(const Schedule& before) const;

  Backend* backend_;
  std::unique_ptr<Memory> memory_;
  Workspace work_{};
  Schedule schedule_{};
  /// Tracks that did not fit. The last to leave return first, which keeps their number small.
  std::vector<Track> parked_;
  std::vector<Need> parked_needs_;
  std::vector<Trail> parked_trails_;
  int64_t parked_total_ = 0;
  uint64_t rounds_begun_ = 0;
};

/// A generous guess at how many times an event's tracks pass through the queues.
double visits_per_event(double energy);

}  // namespace tercet::transport
