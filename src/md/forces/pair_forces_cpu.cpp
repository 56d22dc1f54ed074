#include <span>

#include "core/device/cpu_executor.hpp"
#include "md/forces/pair_forces.hpp"
#include "md/lanes.hpp"

namespace tercet::md {
namespace {

/// Adds the forces of clusters to a buffer. As on the GPU, each lane takes a neighbour and meets
/// the cluster's eight atoms, so nothing is summed across lanes until the end.
template <class Kernel, class Real>
class ClusterForces {
  using V = Lanes<Real>;
  using Vdw = Kernel::template Vdw<V>;

  /// Neighbours, side by side. `vector` is first their position and then the force on them.
  struct Batch {
    Vec3<V> vector;
    V charge;
    std::array<Bits<Real>, V::count> masks;
  };

 public:
  ClusterForces(const PairWork<Real>& work, Vec3<Real>* forces)
      : work_(work), list_(work.list), forces_(forces) {}

  void add(uint32_t cluster) {
    const Cluster<Real> own(work_.state, list_, cluster, work_.state.cutoff);
    const std::span neighbors(list_.neighbors + list_.first_entry(cluster), list_.counts[cluster]);
    pack_neighbors(own, neighbors, list_.masks + list_.first_entry(cluster));
    pack_coefficients(own, neighbors);
    own.compact ? meet<true>(cluster, own) : meet<false>(cluster, own);
    for (std::size_t entry = 0; entry < neighbors.size(); ++entry) {
      const Vec3<V>& force = batches_[entry / V::count].vector;
      const std::size_t lane = entry % V::count;
      forces_[neighbors[entry]] =
          forces_[neighbors[entry]] - Vec3<Real>{force.x[lane], force.y[lane], force.z[lane]};
    }
  }

 private:
  void pack_neighbors(const Cluster<Real>& own, std::span<const uint32_t> neighbors,
                      const uint8_t* masks) {
    used_ = (neighbors.size() + V::count - 1) / V::count;
    if (batches_.size() <= used_) {
      batches_.resize(used_ + 1);
      vdw_.resize(cluster_size * batches_.size());
    }
    if (used_ > 0) batches_[used_ - 1] = {};
    for (std::size_t entry = 0; entry < neighbors.size(); ++entry) {
      const Slot<Real> slot = list_.slots[neighbors[entry]];
      const Vec3<Real> fractions = slot.from(own.frame.origin);
      Batch& batch = batches_[entry / V::count];
      const std::size_t lane = entry % V::count;
      batch.vector.x.set(lane, fractions.x);
      batch.vector.y.set(lane, fractions.y);
      batch.vector.z.set(lane, fractions.z);
      batch.charge.set(lane, slot.charge);
      batch.masks[lane] = masks[entry];
    }
  }

  /// Once for each type in the cluster.
  void pack_coefficients(const Cluster<Real>& own, std::span<const uint32_t> neighbors) {
    for (std::size_t k = 0; k < cluster_size; ++k) {
      const auto first =
          static_cast<std::size_t>(std::ranges::find(own.types, own.types[k]) - own.types.begin());
      rows_[k] = &vdw_[first * used_];
      if (first < k) continue;
      const auto* row = Kernel::coefficients(work_.forms) + own.types[k] * work_.forms.types;
      for (std::size_t entry = 0; entry < neighbors.size(); ++entry) {
        V::set_fields(rows_[k][entry / V::count], entry % V::count,
                      row[list_.types[neighbors[entry]]]);
      }
    }
  }

  template <bool Compact>
  [[gnu::flatten, gnu::noinline]] void meet(uint32_t cluster, const Cluster<Real>& own) {
    std::array<Vec3<V>, cluster_size> own_forces{};
    Summand<PairSums<double>> total;
    for (std::size_t index = 0; index < used_; ++index) {
      Batch& batch = batches_[index];
      const Vec3<V> other = own.frame.template place<Compact>(batch.vector);
      Vec3<V> reaction{};
      PairSums<V> sums{};
      for (uint32_t k = 0; k < cluster_size; ++k) {
        const Vec3<V> d = own.frame.template separation<Compact>(broadcast(own.places[k]), other);
        const V f = Kernel::force(work_.forms, rows_[k][index], V(own.charges[k]) * batch.charge, d,
                                  V::Mask::of_bit(batch.masks, k), sums);
        own_forces[k] = fused(f, d, own_forces[k]);
        reaction = fused(f, d, reaction);
      }
      batch.vector = reaction;
      if constexpr (Kernel::measures)
        total.add(converted(sums, [](V x) -> double { return x.sum(); }));
    }
    if constexpr (Kernel::measures) list_.tallies[cluster] = tally_of(total.total());
    for (uint32_t k = 0; k < cluster_size; ++k) {
      Vec3<Real>& to = forces_[list_.member(cluster, k)];
      to = to + Vec3<Real>{own_forces[k].x.sum(), own_forces[k].y.sum(), own_forces[k].z.sum()};
    }
  }

  const PairWork<Real>& work_;
  const PairList<Real>& list_;
  Vec3<Real>* forces_;
  std::vector<Batch> batches_;
  std::size_t used_ = 0;
  std::vector<Vdw> vdw_;
  std::array<Vdw*, cluster_size> rows_{};  ///< for each atom of the cluster, by batch
};

/// Where each thread's clusters begin, so that all have about as many neighbours.
template <class Real>
std::vector<uint32_t> shares_of(const PairList<Real>& list, Slice clusters, std::size_t threads) {
  const uint32_t end = clusters.first + clusters.count;
  const uint64_t total = std::reduce(list.counts + clusters.first, list.counts + end, uint64_t{1});
  std::vector<uint32_t> starts;
  uint64_t before = 0;
  for (uint32_t cluster = clusters.first; cluster < end; before += list.counts[cluster++]) {
    if (before * threads >= total * starts.size()) starts.push_back(cluster);
  }
  starts.push_back(end);
  return starts;
}

}  // namespace

template <class Real>
void PairForces<CpuExecutor, Real>::operator()(CpuExecutor& executor, const PairWork<Real>& work,
                                               bool measure) {
  const std::vector<uint32_t> starts =
      shares_of(work.list, work.clusters, static_cast<std::size_t>(executor.threads()));
  const std::size_t shares = starts.size() - 1;
  const uint32_t slots = work.list.end_for(work.clusters.first);
  buffers_.resize(std::max(buffers_.size(), shares));
  executor.in_parallel("pair_forces", true, [&] {
#pragma omp for schedule(static) nowait
    for (std::size_t share = 0; share < shares; ++share) {
      std::vector<Vec3<Real>>& forces = buffers_[share];
      if (forces.size() < slots) forces = std::vector<Vec3<Real>>(slots + slots / 64);
      with_pair_kernel(work.forms, measure, [&]<class Kernel>(Kernel /*chosen*/) {
        ClusterForces<Kernel, Real> clusters(work, forces.data());
        for (uint32_t cluster = starts[share]; cluster < starts[share + 1]; ++cluster)
          clusters.add(cluster);
      });
      for (uint32_t slot = 0; slot < slots; ++slot) {
        const Vec3<Real> force = forces[slot];
        if (force.x == 0 && force.y == 0 && force.z == 0) continue;
        work.sum.add_at_slot(work.state, slot, force);
        forces[slot] = {};
      }
    }
  });
}

template class PairForces<CpuExecutor, float>;
template class PairForces<CpuExecutor, double>;

}  // namespace tercet::md
