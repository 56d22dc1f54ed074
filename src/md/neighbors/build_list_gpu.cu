#include "core/device/gpu_executor.cuh"
#include "md/neighbors/build_list.hpp"
#include "md/neighbors/search.hpp"

namespace tercet::md {
namespace {

constexpr unsigned warps = kernels::block / warp_size;

template <class Real>
struct alignas(16) Place {
  Vec3<Real> at;
};

/// Each lane looks up one run of slots. The runs are short, so the warp then walks them end to
/// end as one sequence, and no lane idles.
template <bool Compact, class Real>
__device__ uint32_t find_neighbors(const PairList<Real>& list, uint32_t cluster,
                                   const ClusterFrame<Real>& frame,
                                   const SearchRegion<Real>& region, const Place<Real>* places,
                                   Slice room) {
  const unsigned lane = threadIdx.x % warp_size;
  const auto squared = static_cast<Real>(square(list.radius));
  const uint32_t owned = list.slots_owned(cluster);
  uint32_t* neighbors = list.neighbors + std::size_t{room.first} * line_size;
  uint32_t count = 0;
  for (uint32_t first_run = 0; first_run < region.runs(); first_run += warp_size) {
    const Slice run =
        first_run + lane < region.runs() ? region.run(list, cluster, first_run + lane) : Slice{};
    uint32_t end = run.count;
    for (unsigned step = 1; step < warp_size; step *= 2) {
      const uint32_t before = __shfl_up_sync(all_lanes, end, step);
      if (lane >= step) end += before;
    }
    const uint32_t total = __shfl_sync(all_lanes, end, warp_size - 1);
    const uint32_t to_slot = run.first + run.count - end;
    for (uint32_t candidate = lane; candidate - lane < total; candidate += warp_size) {
      unsigned holder = 0;
      for (unsigned step = warp_size / 2; step > 0; step /= 2) {
        if (__shfl_sync(all_lanes, end, holder + step - 1) <= candidate) holder += step;
      }
      const uint32_t slot = candidate + __shfl_sync(all_lanes, to_slot, holder);
      bool near = false;
      if (candidate < total && list.slots_ahead(cluster, slot) < owned) {
        const Slot<Real> neighbor = list.slots[slot];
        const Vec3<Real> other = frame.template place<Compact>(neighbor.from(frame.origin));
#pragma unroll
        for (uint32_t k = 0; k < cluster_size; ++k)
          near |= frame.template near<Compact>(places[k].at, other, squared);
      }
      const unsigned kept = __ballot_sync(all_lanes, near);
      const uint32_t entry = count + __popc(kept & ((1U << lane) - 1));
      if (near && entry < room.count) neighbors[entry] = slot;
      count += __popc(kept);
    }
  }
  return count;
}

/// A warp to a cluster.
template <class Real>
__global__ __launch_bounds__(kernels::block) void list_clusters(
    Guard guard, const __grid_constant__ State state, const __grid_constant__ PairList<Real> list) {
  if (guard.closed()) return;
  __shared__ Place<Real> all_places[warps][cluster_size];
  __shared__ Member all_members[warps][cluster_size];
  const unsigned lane = threadIdx.x % warp_size;
  const unsigned warp = threadIdx.x / warp_size;
  for (uint32_t cluster = blockIdx.x * warps + warp; cluster < list.clusters;
       cluster += gridDim.x * warps) {
    const ClusterFrame<Real> frame(state.cell(), list.slots[cluster * cluster_size], list.radius);
    const Vec3<Real> own = list.slots[list.member(cluster, lane % cluster_size)].from(frame.origin);
    Vec3<Real> low = own;
    Vec3<Real> high = low;
    const bool compact = __all_sync(all_lanes, frame.holds(low));
    for (unsigned step = 1; step < cluster_size; step *= 2) {
      const auto across = [&](Real x) { return __shfl_xor_sync(all_lanes, x, step); };
      low = {lesser(low.x, across(low.x)), lesser(low.y, across(low.y)),
             lesser(low.z, across(low.z))};
      high = {greater(high.x, across(high.x)), greater(high.y, across(high.y)),
              greater(high.z, across(high.z))};
    }
    __syncwarp();
    if (lane < cluster_size) {
      all_places[warp][lane].at = compact ? frame.template place<true>(own) : own;
      if (list.filters) all_members[warp][lane] = member_of(state, list, cluster, lane);
    }
    __syncwarp();

    const SearchRegion<Real> region(list, frame, low, high);
    Slice room = list.usual_room(cluster);
    uint32_t count = 0;
    for (bool again = false;; again = true) {
      count = compact ? find_neighbors<true>(list, cluster, frame, region, all_places[warp], room)
                      : find_neighbors<false>(list, cluster, frame, region, all_places[warp], room);
      if (again || count <= room.count) break;
      if (lane == 0) room = list.spare_room(count);
      room = {__shfl_sync(all_lanes, room.first, 0), __shfl_sync(all_lanes, room.count, 0)};
    }
    if (lane == 0) list.finish(state, cluster, room, count);
    __syncwarp();
    const std::size_t first = std::size_t{room.first} * line_size;
    for (uint32_t k = lane; k < lesser(count, room.count); k += warp_size) {
      list.masks[first + k] =
          mask_of(state, list, cluster, all_members[warp], list.neighbors[first + k]);
    }
  }
}

}  // namespace

template <class Real>
void build_list(GpuExecutor& executor, const State& state, const PairList<Real>& list) {
  const trace::Kernel scope("list_cluster");
  executor.launch(list_clusters<Real>, executor.blocks_for(std::size_t{list.clusters} * warp_size),
                  kernels::block, state, list);
}

template void build_list(GpuExecutor&, const State&, const PairList<float>&);
template void build_list(GpuExecutor&, const State&, const PairList<double>&);

}  // namespace tercet::md
