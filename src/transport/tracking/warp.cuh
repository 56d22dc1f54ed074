// How the lanes of a warp share out tracks, and store them together.
#pragma once

#include "core/device/warp.cuh"
#include "transport/tracking/schedule.hpp"

namespace tercet::transport {

/// Hands the turns of a queue to the lanes of one warp, claiming them in runs to spare atomics.
class WarpFeeder {
 public:
  __device__ WarpFeeder(Slice queue, uint32_t* handed_out)
      : queue_(queue), handed_out_(handed_out) {
    const uint32_t warps = gridDim.x * blockDim.x / warp_size;
    // The last few tracks take branches all their own, so they are spread over half the warps.
    width_ = lesser(2 * queue.count / warps + 1, warp_size);
    run_ = clamped(queue.count / (8 * warps) / warp_size, 1U, 4U) * width_;
  }

  [[nodiscard]] __device__ bool needs_block() const {
    return blockIdx.x * (blockDim.x / warp_size) * width_ < queue_.count;
  }

  /// All lanes call this together. Those that are `hungry` get a turn, or else `no_slot`.
  __device__ uint32_t next(bool hungry) {
    const unsigned lane = threadIdx.x % warp_size;
    hungry = hungry && lane < width_;
    const unsigned asking = __ballot_sync(all_lanes, hungry);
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
        start = __shfl_sync(all_lanes, start, 0);
      }
      if (rank >= left) mine = start + rank - left;
      next_ = lesser(start + wanted - left, queue_.count);
      end_ = lesser(start + run_, queue_.count);
    }
    return hungry && mine < queue_.count ? queue_.first + mine : no_slot;
  }

  [[nodiscard]] __device__ bool exhausted() const { return next_ >= queue_.count; }

 private:
  Slice queue_;
  uint32_t* handed_out_;
  uint32_t width_;  ///< the lanes in use
  uint32_t run_;
  uint32_t next_ = 0, end_ = 0;
};

/// All lanes call this together, each with its `own` entry of an array in shared memory and its
/// slot, or `no_slot`. Lanes that stored their own tracks would each write six half sectors.
__device__ __forceinline__ void store_together(const Track* own, Track* tracks, uint32_t slot) {
  constexpr unsigned pieces = sizeof(Track) / sizeof(uint4);
  const unsigned lane = threadIdx.x % warp_size;
  const auto* staged = reinterpret_cast<const uint4*>(own - lane);
  __syncwarp();
#pragma unroll
  for (unsigned pass = 0; pass < pieces; ++pass) {
    const unsigned piece = pass * warp_size + lane;
    const uint32_t to = __shfl_sync(all_lanes, slot, piece / pieces);
    if (to != no_slot) reinterpret_cast<uint4*>(tracks + to)[piece % pieces] = staged[piece];
  }
  __syncwarp();
}

/// All lanes call this together.
__device__ __forceinline__ void add_over_warp(int64_t& sum, uint32_t own) {
  const uint32_t all = warp_sum(own);
  if (threadIdx.x % warp_size == 0 && all > 0) tally_add(sum, all);
}

}  // namespace tercet::transport
