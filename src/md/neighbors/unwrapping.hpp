// Stages for a list that `unwraps`. They leave each pair to the one cluster that meets it.
#pragma once

#include "md/neighbors/pair_list.hpp"

namespace tercet::md {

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

/// Masks the entries at one place in each of a cluster's lines, and moves those that are still met
/// to the first lines. `ends` is told where they end.
template <class Real>
TERCET_INLINE void mask_crossings(const State& state, const PairList<Real>& list, uint32_t* ends,
                                  uint32_t index) {
  const uint32_t cluster = index / line_size;
  ends[index] = list.counts[cluster];
  if (is_inland(state, list, cluster)) return;
  uint32_t* neighbors = list.neighbors + list.first_entry(cluster);
  uint8_t* masks = list.masks + list.first_entry(cluster);
  uint32_t next = index % line_size;
  for (uint32_t entry = next; entry < list.counts[cluster]; entry += line_size) {
    const uint32_t neighbor = neighbors[entry];
    uint32_t met = 0;
    for (uint32_t k = 0; k < cluster_size; ++k)
      met |= (list.meets(list.member(cluster, k), neighbor) ? 1U : 0U) << k;
    const auto mask = static_cast<uint8_t>(masks[entry] & met);
    masks[entry] = 0;
    if (met == 0) continue;
    neighbors[entry] = neighbors[next];
    neighbors[next] = neighbor;
    masks[next] = mask;
    next += line_size;
  }
  ends[index] = next < line_size ? 0 : next - line_size + 1;
}

template <class Real>
TERCET_INLINE void drop_unmet(const PairList<Real>& list, const uint32_t* ends, uint32_t cluster) {
  uint32_t end = 0;
  for (uint32_t k = 0; k < line_size; ++k) end = greater(end, ends[cluster * line_size + k]);
  list.counts[cluster] = end;
}

}  // namespace tercet::md
