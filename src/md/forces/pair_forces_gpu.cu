#include <utility>

#include "core/device/gpu_executor.cuh"
#include "md/forces/pair_forces.hpp"

namespace tercet::md {
namespace {

template <class Real>
struct SharedCluster {
  struct alignas(16) Atom {
    Vec3<Real> place;
    Real charge;
  };
  Atom atoms[cluster_size];
  uint32_t types[cluster_size];
};

/// Sums each of a cluster's values over the warp, and leaves the k-th with lanes 4k to 4k + 3.
/// Halving the values at each of the first steps takes 9 shuffles in place of 40.
template <class Real>
__device__ __forceinline__ Real sum_and_spread(Real (&values)[cluster_size]) {
  const unsigned lane = threadIdx.x % warp_size;
#pragma unroll
  for (unsigned half = cluster_size / 2; half > 0; half /= 2) {
    const bool upper = (lane & 4 * half) != 0;
#pragma unroll
    for (unsigned k = 0; k < half; ++k) {
      const Real given = upper ? values[k] : values[k + half];
      values[k] =
          (upper ? values[k + half] : values[k]) + __shfl_xor_sync(all_lanes, given, 4 * half);
    }
  }
  values[0] += __shfl_xor_sync(all_lanes, values[0], 2);
  return values[0] + __shfl_xor_sync(all_lanes, values[0], 1);
}

/// Each lane takes a neighbour and meets the cluster's eight atoms, so the neighbour's force needs
/// no shuffle, and the cluster's forces stay in registers to the end.
template <class Kernel, bool Stress, bool Compact, class Real>
__device__ __forceinline__ void add_cluster(const PairWork<Real>& work, uint32_t cluster,
                                            const ClusterFrame<Real>& frame,
                                            const SharedCluster<Real>& own, uint32_t count) {
  const auto& [state, list, forms, sum, clusters, stress_only, layers] = work;
  const unsigned lane = threadIdx.x % warp_size;
  const uint32_t* neighbors = list.neighbors + list.first_entry(cluster);
  const uint8_t* masks = list.masks + list.first_entry(cluster);
  Real fx[cluster_size] = {};
  Real fy[cluster_size] = {};
  Real fz[cluster_size] = {};
  double energies[4] = {};  // and their virials
  PairSums<Real> sums{};
  uint32_t next = lane < count ? __ldcs(neighbors + lane) : 0;
  for (uint32_t entry = lane; entry < count; entry += warp_size) {
    const uint32_t slot = next;
    const Slot<Real> neighbor = list.slots[slot];
    const uint32_t mask = __ldcs(masks + entry);
    const auto* row = Kernel::coefficients(forms) + list.types[slot] * forms.types;
    if (entry + warp_size < count) next = __ldcs(neighbors + entry + warp_size);
    const Vec3<Real> other = frame.template place<Compact>(neighbor.from(frame.origin));
    Vec3<Real> reaction{};
#pragma unroll
    for (uint32_t k = 0; k < cluster_size; ++k) {
      const auto atom = own.atoms[k];
      const auto vdw = row[own.types[k]];
      const Vec3<Real> d = frame.template separation<Compact>(atom.place, other);
      const Real f =
          Kernel::force(forms, vdw, atom.charge * neighbor.charge, d, (mask >> k & 1U) != 0, sums);
      fx[k] = fused(f, d.x, fx[k]);
      fy[k] = fused(f, d.y, fy[k]);
      fz[k] = fused(f, d.z, fz[k]);
      reaction = fused(-f, d, reaction);
      if constexpr (Stress) sums.add_stress(f, d);
    }
    if (reaction.x != 0 || reaction.y != 0 || reaction.z != 0)
      sum.add_at_slot(state, slot, reaction);
    if constexpr (Kernel::measures) {
      const auto take = [](Real& part) { return std::exchange(part, Real{0}); };
      energies[0] += take(sums.vdw_energy);
      energies[1] += take(sums.vdw_virial);
      energies[2] += take(sums.coulomb_energy);
      energies[3] += take(sums.coulomb_virial);
    }
  }
  const Vec3<Real> force{sum_and_spread(fx), sum_and_spread(fy), sum_and_spread(fz)};
  if (lane % 4 == 0) sum.add_at_slot(state, list.member(cluster, lane / 4), force);
  if constexpr (Kernel::measures || Stress) {
    // The stress is summed alike in both, so that measuring leaves a barostat's path as it is.
    Real terms[cluster_size] = {sums.xx, sums.yy, sums.zz, sums.xy, sums.xz, sums.yz};
    const Real own_term = sum_and_spread(terms);
    const auto term = [&](unsigned k) -> double { return __shfl_sync(all_lanes, own_term, 4 * k); };
    const auto whole = [&](unsigned k) { return Stress ? 0 : warp_sum(energies[k]); };
    const PairSums<double> all{whole(0), whole(1), whole(2), whole(3), term(0),
                               term(1),  term(2),  term(3),  term(4),  term(5)};
    if (lane == 0) list.tallies[cluster] = tally_of(all);
  }
}

template <class Kernel, bool Stress, class Real>
constexpr int least_blocks = Kernel::measures    ? 2
                             : sizeof(Real) == 8 ? 3
                             : Stress            ? 4
                                                 : 5;

template <class Real>
__device__ __forceinline__ uint32_t entries_in_reach(const PairList<Real>& list,
                                                     const Layers& layers, uint32_t cluster) {
  const uint32_t all = list.counts[cluster];
  if (layers.ends == nullptr) return all;
  const unsigned layer = min(threadIdx.x % warp_size, Layers::count - 1);
  const uint32_t end = layers.ends[std::size_t{cluster} * Layers::count + layer];
  const unsigned reached = __ballot_sync(all_lanes, layers.reached[layer] != 0) | 1U;
  return min(all, __shfl_sync(all_lanes, end, warp_size - 1 - __clz(reached)));
}

/// A warp to a cluster. With `Stress`, a kernel that measures nothing else sums that.
template <class Kernel, bool Stress, class Real>
__global__ __launch_bounds__(kernels::block, least_blocks<Kernel, Stress, Real>) void pair_forces(
    Guard guard, const __grid_constant__ PairWork<Real> work) {
  if (guard.closed()) return;
  __shared__ SharedCluster<Real> shared[kernels::block / warp_size];
  const auto& [state, list, forms, sum, clusters, stress_only, layers] = work;
  const unsigned lane = threadIdx.x % warp_size;
  const uint32_t turn = blockIdx.x * (blockDim.x / warp_size) + threadIdx.x / warp_size;
  if (turn >= clusters.count) return;
  const uint32_t cluster = clusters.first + turn;
  const uint32_t count = entries_in_reach(list, layers, cluster);
  SharedCluster<Real>& own = shared[threadIdx.x / warp_size];
  const ClusterFrame<Real> frame(state.cell(), list.slots[cluster * cluster_size], state.cutoff);
  const uint32_t member = list.member(cluster, lane % cluster_size);
  const Slot<Real> slot = list.slots[member];
  const Vec3<Real> fractions = slot.from(frame.origin);
  const bool compact = __all_sync(all_lanes, frame.holds(fractions));
  if (lane < cluster_size) {
    own.atoms[lane] = {compact ? frame.template place<true>(fractions) : fractions, slot.charge};
    own.types[lane] = list.types[member];
  }
  __syncwarp();
  if (compact) {
    add_cluster<Kernel, Stress, true>(work, cluster, frame, own, count);
  } else {
    add_cluster<Kernel, Stress, false>(work, cluster, frame, own, count);
  }
}

}  // namespace

template <class Real>
void PairForces<GpuExecutor, Real>::operator()(GpuExecutor& executor, const PairWork<Real>& work,
                                               bool measure) {
  const trace::Kernel scope("pair_forces");
  const unsigned warps = threads_ / warp_size;
  const auto launch = [&](auto kernel) {
    executor.launch(kernel, (work.clusters.count + warps - 1) / warps, threads_, work);
  };
  const bool stress = sizeof(Real) == 4 && measure && work.stress_only;
  with_pair_kernel(work.forms, measure && !stress, [&]<class Kernel>(Kernel /*chosen*/) {
    if constexpr (sizeof(Real) == 4 && !Kernel::measures) {
      if (stress) return launch(pair_forces<Kernel, true, Real>);
    }
    launch(pair_forces<Kernel, false, Real>);
  });
}

template class PairForces<GpuExecutor, float>;
template class PairForces<GpuExecutor, double>;

}  // namespace tercet::md
