// Each thread has a pipeline of its own, small enough to stay in its cache.
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <numeric>

#include "core/trace/scope.hpp"
#include "transport/tracking/backends.hpp"
#include "transport/tracking/pipeline.hpp"

namespace tercet::transport {
namespace {

/// Lists the slots whose needs are among `wanted`, in the order of those.
void sort_slots(const Workspace& work, Slice wanted) {
  const std::span needs(work.needs, work.schedule->active_slots());
  auto& [counts, listed] = *work.census;
  counts = {};
  for (const Need need : needs) ++counts[need];
  std::exclusive_scan(counts.begin() + wanted.first, counts.begin() + wanted.first + wanted.count,
                      listed.begin() + wanted.first, 0U);
  for (uint32_t slot = 0; slot < needs.size(); ++slot) {
    if (needs[slot] - wanted.first < wanted.count) work.list[listed[needs[slot]]++] = slot;
  }
}

void order_tracks(const Workspace& work) {
  const trace::Stage stage(stages::order);
  sort_slots(work, needs_to_sort(true));
  for (uint32_t particle = 0; particle < particle_count; ++particle)
    work.schedule->stepping[particle] = count_stepping(work.census->counts.data(), particle);
}

/// The step stage for photons or for charged tracks. Returns the number of steps.
template <Motion Kind, Repertoire R>
int64_t step_tracks(const Workspace& work) {
  constexpr bool photons = Kind == Motion::photon;
  const trace::Stage stage(photons ? stages::step_photons : stages::step_charged);
  const Slice turns = work.schedule->to_step(work.order, photons);
  Track* tracks = work.buffer(work.schedule->jobs.side);
  int64_t steps = 0;
  for (uint32_t turn = turns.first; turn < turns.first + turns.count; ++turn) {
    const uint32_t slot = work.order == TrackOrder::none ? turn : work.list[turn];
    if (!needs_step(work.needs[slot], photons)) continue;
    Track& track = tracks[slot];
    Action action = Action::step;
    for (uint32_t i = 0; i < work.steps_per_visit && action == Action::step; ++i, ++steps) {
      action = step<Kind, R>(work.world, track);
    }
    work.needs[slot] =
        static_cast<Need>(action == Action::step ? resume_action(track.particle) : action);
  }
  return steps;
}

void sort_and_plan(const Workspace& work) {
  const trace::Stage stage(stages::sort);
  sort_slots(work, needs_to_sort(false));
  plan(*work.schedule, work.census->counts.data(), work.order, work.world.source.particle);
}

template <Repertoire R>
void do_jobs(const Workspace& work) {
  const trace::Stage stage(stages::interact);
  Schedule& schedule = *work.schedule;
  Track* tracks = work.buffer(schedule.jobs.side);
  StepCounts counts;
  std::array<Track, 2> products{};
  for (uint32_t job = 0; job < schedule.jobs.end.back(); ++job) {
    const Delivery delivery = do_job<R>(work, schedule.jobs, job, products.data(), &products[1]);
    for (std::size_t k = 0; k < (delivery.second == no_slot ? 1U : 2U); ++k) {
      const uint32_t slot = k == 0 ? delivery.first : delivery.second;
      work.needs[slot] = deliver<R>(work, products[k], delivery.newborn, counts);
      if (work.needs[slot] == no_need) continue;
      tracks[slot] = products[k];
      ++schedule.tracks_made;
    }
  }
  schedule.charged_steps += counts.charged;
  schedule.photon_steps += counts.photon;
}

template <Repertoire R>
void run_round(const Workspace& work) {
  Schedule& schedule = *work.schedule;
  order_tracks(work);
  schedule.charged_steps += work.world.field.tesla != 0 ? step_tracks<Motion::curved, R>(work)
                                                        : step_tracks<Motion::straight, R>(work);
  schedule.photon_steps += step_tracks<Motion::photon, R>(work);
  sort_and_plan(work);
  do_jobs<R>(work);
}

}  // namespace

Tallies run_on_cpu(const Model& model, const Settings& settings, int threads,
                   std::span<EventTally> events, const Progress& progress) {
  // A thread takes about 20 ms of work at a time, and less if there is little to share.
  const double fair_share = static_cast<double>(events.size()) / (8.0 * threads);
  const auto block = static_cast<uint32_t>(
      std::max(1.0, std::min(5e4 / visits_per_event(settings.gun), fair_share)));
  const auto round = with_repertoire(repertoire_for(model, settings),
                                     [](auto chosen) { return &run_round<chosen()>; });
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
          static_cast<uint32_t>(first), mine, 1, [&] { round(pipeline.workspace()); },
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
