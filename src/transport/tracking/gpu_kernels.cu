// The kernels that step and interact. This file is compiled once for each TERCET_REPERTOIRE and
// TERCET_TRACED in use, since all of them together would take the compiler many minutes.
#include "transport/tracking/gpu_kernels.cuh"
#include "transport/tracking/warp.cuh"

namespace tercet::transport {
namespace {

constexpr Repertoire compiled = Repertoire::TERCET_REPERTOIRE;
constexpr bool traced = TERCET_TRACED;

/// Of the largest blocks, on a multiprocessor. With more, spilled registers cost more than
/// occupancy gains.
constexpr int step_blocks(Motion kind, Repertoire repertoire) {
  if (repertoire >= Repertoire::classic) return kind == Motion::photon ? 3 : 2;
  if (repertoire == Repertoire::simple) return kind == Motion::photon ? 4 : 3;
  return kind == Motion::curved ? 4 : 5;
}

extern __shared__ Track staged[];

/// A lane keeps its track in registers from step to step, and takes another as soon as it is done.
template <Motion Kind, Repertoire R>
__global__ void __launch_bounds__(max_block_threads, step_blocks(Kind, R))
    step_kernel(const __grid_constant__ Workspace work) {
  constexpr bool photons = Kind == Motion::photon;
  Schedule& schedule = *work.schedule;
  const Slice turns = schedule.to_step(work.order, photons);
  WarpFeeder feeder(turns, &schedule.handed_out[photons ? 1 : 0]);
  if (!feeder.needs_block()) return;
  Track* tracks = work.buffer(schedule.jobs.side);
  Track track{};
  Trail trail{};
  uint32_t slot = no_slot;
  uint32_t steps = 0;
  uint32_t visit_end = 0;
  do {
    if (const uint32_t turn = feeder.next(slot == no_slot); turn != no_slot) {
      if (work.order != TrackOrder::none) {
        slot = work.list[turn];
      } else if (needs_step(work.needs[turn], photons)) {
        slot = turn;
      }
      if (slot != no_slot) track = tracks[slot];
      if (traced && slot != no_slot) trail = work.trail(schedule.jobs.side, slot);
      visit_end = steps + work.steps_per_visit;
    }
    uint32_t leaving = no_slot;
    if (slot != no_slot) {
      Action action = work.take_step<Kind, R, traced>(track, trail);
      if (++steps == visit_end && action == Action::step) action = resume_action(track.particle);
      if (action != Action::step) {
        work.needs[slot] = static_cast<Need>(action);
        if (action != Action::end) {
          staged[threadIdx.x] = track;
          leaving = slot;
          if (traced) work.trail(schedule.jobs.side, slot) = trail;
        }
        slot = no_slot;
      }
    }
    if (__any_sync(all_lanes, leaving != no_slot))
      store_together(staged + threadIdx.x, tracks, leaving);
  } while (!feeder.exhausted() || __any_sync(all_lanes, slot != no_slot));
  add_over_warp(photons ? schedule.photon_steps : schedule.charged_steps, steps);
}

/// Products wait in shared memory, which leaves the registers to one of them at a time.
template <Repertoire R>
__global__ void __launch_bounds__(max_block_threads, R >= Repertoire::classic || traced ? 3 : 5)
    interact_kernel(const __grid_constant__ Workspace work) {
  __shared__ JobPlan jobs;
  Schedule& schedule = *work.schedule;
  const uint32_t job_count = schedule.jobs.end[job_kinds - 1];
  if (blockIdx.x * blockDim.x >= job_count) return;
  if (threadIdx.x == 0) jobs = schedule.jobs;
  __syncthreads();
  StepCounts counts;
  uint32_t made = 0;
  for (uint32_t job = blockIdx.x * blockDim.x + threadIdx.x;
       job - threadIdx.x % warp_size < job_count; job += gridDim.x * blockDim.x) {
    Track* product = staged + threadIdx.x;
    const Delivery delivery =
        job < job_count ? do_job<R, traced>(work, jobs, job, product, product + blockDim.x)
                        : Delivery{};
#pragma unroll 1
    for (uint32_t k = 0; k < 2; ++k, product += blockDim.x) {
      uint32_t slot = k == 0 ? delivery.first : delivery.second;
      if (__all_sync(all_lanes, slot == no_slot)) break;
      if (slot != no_slot) {
        Track track = *product;
        const Need need = work.needs[slot] =
            deliver<R>(work, track, !traced && delivery.newborn, counts);
        *product = track;
        if (need == no_need) slot = no_slot;
      }
      made += slot != no_slot ? 1 : 0;
      store_together(product, work.buffer(jobs.side), slot);
    }
  }
  add_over_warp(schedule.charged_steps, counts.charged);
  add_over_warp(schedule.photon_steps, counts.photon);
  add_over_warp(schedule.tracks_made, made);
}

template <Repertoire Own>
TrackKernel mapped_kernel() {
  TrackKernel kernel = nullptr;
  if constexpr (Own >= Repertoire::classic) kernel = step_kernel<Motion::mapped, Own>;
  return kernel;
}

}  // namespace

template <>
TrackKernels track_kernels<compiled, traced>() {
  return {{step_kernel<Motion::photon, compiled>, step_kernel<Motion::straight, compiled>,
           step_kernel<Motion::curved, compiled>, mapped_kernel<compiled>()},
          interact_kernel<compiled>};
}

}  // namespace tercet::transport
