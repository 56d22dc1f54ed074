#include <span>

#include "core/device/cpu_executor.hpp"
#include "md/forces/cluster_pairs.hpp"
#include "md/forces/pair_forces.hpp"
#include "md/forces/twin_lanes.hpp"

namespace tercet::md {
namespace {

/// For atoms, such as water's hydrogens, that have only a charge.
template <class V>
struct NoVdw {
  template <class Real>
  PairValue<V> operator()(const Distance<V>& /*r*/, const Splines<Real>& /*splines*/) const {
    return {V(0), V(0)};
  }
};

template <class Real>
std::vector<uint8_t> types_with_vdw(const PairForms<Real>& forms) {
  std::vector<uint8_t> found;
  for (std::size_t type = 0; type < forms.types; ++type) {
    const std::span row(forms.any + type * forms.types, forms.types);
    const auto acts = [](const AnyVdw<Real>& vdw) { return vdw.range_squared > 0; };
    found.push_back(std::ranges::any_of(row, acts) ? 1 : 0);
  }
  return found;
}

template <class Kernel, class Real>
class ClusterForces;

/// Adds the forces of clusters to a buffer. As on the GPU, each lane takes a neighbour and meets
/// the cluster's eight atoms, so nothing is summed across lanes until the end.
template <template <class> class Vdw, CoulombKernel Charges, bool Measure, class Real>
class ClusterForces<PairKernel<Vdw, Charges, Measure>, Real> {
  using V = Lanes<Real>;
  using Words = NearAtoms<Real>::Words;

 public:
  ClusterForces(const PairWork<Real>& work, const std::vector<uint8_t>& has_vdw,
                PaddedForce<Real>* forces)
      : work_(work), list_(work.list), has_vdw_(has_vdw), forces_(forces) {
    const uint32_t types = work.forms.types;
    if (types > V::count) return;
    for (uint32_t a = 0; a < types; ++a) {
      for (uint32_t b = 0; b < types; ++b) V::set_fields(by_type_[a], b, coefficients(a)[b]);
    }
  }

  void add(uint32_t cluster) {
    const Cluster<Real> own(work_.state, list_, cluster, work_.state.cutoff);
    own.compact ? add<true>(cluster, own) : add<false>(cluster, own);
  }

 private:
  [[nodiscard]] const Vdw<Real>* coefficients(std::size_t type) const {
    return work_.forms.template coefficients<Vdw>() + type * work_.forms.types;
  }

  template <bool Compact>
  void add(uint32_t cluster, const Cluster<Real>& own) {
    const PairForms<Real>& forms = work_.forms;
    near_.template gather<Compact>(list_, cluster, own);
    if constexpr (Compact) near_.sift(own, work_.state.cutoff);
    near_.close(own, work_.state.cutoff);
    pairs_.template measure<Compact>(
        own, near_, greater(forms.vdw_cutoff_squared, forms.coulomb.range_squared));
    PairSums<V> sums{};
    evaluate(own, sums);
    pairs_.template add_forces<Compact, Measure>(own, near_, forces_, sums);
    if constexpr (Measure)
      list_.tallies[cluster] = tally_of(converted(sums, [](V x) -> double { return x.sum(); }));
  }

  /// Atoms go two by two, and those with only a charge go together.
  [[gnu::noinline]] void evaluate(const Cluster<Real>& own, PairSums<V>& sums) {
    if (types_.size() <= near_.batches()) make_room(near_.batches() + 1);
    std::array<uint32_t, cluster_size> order;
    uint32_t with_vdw = 0;
    for (uint32_t k = 0, last = cluster_size - 1; k < cluster_size; ++k) {
      own_types_[k] = list_.types[own.slots[k]];
      order[with_vdw] = order[last] = k;
      const uint32_t has = has_vdw_[own_types_[k]];
      with_vdw += has;
      last -= 1 - has;
    }
    if (work_.forms.types > 1) find_coefficients(std::span(order).first(with_vdw + with_vdw % 2));
    for (uint32_t k = 0; k < cluster_size; k += 2) {
      k < with_vdw ? evaluate_two<true>(own, order[k], order[k + 1], sums)
                   : evaluate_two<false>(own, order[k], order[k + 1], sums);
    }
  }

  template <bool WithVdw>
  [[gnu::flatten]] void evaluate_two(const Cluster<Real>& own, uint32_t a, uint32_t b,
                                     PairSums<V>& all_sums) {
    using T = Twin<Real>;
    const PairForms<Real>& forms = work_.forms;
    const T charges{V(own.charges[a]), V(own.charges[b])};
    const V* other_charges = near_.charges();
    const Vdw<V>* row_a = rows_[a];
    const Vdw<V>* row_b = rows_[b];
    PairSums<T> sums{};
    for (auto& batch : pairs_.batches()) {
      const auto by = [&]<template <class> class Form>(const Form<T>& vdw) {
        const T force = PairKernel<Form, Charges, Measure>::force_at(
            forms, vdw, charges * T(*other_charges++), T{batch[a], batch[b]}, std::true_type{},
            sums);
        batch[a] = force.one;
        batch[b] = force.two;
      };
      if constexpr (WithVdw) {
        by(twinned(*row_a++, *row_b++));
      } else {
        by(NoVdw<T>{});
      }
    }
    if constexpr (Measure) {
      const auto add_both = [](V& total, T part) { total = total + (part.one + part.two); };
      add_both(all_sums.vdw_energy, sums.vdw_energy);
      add_both(all_sums.vdw_virial, sums.vdw_virial);
      add_both(all_sums.coulomb_energy, sums.coulomb_energy);
      add_both(all_sums.coulomb_virial, sums.coulomb_virial);
    }
  }

  void make_room(std::size_t batches) {
    types_.resize(batches);
    vdw_.assign(cluster_size * batches,
                each_field(by_type_[0], [](V field) { return V(field[0]); }));
    rows_.fill(vdw_.data());
  }

  /// Once for each type among some atoms. With one type in all, `make_room` has done it.
  [[gnu::flatten]] void find_coefficients(std::span<const uint32_t> atoms) {
    if (atoms.empty()) return;
    const uint16_t* all = list_.types;
    for (Words* types = types_.data(); const Words& slots : near_.slots()) {
      TERCET_UNROLL
      for (uint32_t lane = 0; lane < V::count; ++lane) (*types)[lane] = all[slots[lane]];
      ++types;
    }
    for (const uint32_t atom : atoms) {
      const uint32_t first =
          *std::ranges::find(atoms, own_types_[atom], [&](uint32_t k) { return own_types_[k]; });
      rows_[atom] = &vdw_[first * near_.batches()];
      if (first == atom) fill_row(own_types_[atom], rows_[atom]);
    }
  }

  void fill_row(uint32_t type, Vdw<V>* row) const {
    const std::span<const Words> batches(types_.data(), near_.batches());
    if (work_.forms.types > V::count) {
      for (const Words& types : batches) {
        for (uint32_t lane = 0; lane < V::count; ++lane)
          V::set_fields(*row, lane, coefficients(type)[types[lane]]);
        ++row;
      }
      return;
    }
    for (const Vdw<V> all = by_type_[type]; const Words& types : batches)
      *row++ = each_field(all, [&](V field) { return field.chosen(types); });
  }

  const PairWork<Real>& work_;
  const PairList<Real>& list_;
  const std::vector<uint8_t>& has_vdw_;
  PaddedForce<Real>* forces_;
  /// If the types fit a vector: the coefficients of each with all of them.
  std::array<Vdw<V>, V::count> by_type_{};

  std::array<uint32_t, cluster_size> own_types_{};
  NearAtoms<Real> near_;
  ClusterPairs<Real> pairs_;
  std::vector<Words> types_;
  std::vector<Vdw<V>> vdw_;
  std::array<Vdw<V>*, cluster_size> rows_{};  ///< for each atom of the cluster, by batch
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

/// Moves some slots' forces from a buffer to the sums.
template <class Real>
[[gnu::flatten]] void hand_over(const PairWork<Real>& work, PaddedForce<Real>* forces,
                                uint32_t first, uint32_t end) {
  const ForceSum<Real> sum = work.sum;
  for (uint32_t slot = first; slot < end; ++slot) {
    const Vec3<Real> force{forces[slot][0], forces[slot][1], forces[slot][2]};
    if (force.x == 0 && force.y == 0 && force.z == 0) continue;
    sum.add_at_slot(work.state, slot, force, true);
    forces[slot] = {};
  }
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
  if (has_vdw_.empty()) has_vdw_ = types_with_vdw(work.forms);
  executor.in_parallel("pair_forces", true, [&] {
#pragma omp for schedule(static)
    for (std::size_t share = 0; share < shares; ++share) {
      std::vector<PaddedForce<Real>>& forces = buffers_[share];
      if (forces.size() < slots) forces = std::vector<PaddedForce<Real>>(slots + slots / 64);
      with_pair_kernel(work.forms, measure, [&]<class Kernel>(Kernel /*chosen*/) {
        ClusterForces<Kernel, Real> clusters(work, has_vdw_, forces.data());
        for (uint32_t cluster = starts[share]; cluster < starts[share + 1]; ++cluster)
          clusters.add(cluster);
      });
    }
    constexpr uint32_t block = 256;
#pragma omp for schedule(static) nowait
    for (uint32_t first = 0; first < slots; first += block) {
      for (std::size_t share = 0; share < shares; ++share)
        hand_over(work, buffers_[share].data(), first, lesser(first + block, slots));
    }
  });
}

template class PairForces<CpuExecutor, float>;
template class PairForces<CpuExecutor, double>;

}  // namespace tercet::md
