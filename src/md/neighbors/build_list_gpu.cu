#include "core/device/gpu_executor.cuh"
#include "md/neighbors/build_list.hpp"
#include "md/neighbors/search.hpp"

namespace tercet::md {
namespace {

constexpr unsigned warps = kernels::block / warp_size;

template <class Real>
struct alignas(16) Place {
  Vec3<Real> at;
  Real squared;
};

/// Entries of the outer layers wait here until the first is complete. Any that find no room join
/// that, which costs time and misses nothing.
struct Waiting {
  static constexpr uint32_t room = 320;
  uint32_t slots[room];
  uint8_t layers[room];
};

/// Fills a cluster's list. All lanes call it together.
class Filler {
 public:
  template <class Real>
  __device__ Filler(const PairList<Real>& list, Slice room, Waiting& waiting)
      : neighbors_(list.neighbors + std::size_t{room.first} * line_size),
        room_(room.count),
        waiting_(waiting) {}

  __device__ void add(bool wanted, uint32_t slot, uint32_t layer) {
    const bool waits = wanted && layer > 0 && waited_ + warp_size <= Waiting::room;
    const uint32_t place = next_place(waits, waited_);
    if (waits) {
      waiting_.slots[place] = slot;
      waiting_.layers[place] = static_cast<uint8_t>(layer);
    }
    append(wanted && !waits, slot);
  }

  /// Returns the number of entries, which may be more than there is room for.
  __device__ uint32_t finish(const Layers& layers, uint32_t cluster) {
    if (layers.ends == nullptr) return count_;
    __syncwarp();
    const unsigned lane = threadIdx.x % warp_size;
    for (uint32_t layer = 0; layer < Layers::count; ++layer) {
      for (uint32_t k = lane; layer > 0 && k - lane < waited_; k += warp_size)
        append(k < waited_ && waiting_.layers[k] == layer, waiting_.slots[k]);
      if (lane == 0) layers.ends[std::size_t{cluster} * Layers::count + layer] = count_;
    }
    __syncwarp();
    return count_;
  }

 private:
  __device__ static uint32_t next_place(bool wanted, uint32_t& count) {
    const unsigned all = __ballot_sync(all_lanes, wanted);
    const uint32_t place = count + __popc(all & ((1U << threadIdx.x % warp_size) - 1));
    count += __popc(all);
    return place;
  }

  __device__ void append(bool wanted, uint32_t slot) {
    const uint32_t entry = next_place(wanted, count_);
    if (wanted && entry < room_) neighbors_[entry] = slot;
  }

  uint32_t* neighbors_;
  uint32_t room_;
  Waiting& waiting_;
  uint32_t count_ = 0, waited_ = 0;
};

/// A cluster's atom a is kept as -2 a and a^2, so that a squared distance takes three operations.
/// The squares are a little low, to cover the rounding of their difference.
template <class Real>
__device__ Real low_square(Vec3<Real> a) {
  return dot(a, a) * (1 - 16 * std::numeric_limits<Real>::epsilon());
}

/// No more than the squared distance to the nearest of a compact cluster's atoms.
template <class Real>
__device__ Real least_squared(const Place<Real>* places, Vec3<Real> b) {
  Real least = 0;
#pragma unroll
  for (uint32_t k = 0; k < cluster_size; ++k) {
    const auto [at, squared] = places[k];
    const Real part = fused(at.x, b.x, fused(at.y, b.y, fused(at.z, b.z, squared)));
    least = k == 0 ? part : fmin(least, part);
  }
  return least + low_square(b);
}

/// Each lane looks up one run of slots. The runs are short, so the warp then walks them end to
/// end as one sequence, and no lane idles.
template <bool Compact, class Real>
__device__ uint32_t find_neighbors(const PairList<Real>& list, uint32_t cluster,
                                   const ClusterFrame<Real>& frame,
                                   const SearchRegion<Real>& region, const Place<Real>* places,
                                   const Layers& layers, Filler filler) {
  const unsigned lane = threadIdx.x % warp_size;
  const auto squared = static_cast<Real>(square(list.radius));
  const uint32_t owned = list.slots_owned(cluster);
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
      uint32_t layer = 0;
      if (candidate < total && list.slots_ahead(cluster, slot) < owned) {
        const Slot<Real> neighbor = list.slots[slot];
        const Vec3<Real> other = frame.template place<Compact>(neighbor.from(frame.origin));
        if constexpr (Compact) {
          const Real least = least_squared(places, other);
          near = least < squared;
          layer = layers.holding(sqrt(fmax(static_cast<float>(least), 0.F)));
        } else {
          for (uint32_t k = 0; k < cluster_size; ++k)
            near |= frame.template near<false>(places[k].at, other, squared);
        }
      }
      filler.add(near, slot, layer);
    }
  }
  return filler.finish(layers, cluster);
}

/// A warp to a cluster.
template <class Real>
__global__ __launch_bounds__(kernels::block) void list_clusters(
    Guard guard, const __grid_constant__ State state, const __grid_constant__ PairList<Real> list,
    const Layers layers) {
  if (guard.closed()) return;
  if (layers.reached != nullptr && blockIdx.x == 0 && threadIdx.x < Layers::count)
    layers.reached[threadIdx.x] = 0;
  __shared__ Waiting waiting[warps];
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
      const Vec3<Real> at = frame.template place<true>(own);
      all_places[warp][lane] = {compact ? Real(-2) * at : own, low_square(at)};
      if (list.filters) all_members[warp][lane] = member_of(state, list, cluster, lane);
    }
    __syncwarp();

    const SearchRegion<Real> region(list, frame, low, high);
    Slice room = list.usual_room(cluster);
    uint32_t count = 0;
    for (bool again = false;; again = true) {
      const Filler filler(list, room, waiting[warp]);
      const Place<Real>* places = all_places[warp];
      count = compact ? find_neighbors<true>(list, cluster, frame, region, places, layers, filler)
                      : find_neighbors<false>(list, cluster, frame, region, places, layers, filler);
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
void build_list(GpuExecutor& executor, const State& state, const PairList<Real>& list,
                const Layers& layers) {
  const trace::Kernel scope("list_cluster");
  executor.launch(list_clusters<Real>, executor.blocks_for(std::size_t{list.clusters} * warp_size),
                  kernels::block, state, list, layers);
}

template void build_list(GpuExecutor&, const State&, const PairList<float>&, const Layers&);
template void build_list(GpuExecutor&, const State&, const PairList<double>&, const Layers&);

}  // namespace tercet::md
