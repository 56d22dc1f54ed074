// The stages of schedule.hpp as kernels. Their grids are fixed and their work is read from the
// device, so one graph serves every round.
#include <algorithm>

#include "core/device/cuda.cuh"
#include "transport/tracking/backends.hpp"
#include "transport/tracking/pipeline.hpp"
#include "transport/tracking/step.hpp"

namespace tercet::transport {
namespace {

constexpr unsigned warp_size = 32;
constexpr unsigned whole_warp = ~0U;
constexpr int block_size = 128;
// Blocks per multiprocessor. With more, the registers spill, which costs more than occupancy gains.
constexpr int charged_blocks = 3;
constexpr int photon_blocks = 4;
constexpr int interact_blocks = 4;
constexpr int sort_block_size = 256;
constexpr int rounds_per_graph = 8;
/// Events whose tallies are on the GPU at once.
constexpr std::size_t event_window = 1U << 22U;

/// Hands the tracks of a queue to the lanes of one warp, claiming them in runs to spare atomics.
class WarpFeeder {
 public:
  __device__ WarpFeeder(Slice queue, uint32_t* handed_out)
      : queue_(queue), handed_out_(handed_out) {
    const uint32_t warps = gridDim.x * block_size / warp_size;
    run_ = clamped(queue.count / (8 * warps) / warp_size, 1U, 4U) * warp_size;
  }

  static constexpr uint32_t nothing = ~0U;

  /// All lanes call this together. Those that are `hungry` get a slot, while any are left.
  __device__ uint32_t next(bool hungry) {
    const unsigned lane = threadIdx.x % warp_size;
    const unsigned asking = __ballot_sync(whole_warp, hungry);
    const uint32_t wanted = __popc(asking);
    const uint32_t rank = __popc(asking & ((1U << lane) - 1));
    uint32_t mine = next_ + rank;
    if (next_ + wanted <= end_) {
      next_ += wanted;
    } else {
      const uint32_t left = end_ - next_;
      uint32_t start = end_;
      if (end_ < queue_.count) {
        if (lane == 0) start = atomicAdd(handed_out_, run_);
        start = __shfl_sync(whole_warp, start, 0);
      }
      if (rank >= left) mine = start + rank - left;
      next_ = lesser(start + wanted - left, queue_.count);
      end_ = lesser(start + run_, queue_.count);
    }
    return hungry && mine < queue_.count ? queue_.first + mine : nothing;
  }

 private:
  Slice queue_;
  uint32_t* handed_out_;
  uint32_t run_;
  uint32_t next_ = 0, end_ = 0;
};

/// A lane keeps its track in registers from step to step, and takes another as soon as it is done.
template <Motion Kind>
__global__ void __launch_bounds__(block_size,
                                  Kind == Motion::photon ? photon_blocks : charged_blocks)
    step_kernel(const __grid_constant__ Workspace work) {
  Schedule& schedule = *work.schedule;
  const Slice queue = schedule.to_step(Kind == Motion::photon);
  if (blockIdx.x * block_size >= queue.count) return;
  WarpFeeder feeder(queue, &schedule.handed_out[Kind == Motion::photon ? 1 : 0]);
  Track* tracks = work.buffer(schedule.side);
  Track track{};
  uint32_t slot = WarpFeeder::nothing;
  uint32_t steps = 0;
  uint32_t visit_end = 0;
  for (;;) {
    if (const uint32_t fresh = feeder.next(slot == WarpFeeder::nothing);
        fresh != WarpFeeder::nothing) {
      slot = fresh;
      track = tracks[slot];
      visit_end = steps + work.steps_per_visit;
    }
    if (__all_sync(whole_warp, slot == WarpFeeder::nothing)) break;
    if (slot == WarpFeeder::nothing) continue;
    Action action = step<Kind>(work.world, track);
    ++steps;
    if (action == Action::step) {
      if (steps != visit_end) continue;
      action = resume_action(track.particle);
    }
    work.actions[slot] = action;
    if (action != Action::end) tracks[slot] = track;
    slot = WarpFeeder::nothing;
  }
  for (unsigned offset = warp_size / 2; offset > 0; offset /= 2) {
    steps += __shfl_down_sync(whole_warp, steps, offset);
  }
  if (threadIdx.x % warp_size == 0) {
    tally_add(Kind == Motion::photon ? schedule.photon_steps : schedule.charged_steps, steps);
  }
}

/// Each block counts a tile of tracks by action, and then claims room in each list just once.
__global__ void __launch_bounds__(sort_block_size)
    sort_kernel(const __grid_constant__ Workspace work) {
  constexpr uint32_t per_thread = 8;
  constexpr uint32_t tile_size = per_thread * sort_block_size;
  __shared__ uint32_t counts[list_count];
  Schedule& schedule = *work.schedule;
  const uint32_t tracks = schedule.paused() ? 0 : schedule.tracks();
  for (uint32_t tile = blockIdx.x * tile_size; tile < tracks; tile += gridDim.x * tile_size) {
    if (threadIdx.x < list_count) counts[threadIdx.x] = 0;
    __syncthreads();
    std::array<uint32_t, per_thread> lists;
    std::array<uint32_t, per_thread> ranks;
    for (uint32_t i = 0; i < per_thread; ++i) {
      const uint32_t slot = tile + i * sort_block_size + threadIdx.x;
      lists[i] = static_cast<uint32_t>(slot < tracks ? work.actions[slot] : Action::end);
      ranks[i] = lists[i] < list_count ? atomicAdd(&counts[lists[i]], 1) : 0;
    }
    __syncthreads();
    if (threadIdx.x < list_count && counts[threadIdx.x] > 0) {
      counts[threadIdx.x] = atomicAdd(&schedule.listed[threadIdx.x], counts[threadIdx.x]);
    }
    __syncthreads();
    for (uint32_t i = 0; i < per_thread; ++i) {
      if (lists[i] >= list_count) continue;
      work.list(lists[i])[counts[lists[i]] + ranks[i]] = tile + i * sort_block_size + threadIdx.x;
    }
    __syncthreads();
  }
}

__global__ void plan_kernel(Schedule* schedule, Particle primary) { plan(*schedule, primary); }

__global__ void __launch_bounds__(block_size, interact_blocks)
    interact_kernel(const __grid_constant__ Workspace work) {
  const uint32_t jobs = work.schedule->job_end[job_kinds - 1];
  for (uint32_t job = blockIdx.x * block_size + threadIdx.x; job < jobs;
       job += gridDim.x * block_size) {
    do_job(work, job);
  }
}

}  // namespace

Tallies run_on_gpu(const Model& model, const Settings& settings, const Gpu& gpu,
                   std::span<EventTally> events, const Progress& progress) {
  const Stream main;
  const Stream side;
  GpuMemory memory(main);
  const std::size_t window = std::min(events.size(), event_window);
  Pipeline pipeline(memory, model, settings, static_cast<uint32_t>(window));
  const Workspace& work = pipeline.workspace();

  const auto grid = [&](auto kernel, int threads) {
    return resident_blocks(kernel, threads, gpu.multiprocessors);
  };
  const auto charged_kernel =
      work.world.field.tesla != 0 ? step_kernel<Motion::curved> : step_kernel<Motion::straight>;
  const unsigned charged_grid = grid(charged_kernel, block_size);
  const unsigned photon_grid = grid(step_kernel<Motion::photon>, block_size);
  const unsigned sort_grid = grid(sort_kernel, sort_block_size);
  const unsigned interact_grid = grid(interact_kernel, block_size);
  const Graph rounds(main, [&] {
    for (int round = 0; round < rounds_per_graph; ++round) {
      side.wait_for(main);
      charged_kernel<<<charged_grid, block_size, 0, main.get()>>>(work);
      step_kernel<Motion::photon><<<photon_grid, block_size, 0, side.get()>>>(work);
      main.wait_for(side);
      sort_kernel<<<sort_grid, sort_block_size, 0, main.get()>>>(work);
      plan_kernel<<<1, 1, 0, main.get()>>>(work.schedule, settings.gun.particle);
      interact_kernel<<<interact_grid, block_size, 0, main.get()>>>(work);
    }
  });

  uint64_t started = 0;
  for (std::size_t first = 0; first < events.size(); first += window) {
    pipeline.run(
        static_cast<uint32_t>(first),
        events.subspan(first, std::min(window, events.size() - first)), [&] { rounds.replay(); },
        [&](uint32_t more) { progress(started += more); });
  }
  Tallies tallies;
  pipeline.add_to(tallies);
  return tallies;
}

}  // namespace tercet::transport
