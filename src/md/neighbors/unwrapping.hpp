// Stages for a list that `unwraps`. They leave each pair to the one cluster that meets it.
#pragma once

#include "md/neighbors/pair_list.hpp"

namespace tercet::md {

inline constexpr uint32_t unwrapping_lanes = 32;
inline constexpr uint32_t not_met = ~0U;

/// Whether a cluster of the rank's own atoms is too far from every face for a pair to cross one.
template <class Real>
TERCET_INLINE bool is_inland(const State& state, const PairList<Real>& list, uint32_t cluster) {
  if (cluster >= list.own_clusters) return false;
  const ClusterFrame<Real> frame(state.cell(), {}, 1.001 * list.radius);
  for (uint32_t k = 0; k < cluster_size; ++k) {
    const Vec3<Real> from_corner = absolute(list.slots[list.member(cluster, k)].from(frame.origin));
    if (largest_of(frame.reach - from_corner) >= 0) return false;
  }
  return true;
}

template <class Real>
TERCET_INLINE void mask_crossings(const State& state, const PairList<Real>& list, uint32_t index) {
  const uint32_t cluster = index / unwrapping_lanes;
  if (is_inland(state, list, cluster)) return;
  const std::size_t first = list.first_entry(cluster);
  for (std::size_t entry = first + index % unwrapping_lanes; entry < first + list.counts[cluster];
       entry += unwrapping_lanes) {
    uint32_t met = 0;
    for (uint32_t k = 0; k < cluster_size; ++k)
      met |= (list.meets(list.member(cluster, k), list.neighbors[entry]) ? 1U : 0U) << k;
    list.masks[entry] &= static_cast<uint8_t>(met);
    if (met == 0) list.neighbors[entry] = not_met;
  }
}

/// Fills the gaps with the last entries, so that only as many move as are dropped.
template <class Real>
TERCET_INLINE void drop_unmet(const State& state, const PairList<Real>& list, uint32_t cluster) {
  if (is_inland(state, list, cluster)) return;
  uint32_t* neighbors = list.neighbors + list.first_entry(cluster);
  uint8_t* masks = list.masks + list.first_entry(cluster);
  uint32_t end = list.counts[cluster];
  for (uint32_t entry = 0; entry < end; ++entry) {
    if (neighbors[entry] != not_met) continue;
    while (--end > entry && neighbors[end] == not_met) {
    }
    neighbors[entry] = neighbors[end];
    masks[entry] = masks[end];
  }
  list.counts[cluster] = end;
}

}  // namespace tercet::md
