// A counting sort of slots by their needs, in two kernels. A block takes a tile of slots at a time.
#pragma once

#include "core/device/cuda.cuh"
#include "core/trace/scope.hpp"
#include "transport/tracking/warp.cuh"

namespace tercet::transport {

inline constexpr unsigned sort_threads = 256;
inline constexpr uint32_t slots_per_sorter = 16;
inline constexpr uint32_t sort_tile = slots_per_sorter * sort_threads;
static_assert(need_count <= sort_threads);

/// Calls `visit(k, slot, need)` for each of this thread's slots of a tile that the sort lists.
template <class Visit>
__device__ __forceinline__ void for_own_slots(const std::array<Need, slots_per_sorter>& needs,
                                              uint32_t tile, Slice wanted, Visit visit) {
#pragma unroll
  for (uint32_t k = 0; k < slots_per_sorter; ++k) {
    if (needs[k] - wanted.first < wanted.count)
      visit(k, tile + k * sort_threads + threadIdx.x, needs[k]);
  }
}

__device__ __forceinline__ auto own_needs(const Need* needs, uint32_t tile, uint32_t slots) {
  std::array<Need, slots_per_sorter> own;
#pragma unroll
  for (uint32_t k = 0; k < slots_per_sorter; ++k) {
    const uint32_t slot = tile + k * sort_threads + threadIdx.x;
    own[k] = slot < slots ? needs[slot] : no_need;
  }
  return own;
}

template <bool ForSteps>
__global__ void __launch_bounds__(sort_threads)
    count_needs(const __grid_constant__ Workspace work) {
  constexpr Slice wanted = needs_to_sort(ForSteps);
  __shared__ uint32_t counts[sort_threads];
  const uint32_t slots = work.schedule->active_slots();
  if (blockIdx.x * sort_tile >= slots) return;
  counts[threadIdx.x] = 0;
  __syncthreads();
  for (uint32_t tile = blockIdx.x * sort_tile; tile < slots; tile += gridDim.x * sort_tile) {
    for_own_slots(own_needs(work.needs, tile, slots), tile, wanted,
                  [&](uint32_t, uint32_t, Need need) { atomicAdd(&counts[need], 1); });
  }
  __syncthreads();
  if (counts[threadIdx.x] > 0) atomicAdd(&work.census->counts[threadIdx.x], counts[threadIdx.x]);
}

/// The sum of `own` over the block's earlier threads.
__device__ __forceinline__ uint32_t sum_before(uint32_t own) {
  __shared__ uint32_t warp_totals[sort_threads / warp_size];
  const unsigned lane = threadIdx.x % warp_size;
  uint32_t sum = own;
  for (unsigned step = 1; step < warp_size; step *= 2) {
    const uint32_t earlier = __shfl_up_sync(all_lanes, sum, step);
    if (lane >= step) sum += earlier;
  }
  if (lane == warp_size - 1) warp_totals[threadIdx.x / warp_size] = sum;
  __syncthreads();
  for (unsigned warp = 0; warp < threadIdx.x / warp_size; ++warp) sum += warp_totals[warp];
  return sum - own;
}

/// Thread n looks after need n, and claims room in its part of the list once for each tile.
template <bool ForSteps>
__global__ void __launch_bounds__(sort_threads) list_slots(const __grid_constant__ Workspace work) {
  constexpr Slice wanted = needs_to_sort(ForSteps);
  __shared__ uint32_t counts[sort_threads];
  Census& census = *work.census;
  if (ForSteps && blockIdx.x == gridDim.x - 1 && threadIdx.x < particle_count)
    work.schedule->stepping[threadIdx.x] = count_stepping(census.counts.data(), threadIdx.x);
  const uint32_t slots = work.schedule->active_slots();
  if (blockIdx.x * sort_tile >= slots || (ForSteps && work.order == TrackOrder::none)) return;
  const uint32_t start =
      sum_before(threadIdx.x - wanted.first < wanted.count ? census.counts[threadIdx.x] : 0);
  for (uint32_t tile = blockIdx.x * sort_tile; tile < slots; tile += gridDim.x * sort_tile) {
    const auto needs = own_needs(work.needs, tile, slots);
    counts[threadIdx.x] = 0;
    __syncthreads();
    std::array<uint32_t, slots_per_sorter> ranks;
    for_own_slots(needs, tile, wanted,
                  [&](uint32_t k, uint32_t, Need need) { ranks[k] = atomicAdd(&counts[need], 1); });
    __syncthreads();
    if (counts[threadIdx.x] > 0)
      counts[threadIdx.x] = start + atomicAdd(&census.listed[threadIdx.x], counts[threadIdx.x]);
    __syncthreads();
    for_own_slots(needs, tile, wanted, [&](uint32_t k, uint32_t slot, Need need) {
      work.list[counts[need] + ranks[k]] = slot;
    });
    __syncthreads();
  }
}

template <bool ForSteps>
void sort_slots(const char* stage_name, const Workspace& work, unsigned blocks,
                const Stream& stream) {
  const trace::Stage stage(stage_name);
  {
    const trace::Kernel scope("count_needs");
    count_needs<ForSteps><<<blocks, sort_threads, 0, stream.get()>>>(work);
  }
  const trace::Kernel scope("list_slots");
  list_slots<ForSteps><<<blocks, sort_threads, 0, stream.get()>>>(work);
}

}  // namespace tercet::transport
