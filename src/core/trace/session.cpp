#include "core/trace/session.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "core/io/room.hpp"
#include "core/io/summary.hpp"
#include "core/stopwatch.hpp"
#include "core/trace/bursts.hpp"
#include "core/trace/profile.hpp"
#include "core/trace/timeline.hpp"
#include "core/trace/trace_file.hpp"

namespace tercet::trace {

namespace {

/// How far this rank's clock is ahead of the first's, from the quickest of some round trips.
std::int64_t clock_lead(const comm::Group& ranks) {
  using Times = std::vector<std::uint64_t>;
  constexpr int trips = 20;
  const comm::Group node = ranks.node();
  const comm::Group speakers = ranks.split(node.first() ? 0 : 1);  // a node has one clock
  std::int64_t lead = 0;
  std::uint64_t quickest = UINT64_MAX;
  for (int trip = 0; node.first() && trip < trips; ++trip) {
    for (int rank = 1; ranks.first() && rank < speakers.size(); ++rank) {
      static_cast<void>(speakers.receive<Times>(rank));
      speakers.send(Times{now()}, rank);
    }
    if (ranks.first()) continue;
    const std::uint64_t sent = now();
    speakers.send(Times{}, 0);
    const std::uint64_t theirs = speakers.receive<Times>(0).at(0);
    if (const std::uint64_t took = now() - sent; took < quickest) {
      quickest = took;
      lead = static_cast<std::int64_t>(sent + took / 2 - theirs);
    }
  }
  node.broadcast(lead);
  return lead;
}

}  // namespace

struct Session::Parts {
  Parts(const Request& request, const Device& device, Tell tell_user)
      : tell(std::move(tell_user)),
        ranks(device.ranks),
        limit(request.limit),
        on_gpu(device.gpu.has_value()),
        traces(request.file.has_value()) {
    if (request.file) {
      if (ranks.first()) file.emplace(*request.file);
      const std::string rank = ranks.alone() ? "" : fmt::format(", rank {}", ranks.rank());
      timeline.emplace(request.process_name + rank, limit / static_cast<std::size_t>(ranks.size()),
                       ranks.rank(), clock_lead(ranks));
    }
    if (on_gpu && !request.steps) bursts.emplace();
    if (request.profile) profile.emplace(on_gpu, memory_bandwidth(device));
    take_peak_gpu_bytes();  // what measured the bandwidth is no part of the run
    try {
      if (on_gpu) watch.emplace();
    } catch (const std::runtime_error& error) {
      tell("warning", fmt::format("the GPU's kernels will not be timed: {}", error.what()));
    }
  }

  void collect(const std::stop_token& stop) {
    std::condition_variable_any alarm;
    std::unique_lock lock(mutex);
    while (!stop.stop_requested()) {
      drain(journal::has_stepped());
      alarm.wait_for(lock, stop, std::chrono::milliseconds(100), [] { return false; });
    }
  }

  /// The caller holds the mutex.
  void drain(bool to_file) {
    // In this order, the scope that launched a kernel is never later than the kernel.
    std::vector<GpuActivity> activities = watch ? GpuWatch::take() : std::vector<GpuActivity>{};
    const std::vector<ThreadEvents> logs = journal::collect();
    recorded = recorded || !logs.empty();
    if (profile) {
      profile->add(logs);
      profile->add(activities);
    }
    if (bursts) pace(activities);
    if (!timeline) return;
    const std::size_t gpu_bytes = take_peak_gpu_bytes();
    if (journal::recording() || !logs.empty()) {
      timeline->add_memory("host memory", resident_bytes());
      if (on_gpu) timeline->add_memory("GPU memory", gpu_bytes);
    }
    for (const ThreadEvents& log : logs) timeline->add(log);
    std::ranges::sort(activities, {}, &GpuActivity::start);
    timeline->add(activities);
    if (to_file && file) write(timeline->take());
  }

  void pace(std::span<const GpuActivity> activities) {
    // One long step can keep a rest from beginning, and a gap can be skipped only once it has.
    if (resting && journal::recording()) return;
    const auto copies =
        static_cast<std::size_t>(std::ranges::count_if(activities, [](const GpuActivity& one) {
          return one.name == std::string_view(copy_to_host);
        }));
    const auto change = bursts->update(clock.seconds(), activities.size() - copies, copies);
    if (change == Bursts::Change::none) return;
    resting = change == Bursts::Change::rest;
    if (!resting && profile) profile->skip_gap();
    journal::rest(resting);
    if (!std::exchange(told_bursts, true)) {
      tell("note",
           "timing all these short kernels would slow the run, so steps are recorded in bursts; "
           "--trace-steps records every step of a range");
    }
  }

  /// Other ranks hold their packets until the end, since only the main thread may send.
  void merge() {
    if (!ranks.first()) {
      ranks.send(timeline->take(), 0);
      return;
    }
    for (int rank = 1; rank < ranks.size(); ++rank) {
      const auto packets = ranks.receive<std::string>(rank);
      if (timeline) write(packets);
    }
  }

  void write(std::string_view packets) {
    try {
      if (const auto backup = file->append(packets))
        tell("note", "the earlier trace moved to " + backup->string());
    } catch (const std::runtime_error& error) {
      tell("warning", fmt::format("the trace ends here: {}", error.what()));
      timeline.reset();
      return;
    }
    if (timeline->full() && !std::exchange(told_full, true)) {
      tell("warning", fmt::format("the trace ends here, at its limit of {:g} MB; choose steps with "
                                  "--trace-steps, or raise --trace-limit",
                                  static_cast<double>(limit) / 1e6));
      if (!profile) journal::wind_up();
    }
  }

  Tell tell;
  comm::Group ranks;
  std::size_t limit;
  bool on_gpu, traces;
  bool recorded = false, resting = false, told_bursts = false, told_full = false;
  Stopwatch clock;
  std::optional<Bursts> bursts;
  int exceptions = std::uncaught_exceptions();
  std::optional<TraceFile> file;
  std::optional<Timeline> timeline;
  std::optional<Profile> profile;
  std::optional<GpuWatch> watch;
  std::mutex mutex;
  std::jthread collector;
};

Session::Session(const Request& request, const Device& device, Tell tell)
    : parts_(std::make_unique<Parts>(request, device, std::move(tell))) {
  journal::open(request.steps.value_or(StepRange{}),
                [watched = parts_->watch.has_value()](bool recording) {
                  if (watched) GpuWatch::record(recording);
                });
  parts_->collector = std::jthread(std::bind_front(&Parts::collect, parts_.get()));
}

Session::~Session() { close(std::uncaught_exceptions() > parts_->exceptions); }

void Session::finish() {
  close(false);
  parts_->ranks.wait_for_all();
}

void Session::close(bool failed) {
  if (!parts_->collector.joinable()) return;
  parts_->collector = {};
  journal::close();
  parts_->drain(journal::has_stepped() || !failed);
  try {
    if (parts_->traces && !failed) parts_->merge();
  } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch): the next wait rethrows it
  }
  if (!parts_->recorded && !failed)
    parts_->tell("warning", "nothing was recorded: the run has no step in --trace-steps");
}

Json Session::profile() {
  const std::scoped_lock lock(parts_->mutex);
  if (parts_->watch) GpuWatch::settle();
  parts_->drain(journal::has_stepped());
  return parts_->profile->json();
}

}  // namespace tercet::trace
