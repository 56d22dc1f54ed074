#include "core/trace/timeline.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <utility>

namespace tercet::trace {
namespace {

/// Bounds on the bytes for the end of a slice, and for one event with a new track for it.
constexpr std::size_t end_size = 32;
constexpr std::size_t event_size = 1024;

/// Ranks on different nodes can have the same process number.
constexpr int past_any_pid = 10'000'000;

constexpr std::array categories{"host", "step", "stage", "kernel"};

}  // namespace

Timeline::Timeline(std::string_view process_name, std::size_t limit, int rank, std::int64_t lead)
    : process_track_((static_cast<perfetto::Track>(rank) << 32U) + 1),
      last_track_(process_track_),
      lead_(lead),
      process_(rank == 0 ? getpid() : past_any_pid + rank),
      main_thread_(gettid()),
      limit_(limit) {
  perfetto::add_process(packets_, process_track_, process_, process_name);
}

bool Timeline::has_room() {
  full_ = full_ || taken_ + packets_.size() + end_size * open_slices_ + event_size > limit_;
  return !full_;
}

Timeline::Thread& Timeline::thread_of(const ThreadEvents& log) {
  Thread& thread = threads_[log.thread];
  if (thread.track == 0 && has_room()) {
    const char* usual = log.thread == main_thread_ ? "main" : "worker";
    perfetto::add_thread(packets_, thread.track = ++last_track_, process_,
                         log.thread == main_thread_ ? process_ : log.thread,
                         log.name != nullptr ? log.name : usual);
  }
  return thread;
}

void Timeline::add(const ThreadEvents& log) {
  Thread& thread = thread_of(log);
  for (const Event& event : log.events) add(thread, log.thread, event);
}

void Timeline::add(Thread& thread, int number, const Event& event) {
  if (event.type == Event::Type::begin && !has_room()) {
    ++thread.skipped;
  } else if (event.type == Event::Type::begin) {
    const perfetto::Note step{"number", static_cast<std::uint64_t>(event.value)};
    perfetto::begin_slice(packets_, thread.track, common(event.time), event.name,
                          categories.at(static_cast<std::size_t>(event.kind)),
                          event.kind == Kind::step ? step : perfetto::Note{});
    ++thread.open;
    ++open_slices_;
  } else if (event.type == Event::Type::end && thread.skipped > 0) {
    --thread.skipped;
  } else if (event.type == Event::Type::end && thread.open > 0) {
    perfetto::end_slice(packets_, thread.track, common(event.time));
    --thread.open;
    --open_slices_;
  } else if (event.type == Event::Type::count && has_room()) {
    perfetto::Track& track = thread.counters[event.name];
    if (track == 0) {
      // The main thread speaks for the process. Others count only their own share.
      perfetto::add_counter(packets_, track = ++last_track_,
                            number == main_thread_ ? process_track_ : thread.track, event.name,
                            perfetto::Unit::count);
    }
    perfetto::set_counter(packets_, track, common(event.time), event.value);
  } else if (event.type == Event::Type::exchanged && has_room()) {
    add_exchange(event);
  }
}

void Timeline::add_exchange(const Event& event) {
  perfetto::Track& track = exchanges_[event.name];
  if (track == 0) perfetto::add_track(packets_, track = ++last_track_, process_track_, event.name);
  perfetto::begin_slice(packets_, track, common(event.since), event.name, "exchange",
                        {"bytes", static_cast<std::uint64_t>(event.value)});
  perfetto::end_slice(packets_, track, common(event.time));
}

perfetto::Track Timeline::lane_for(const GpuActivity& activity) {
  if (gpu_track_ == 0)
    perfetto::add_track(packets_, gpu_track_ = ++last_track_, process_track_, "GPU");
  std::vector<Lane>& lanes = streams_[activity.stream];
  auto lane = std::ranges::find_if(
      lanes, [&](const Lane& candidate) { return candidate.busy_until <= activity.start; });
  if (lane == lanes.end()) {
    perfetto::add_track(packets_, ++last_track_, gpu_track_,
                        fmt::format("GPU stream {}", activity.stream));
    lane = lanes.insert(lanes.end(), {last_track_, 0});
  }
  lane->busy_until = activity.end;
  return lane->track;
}

void Timeline::add(std::span<const GpuActivity> activities) {
  for (const GpuActivity& activity : activities) {
    if (!has_room()) return;
    const perfetto::Track track = lane_for(activity);
    const bool copy = activity.bytes > 0;
    perfetto::begin_slice(packets_, track, common(activity.start), activity.name,
                          copy ? "copy" : "kernel", {copy ? "bytes" : "", activity.bytes});
    perfetto::end_slice(packets_, track, common(activity.end));
  }
}

void Timeline::add_memory(const char* name, std::size_t bytes) {
  if (!has_room()) return;
  perfetto::Track& track = memories_[name];
  if (track == 0) {
    perfetto::add_counter(packets_, track = ++last_track_, process_track_, name,
                          perfetto::Unit::bytes);
  }
  perfetto::set_counter(packets_, track, common(now()), static_cast<double>(bytes));
}

std::string Timeline::take() {
  taken_ += packets_.size();
  return std::exchange(packets_, {});
}

}  // namespace tercet::trace
