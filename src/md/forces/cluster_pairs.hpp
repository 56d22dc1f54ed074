#pragma once

#include "md/forces/near_atoms.hpp"

namespace tercet::md {

/// The fourth number makes it fill a vector.
template <class Real>
using PaddedForce = std::array<Real, 4>;

/// The geometry of a cluster's pairs. It gives each a squared distance. Once that has been replaced
/// by the force over the distance, it adds the forces up.
template <class Real>
class ClusterPairs {
 public:
  using V = Lanes<Real>;
  using Batch = std::array<V, cluster_size>;  ///< by the cluster's atom

  [[nodiscard]] std::span<Batch> batches() { return {values_.data(), used_}; }

  /// Pairs that do not interact are put at the squared distance `beyond`.
  template <bool Compact>
  [[gnu::flatten, gnu::noinline]] void measure(const Cluster<Real>& own,
                                               const NearAtoms<Real>& near, Real beyond) {
    used_ = near.batches();
    if (values_.size() < used_) {
      values_.resize(used_);
      reactions_.resize(used_);
    }
    std::array<Vec3<V>, cluster_size> places;
    for (uint32_t k = 0; k < cluster_size; ++k) places[k] = own.place(k);
    const Vec3<const V*> others = near.places();
    for (std::size_t index = 0; Batch& batch : batches()) {
      const Vec3<V> other{others.x[index], others.y[index], others.z[index]};
      TERCET_UNROLL
      for (uint32_t k = 0; k < cluster_size; ++k)
        batch[k] = squared_length(own.frame.template separation<Compact>(other, places[k]));
      ++index;
    }
    for (Batch* batch = values_.data(); const auto& masks : near.masks()) {
      TERCET_UNROLL
      for (uint32_t k = 0; k < cluster_size; ++k)
        (*batch)[k] = either(V::Mask::of_bit(masks, k), (*batch)[k], V(beyond));
      ++batch;
    }
  }

  template <bool Compact, bool Stress>
  [[gnu::flatten, gnu::noinline]] void add_forces(const Cluster<Real>& own,
                                                  const NearAtoms<Real>& near,
                                                  PaddedForce<Real>* forces, PairSums<V>& sums) {
    Vec3<std::array<V, cluster_size>> on_own;
    for (uint32_t k = 0; k < cluster_size; k += 2)
      pull_two<Compact, Stress>(own, near, k, on_own, sums);
    for (uint32_t first = 0; first < cluster_size; first += V::count) {
      subtract_from_records<Real>({-sums_of(&on_own.x[first]), -sums_of(&on_own.y[first]),
                                   -sums_of(&on_own.z[first]), V(0)},
                                  [&](uint32_t lane) { return forces + own.slots[first + lane]; });
    }
    for (Vec3<V>* reaction = reactions_.data(); const auto& slots : near.slots()) {
      subtract_from_records<Real>({reaction->x, reaction->y, reaction->z, V(0)},
                                  [&](uint32_t lane) { return forces + slots[lane]; });
      *reaction++ = {V(0), V(0), V(0)};
    }
  }

 private:
  /// The places and forces of two atoms are as many as fit the registers.
  template <bool Compact, bool Stress>
  void pull_two(const Cluster<Real>& own, const NearAtoms<Real>& near, uint32_t first,
                Vec3<std::array<V, cluster_size>>& on_own, PairSums<V>& all_sums) {
    const std::array places{own.place(first), own.place(first + 1)};
    const Vec3<const V*> others = near.places();
    std::array<Vec3<V>, 2> forces{};
    PairSums<V> sums = all_sums;
    Vec3<V>* reactions = reactions_.data();
    for (std::size_t index = 0; const Batch& batch : batches()) {
      const Vec3<V> other{others.x[index], others.y[index], others.z[index]};
      Vec3<V> reaction = reactions[index];
      TERCET_UNROLL
      for (uint32_t k = 0; k < 2; ++k) {
        const Vec3<V> d = own.frame.template separation<Compact>(places[k], other);
        const V force = batch[first + k];
        forces[k] = fused(force, d, forces[k]);
        reaction = fused(force, d, reaction);
        if constexpr (Stress) sums.add_stress(force, d);
      }
      reactions[index++] = reaction;
    }
    if constexpr (Stress) all_sums = sums;
    for (uint32_t k = 0; k < 2; ++k) {
      on_own.x[first + k] = forces[k].x;
      on_own.y[first + k] = forces[k].y;
      on_own.z[first + k] = forces[k].z;
    }
  }

  /// Lane k has the sum of the lanes of vector k.
  template <uint32_t Vectors = V::count>
  static V sums_of(const V* vectors) {
    if constexpr (Vectors == 1) {
      return *vectors;
    } else {
      const typename V::Tag tag;
      const auto low = sums_of<Vectors / 2>(vectors).raw;
      const auto high = sums_of<Vectors / 2>(vectors + Vectors / 2).raw;
      return V(hn::ConcatEven(tag, high, low)) + V(hn::ConcatOdd(tag, high, low));
    }
  }

  std::vector<Batch> values_;
  std::vector<Vec3<V>> reactions_;  ///< zero between clusters
  std::size_t used_ = 0;
};

}  // namespace tercet::md
