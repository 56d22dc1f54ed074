#include "core/device/cpu_executor.hpp"
#include "md/forces/pair_forces.hpp"
#include "md/lanes.hpp"

namespace tercet::md {
namespace {

/// Adds the forces of clusters to a buffer, with a cluster's atoms in the lanes and one neighbour
/// at a time.
template <class Kernel, class Real>
class ClusterForces {
  using V = Lanes<Real>;
  using Vdw = typename Kernel::template Vdw<V>;

 public:
  ClusterForces(const PairWork<Real>& work, Vec3<Real>* forces)
      : work_(work), forces_(forces), vdw_(work.forms.types * V::parts), vdw_cluster_(work.forms.types, ~0U) {}

  void add(uint32_t cluster) {
    const ClusterLanes<Real> own(work_.state, work_.list, cluster, work_.state.cutoff);
    own.compact ? add<true>(cluster, own) : add<false>(cluster, own);
  }

 private:
  /// The coefficients between a cluster's atoms and a type, gathered when first needed.
  const Vdw* vdw_with(uint32_t cluster, uint32_t type) {
    if (vdw_cluster_[type] != cluster) gather(cluster, type);
    return &vdw_[type * V::parts];
  }

  [[gnu::noinline]] void gather(uint32_t cluster, uint32_t type) {
    constexpr std::size_t fields = sizeof(Vdw) / sizeof(V);
    const auto* row = Kernel::coefficients(work_.forms) + type * work_.forms.types;
    std::array<std::array<std::array<Real, V::count>, fields>, V::parts> lanes;
    for (uint32_t k = 0; k < cluster_size; ++k) {
      const auto values = std::bit_cast<std::array<Real, sizeof(*row) / sizeof(Real)>>(
          row[work_.list.types[work_.list.member(work_.state, cluster, k)]]);
      for (std::size_t field = 0; field < values.size() && field < fields; ++field) {
        lanes[k / V::count][field][k % V::count] = values[field];
      }
    }
    std::memcpy(static_cast<void*>(&vdw_[type * V::parts]), &lanes, sizeof lanes);
    vdw_cluster_[type] = cluster;
  }

  template <bool Compact>
  [[gnu::flatten]] void add(uint32_t cluster, const ClusterLanes<Real>& own) {
    const auto& [state, list, forms, sum] = work_;
    const Vec3<V> zero = broadcast(Vec3<Real>{});
    std::array<V, V::parts> charges;
    std::array<Vec3<V>, V::parts> own_forces;
    for (uint32_t part = 0; part < V::parts; ++part) {
      own_forces[part] = zero;
      charges[part] = V::from([&](uint32_t k) { return list.slots[list.member(state, cluster, part * V::count + k)].charge; });
    }
    Summand<PairSums<double>> total;
    const std::size_t end = list.first_entry(cluster) + list.counts[cluster];
    // Sums in `Real` are kept short.
    for (std::size_t first = list.first_entry(cluster); first < end; first += 32) {
      PairSums<V> sums{};
      for (std::size_t entry = first; entry < std::min(end, first + 32); ++entry) {
        const uint32_t slot = list.neighbors[entry];
        const Vec3<V> other = broadcast(own.frame.template place<Compact>(list.slots[slot]));
        const V charge(list.slots[slot].charge);
        const Vdw* vdw = vdw_with(cluster, list.types[slot]);
        Vec3<V> reaction = zero;
        TERCET_UNROLL
        for (uint32_t part = 0; part < V::parts; ++part) {
          const Vec3<V> d = own.frame.template separation<Compact>(own.places[part], other);
          const auto allowed = V::Mask::of_bits(uint32_t{list.masks[entry]} >> part * V::count);
          const Vec3<V> force = Kernel::force(forms, vdw[part], charges[part] * charge, d, allowed, sums) * d;
          own_forces[part] = own_forces[part] + force;
          reaction = part == 0 ? force : reaction + force;
        }
        forces_[slot] = forces_[slot] - Vec3<Real>{reaction.x.sum(), reaction.y.sum(), reaction.z.sum()};
      }
      if constexpr (Kernel::measures) total.add(converted(sums, [](V x) -> double { return x.sum(); }));
    }
    if constexpr (Kernel::measures) list.tallies[cluster] = tally_of(total.total());
    for (uint32_t k = 0; k < cluster_size; ++k) {
      const Vec3<V>& force = own_forces[k / V::count];
      const uint32_t lane = k % V::count;
      Vec3<Real>& to = forces_[list.member(state, cluster, k)];
      to = to + Vec3<Real>{force.x.values()[lane], force.y.values()[lane], force.z.values()[lane]};
    }
  }

  const PairWork<Real>& work_;
  Vec3<Real>* forces_;
  std::vector<Vdw> vdw_;
  std::vector<uint32_t> vdw_cluster_;
};

/// Where each thread's clusters begin, so that all have about as many neighbours.
template <class Real>
std::vector<uint32_t> shares_of(const PairList<Real>& list, std::size_t threads) {
  const uint64_t total = std::reduce(list.counts, list.counts + list.clusters, uint64_t{1});
  std::vector<uint32_t> starts;
  uint64_t before = 0;
  for (uint32_t cluster = 0; cluster < list.clusters; before += list.counts[cluster++]) {
    if (before * threads >= total * starts.size()) starts.push_back(cluster);
  }
  starts.push_back(list.clusters);
  return starts;
}

}  // namespace

template <class Real>
void PairForces<CpuExecutor, Real>::operator()(CpuExecutor& executor, const PairWork<Real>& work, bool measure) {
  const std::vector<uint32_t> starts = shares_of(work.list, static_cast<std::size_t>(executor.threads()));
  const std::size_t shares = starts.size() - 1;
  while (buffers_.size() < shares) buffers_.emplace_back(work.state.atoms);
#pragma omp parallel for num_threads(executor.threads()) schedule(static)
  for (std::size_t share = 0; share < shares; ++share) {
    std::vector<Vec3<Real>>& forces = buffers_[share];
    with_pair_kernel(work.forms, measure, [&]<class Kernel>(Kernel /*chosen*/) {
      ClusterForces<Kernel, Real> clusters(work, forces.data());
      for (uint32_t cluster = starts[share]; cluster < starts[share + 1]; ++cluster) clusters.add(cluster);
    });
    for (uint32_t slot = 0; slot < work.state.atoms; ++slot) {
      const Vec3<Real> force = forces[slot];
      if (force.x == 0 && force.y == 0 && force.z == 0) continue;
      work.sum.add_at_slot(work.state, slot, force);
      forces[slot] = {};
    }
  }
}

template class PairForces<CpuExecutor, float>;
template class PairForces<CpuExecutor, double>;

}  // namespace tercet::md
