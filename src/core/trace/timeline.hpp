#pragma once

#include <map>
#include <span>

#include "core/device/gpu_activity.hpp"
#include "core/trace/journal.hpp"
#include "core/trace/perfetto.hpp"

namespace tercet::trace {

/// Lays events out on Perfetto's tracks, in no more than `limit` bytes. Once those are nearly
/// used, it only ends the slices that are open.
class Timeline {
 public:
  /// The packets of all ranks can go in one file. `lead` is this rank's clock less the first's.
  Timeline(std::string_view process_name, std::size_t limit, int rank = 0, std::int64_t lead = 0);

  void add(const ThreadEvents& log);
  /// In the order of their starts.
  void add(std::span<const GpuActivity> activities);
  void add_memory(const char* name, std::size_t bytes);

  [[nodiscard]] bool full() const { return full_; }
  /// The packets since the last call.
  std::string take();

 private:
  struct Thread {
    perfetto::Track track = 0;
    std::size_t open = 0;     ///< slices
    std::size_t skipped = 0;  ///< open too, but begun with no room left
    std::map<std::string_view, perfetto::Track> counters;
  };
  /// Slices on a track cannot overlap, so a stream gets a second one if its timestamps do.
  struct Lane {
    perfetto::Track track;
    std::uint64_t busy_until;
  };

  bool has_room();
  Thread& thread_of(const ThreadEvents& log);
  void add(Thread& thread, int number, const Event& event);
  perfetto::Track lane_for(const GpuActivity& activity);

  [[nodiscard]] std::uint64_t common(std::uint64_t time) const {
    return time - static_cast<std::uint64_t>(lead_);
  }
  void add_exchange(const Event& event);

  perfetto::Track process_track_, last_track_;
  std::int64_t lead_;
  int process_;
  int main_thread_;  ///< the one that began the run
  perfetto::Track gpu_track_ = 0;
  std::map<int, Thread> threads_;
  std::map<std::uint32_t, std::vector<Lane>> streams_;
  std::map<std::string_view, perfetto::Track> memories_, exchanges_;

  std::string packets_;
  std::size_t limit_;
  std::size_t taken_ = 0;
  std::size_t open_slices_ = 0;
  bool full_ = false;
};

}  // namespace tercet::trace
