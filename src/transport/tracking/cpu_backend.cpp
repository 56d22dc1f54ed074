// Each thread has a pipeline of its own, small enough to stay in its cache.
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include "transport/tracking/backends.hpp"
#include "transport/tracking/pipeline.hpp"
#include "transport/tracking/step.hpp"

namespace tercet::transport {
namespace {

/// The step and sort stages for photons or for charged tracks. Returns the number of steps.
template <Motion Kind>
int64_t step_queue(const Workspace& work) {
  Schedule& schedule = *work.schedule;
  const Slice queue = schedule.to_step(Kind == Motion::photon);
  Track* tracks = work.buffer(schedule.side);
  int64_t steps = 0;
  for (uint32_t slot = queue.first; slot < queue.first + queue.count; ++slot) {
    Track& track = tracks[slot];
    Action action = Action::step;
    for (uint32_t i = 0; i < work.steps_per_visit && action == Action::step; ++i, ++steps) {
      action = step<Kind>(work.world, track);
    }
    if (action == Action::end) continue;
    const auto list =
        static_cast<uint32_t>(action == Action::step ? resume_action(track.particle) : action);
    work.list(list)[schedule.listed[list]++] = slot;
  }
  return steps;
}

void run_round(const Workspace& work) {
  Schedule& schedule = *work.schedule;
  schedule.charged_steps += work.world.field.tesla != 0 ? step_queue<Motion::curved>(work)
                                                        : step_queue<Motion::straight>(work);
  schedule.photon_steps += step_queue<Motion::photon>(work);
  plan(schedule, work.world.source.particle);
  for (uint32_t job = 0; job < schedule.job_end.back(); ++job) do_job(work, job);
}

}  // namespace

Tallies run_on_cpu(const Model& model, const Settings& settings, int threads,
                   std::span<EventTally> events, const Progress& progress) {
  // A thread takes about 20 ms of work at a time, and less if there is little to share.
  const double fair_share = static_cast<double>(events.size()) / (8.0 * threads);
  const auto block = static_cast<uint32_t>(
      std::max(1.0, std::min(5e4 / visits_per_event(settings.gun), fair_share)));
  std::atomic<uint64_t> claimed = 0;
  std::atomic<uint64_t> done = 0;
  std::mutex mutex;
  Tallies tallies;
  std::exception_ptr failure;
#pragma omp parallel num_threads(threads)
  try {
    HostMemory memory;
    Pipeline pipeline(memory, model, settings, block);
    for (uint64_t first = 0; (first = claimed.fetch_add(block)) < events.size();) {
      const auto mine = events.subspan(first, std::min<uint64_t>(block, events.size() - first));
      pipeline.run(
          static_cast<uint32_t>(first), mine, [&] { run_round(pipeline.workspace()); },
          [](uint32_t) {});
      done += mine.size();
      if (omp_get_thread_num() == 0) progress(done);
    }
    const std::scoped_lock lock(mutex);
    pipeline.add_to(tallies);
  } catch (...) {
    claimed = events.size();
    const std::scoped_lock lock(mutex);
    failure = std::current_exception();
  }
  if (failure) std::rethrow_exception(failure);
  return tallies;
}

}  // namespace tercet::transport
