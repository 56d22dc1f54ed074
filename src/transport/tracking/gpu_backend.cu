// The stages of schedule.hpp as kernels. Their grids are fixed and their work is read from the
// device, so one graph serves every round.
#include <algorithm>
#include <optional>

#include "core/device/cuda.cuh"
#include "core/trace/scope.hpp"
#include "transport/tracking/backends.hpp"
#include "transport/tracking/pipeline.hpp"
#include "transport/tracking/sort_slots.cuh"

namespace tercet::transport {
namespace {

constexpr uint32_t rounds_per_look = 8;
/// Events whose tallies are on the GPU at once.
constexpr std::size_t event_window = 1U << 22U;

/// Of the largest blocks, on a multiprocessor. With more, spilled registers cost more than
/// occupancy gains.
constexpr int step_blocks(Motion kind, Repertoire repertoire) {
  if (repertoire == Repertoire::any) return kind == Motion::photon ? 3 : 2;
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
      visit_end = steps + work.steps_per_visit;
    }
    uint32_t leaving = no_slot;
    if (slot != no_slot) {
      Action action = step<Kind, R>(work.world, track);
      if (++steps == visit_end && action == Action::step) action = resume_action(track.particle);
      if (action != Action::step) {
        work.needs[slot] = static_cast<Need>(action);
        if (action != Action::end) {
          staged[threadIdx.x] = track;
          leaving = slot;
        }
        slot = no_slot;
      }
    }
    if (__any_sync(all_lanes, leaving != no_slot))
      store_together(staged + threadIdx.x, tracks, leaving);
  } while (!feeder.exhausted() || __any_sync(all_lanes, slot != no_slot));
  add_over_warp(photons ? schedule.photon_steps : schedule.charged_steps, steps);
}

__global__ void plan_kernel(const __grid_constant__ Workspace work) {
  __shared__ uint32_t counts[need_count];
  counts[threadIdx.x] = work.census->counts[threadIdx.x];
  work.census->counts[threadIdx.x] = work.census->listed[threadIdx.x] = 0;
  __syncthreads();
  if (threadIdx.x == 0) plan(*work.schedule, counts, work.order, work.world.source.particle);
}

void launch_plan(const Workspace& work, const Stream& stream) {
  const trace::Stage stage(stages::sort);
  const trace::Kernel scope("plan");
  plan_kernel<<<1, need_count, 0, stream.get()>>>(work);
}

/// Products wait in shared memory, which leaves the registers to one of them at a time.
template <Repertoire R>
__global__ void __launch_bounds__(max_block_threads, R == Repertoire::any ? 3 : 5)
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
        job < job_count ? do_job<R>(work, jobs, job, product, product + blockDim.x) : Delivery{};
#pragma unroll 1
    for (uint32_t k = 0; k < 2; ++k, product += blockDim.x) {
      uint32_t slot = k == 0 ? delivery.first : delivery.second;
      if (__all_sync(all_lanes, slot == no_slot)) break;
      if (slot != no_slot) {
        Track track = *product;
        const Need need = work.needs[slot] = deliver<R>(work, track, delivery.newborn, counts);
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

/// A kernel with a grid that stays resident, and room in shared memory for its threads' tracks.
class TrackKernel {
 public:
  TrackKernel(const char* name, void (*kernel)(Workspace), unsigned tracks_per_thread,
              const Settings& settings, const Gpu& gpu)
      : name_(name),
        kernel_(kernel),
        threads_(settings.block_threads),
        shared_(tracks_per_thread * threads_ * sizeof(Track)),
        blocks_(std::max(1U, resident_blocks(kernel, threads_, shared_, gpu.multiprocessors) *
                                 settings.occupancy / 100)) {}

  void launch(const char* stage_name, const Workspace& work, const Stream& stream) const {
    const trace::Stage stage(stage_name);
    const trace::Kernel scope(name_);
    kernel_<<<blocks_, threads_, shared_, stream.get()>>>(work);
  }

 private:
  const char* name_;
  void (*kernel_)(Workspace);
  unsigned threads_;
  std::size_t shared_;
  unsigned blocks_;
};

template <Repertoire R>
std::array<TrackKernel, 3> kernels_for(bool curved, const Settings& settings, const Gpu& gpu) {
  const auto charged = curved ? step_kernel<Motion::curved, R> : step_kernel<Motion::straight, R>;
  return {{{"step_charged", charged, 1, settings, gpu},
           {"step_photon", step_kernel<Motion::photon, R>, 1, settings, gpu},
           {"interact", interact_kernel<R>, 2, settings, gpu}}};
}

}  // namespace

Tallies run_on_gpu(const Model& model, const Settings& settings, const Gpu& gpu,
                   std::span<EventTally> events, const Progress& progress) {
  const Stream main;
  const Stream side;
  GpuMemory memory(main, settings.measures.stream_ordered_memory);
  const std::size_t window = std::min(events.size(), event_window);
  Pipeline pipeline(memory, model, settings, static_cast<uint32_t>(window));
  const Workspace& work = pipeline.workspace();

  const auto kernels = with_repertoire(repertoire_for(model, settings), [&](auto chosen) {
    return kernels_for<decltype(chosen)::value>(work.world.field.tesla != 0, settings, gpu);
  });
  const unsigned sorters = resident_blocks(list_slots<true>, sort_threads, 0, gpu.multiprocessors);
  // With no order both step kernels read every slot's need, so they take turns.
  const Stream& beside = work.order == TrackOrder::none ? main : side;
  const auto launch_rounds = [&] {
    const auto& [charged, photons, interact] = kernels;
    for (uint32_t round = 0; round < rounds_per_look; ++round) {
      sort_slots<true>(stages::order, work, sorters, main);
      beside.wait_for(main);
      charged.launch(stages::step_charged, work, main);
      photons.launch(stages::step_photons, work, beside);
      main.wait_for(beside);
      sort_slots<false>(stages::sort, work, sorters, main);
      launch_plan(work, main);
      interact.launch(stages::interact, work, main);
    }
  };
  std::optional<Graph> graph;
  if (settings.measures.graphs) graph.emplace(main, launch_rounds);

  uint64_t started = 0;
  for (std::size_t first = 0; first < events.size(); first += window) {
    pipeline.run(
        static_cast<uint32_t>(first),
        events.subspan(first, std::min(window, events.size() - first)), rounds_per_look,
        [&] { graph ? graph->replay() : launch_rounds(); },
        [&](uint32_t more) { progress(started += more); });
  }
  Tallies tallies;
  pipeline.add_to(tallies);
  return tallies;
}

}  // namespace tercet::transport
