// The stages of schedule.hpp as loops on one thread.
#pragma once

#include "core/trace/scope.hpp"
#include "transport/tracking/backends.hpp"

namespace tercet::transport::cpu {

using Round = void (*)(const Workspace&);

void order_tracks(const Workspace& work);
void sort_and_plan(const Workspace& work);

/// The step stage for photons or for charged tracks. Returns the number of steps.
template <Motion Kind, Repertoire R, bool Traced>
int64_t step_tracks(const Workspace& work) {
  constexpr bool photons = Kind == Motion::photon;
  const trace::Stage stage(photons ? stages::step_photons : stages::step_charged);
  const Slice turns = work.schedule->to_step(work.order, photons);
  const uint32_t side = work.schedule->jobs.side;
  Track* tracks = work.buffer(side);
  Trail unused{};
  int64_t steps = 0;
  for (uint32_t turn = turns.first; turn < turns.first + turns.count; ++turn) {
    const uint32_t slot = work.order == TrackOrder::none ? turn : work.list[turn];
    if (!needs_step(work.needs[slot], photons)) continue;
    Track& track = tracks[slot];
    Trail& trail = Traced ? work.trail(side, slot) : unused;
    Action action = Action::step;
    for (uint32_t i = 0; i < work.steps_per_visit && action == Action::step; ++i, ++steps) {
      action = work.take_step<Kind, R, Traced>(track, trail);
    }
    work.needs[slot] =
        static_cast<Need>(action == Action::step ? resume_action(track.particle) : action);
  }
  return steps;
}

template <Repertoire R, bool Traced>
void do_jobs(const Workspace& work) {
  const trace::Stage stage(stages::interact);
  Schedule& schedule = *work.schedule;
  Track* tracks = work.buffer(schedule.jobs.side);
  StepCounts counts;
  std::array<Track, 2> products{};
  for (uint32_t job = 0; job < schedule.jobs.end.back(); ++job) {
    const Delivery delivery =
        do_job<R, Traced>(work, schedule.jobs, job, products.data(), &products[1]);
    for (std::size_t k = 0; k < (delivery.second == no_slot ? 1U : 2U); ++k) {
      const uint32_t slot = k == 0 ? delivery.first : delivery.second;
      work.needs[slot] = deliver<R>(work, products[k], !Traced && delivery.newborn, counts);
      if (work.needs[slot] == no_need) continue;
      tracks[slot] = products[k];
      ++schedule.tracks_made;
    }
  }
  schedule.charged_steps += counts.charged;
  schedule.photon_steps += counts.photon;
}

template <Motion Charged, Repertoire R, bool Traced>
void run_round(const Workspace& work) {
  // Next to the field's integration, a lean repertoire saves little.
  constexpr Repertoire charged = Charged == Motion::mapped ? Repertoire::any : R;
  order_tracks(work);
  work.schedule->charged_steps += step_tracks<Charged, charged, Traced>(work);
  work.schedule->photon_steps += step_tracks<Motion::photon, R, Traced>(work);
  sort_and_plan(work);
  do_jobs<R, Traced>(work);
}

template <Repertoire R, bool Traced>
Round round_for(Motion charged) {
  if (charged == Motion::mapped) return run_round<Motion::mapped, R, Traced>;
  return charged == Motion::curved ? run_round<Motion::curved, R, Traced>
                                   : run_round<Motion::straight, R, Traced>;
}

// Each is compiled in a file of its own.
Round plain_round(StepChoice choice);
Round traced_round(StepChoice choice);

}  // namespace tercet::transport::cpu
