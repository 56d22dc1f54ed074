#pragma once

#include <functional>
#include <span>
#include <vector>

#include "transport/model.hpp"
#include "transport/scoring/tallies.hpp"
#include "transport/settings.hpp"
#include "transport/tracking/schedule.hpp"

namespace tercet::transport {

/// The names of a round's stages, in a trace or a profile.
namespace stages {
inline constexpr const char* order = "order";
inline constexpr const char* step_charged = "step charged";
inline constexpr const char* step_photons = "step photons";
inline constexpr const char* sort = "sort and plan";
inline constexpr const char* interact = "interact";
}  // namespace stages

/// The queue and tallies of one GPU or one CPU thread, and the host's part in running them.
class Pipeline {
 public:
  /// Bytes of device memory for each unit of queue size.
  static constexpr std::size_t bytes_per_slot =
      4 * sizeof(Track) + 2 * sizeof(Need) + sizeof(uint32_t);

  /// `settings` must be complete, and `event_window` at least the events of one call to `run`.
  Pipeline(Memory& memory, const Model& model, const Settings& settings, uint32_t event_window);

  [[nodiscard]] const Workspace& workspace() const { return work_; }

  /// Follows events from `first` to their end, and fills in their tallies. `advance` runs so many
  /// `rounds`, and `launched` hears how many more primaries have started.
  void run(uint32_t first, std::span<EventTally> events, uint32_t rounds,
           const std::function<void()>& advance, const std::function<void(uint32_t)>& launched);

  /// Adds what all calls to `run` have scored.
  void add_to(Tallies& tallies);

 private:
  void rebalance();
  void report(const Schedule& before) const;

  Memory* memory_;
  Workspace work_{};
  Schedule schedule_{};
  /// Tracks that did not fit. The last to leave return first, which keeps their number small.
  std::vector<Track> parked_;
  std::vector<Need> parked_needs_;
  int64_t parked_total_ = 0;
  uint64_t rounds_begun_ = 0;
};

/// A generous guess at how many times an event's tracks pass through the queues.
double visits_per_event(const Gun& gun);

}  // namespace tercet::transport
