#pragma once

#include "core/lanes.hpp"
#include "md/neighbors/pair_list.hpp"

namespace tercet::md {

static_assert(cluster_size % Lanes<float>::count == 0);

template <class Real>
PairValue<Lanes<Real>> look_up(const Splines<Real>& splines, Lanes<Real> tables,
                               Lanes<Real> squared) {
  using V = Lanes<Real>;
  if (!(V(0) < tables).any()) return {V(0), V(0)};
  std::array<PairValue<Real>, V::count> found;
  for (uint32_t k = 0; k < V::count; ++k) found[k] = splines(tables[k], squared[k]);
  return {V::from([&](uint32_t k) { return found[k].energy; }),
          V::from([&](uint32_t k) { return found[k].force; })};
}

template <class Real>
Vec3<Lanes<Real>> broadcast(Vec3<Real> v) {
  return {Lanes<Real>(v.x), Lanes<Real>(v.y), Lanes<Real>(v.z)};
}

/// A cluster's own atoms, as the CPU's loops need them.
template <class Real>
struct Cluster {
  ClusterFrame<Real> frame;
  bool compact = true;
  Vec3<Real> low{}, high{};  ///< in fractions
  std::array<Vec3<Real>, cluster_size> places;
  std::array<Real, cluster_size> charges;
  std::array<uint32_t, cluster_size> types;

  [[gnu::flatten]] Cluster(const State& state, const PairList<Real>& list, uint32_t cluster,
                           double distance)
      : frame(state.cell(), list.slots[cluster * cluster_size], distance) {
    for (uint32_t k = 0; k < cluster_size; ++k) {
      const uint32_t slot = list.member(cluster, k);
      const Vec3<Real> s = places[k] = list.slots[slot].from(frame.origin);
      charges[k] = list.slots[slot].charge;
      types[k] = list.types[slot];
      compact = compact && frame.holds(s);
      low = {lesser(low.x, s.x), lesser(low.y, s.y), lesser(low.z, s.z)};
      high = {greater(high.x, s.x), greater(high.y, s.y), greater(high.z, s.z)};
    }
    if (!compact) return;
    for (Vec3<Real>& place : places) place = frame.template place<true>(place);
  }
};

}  // namespace tercet::md
