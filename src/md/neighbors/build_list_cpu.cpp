#include "core/device/cpu_executor.hpp"
#include "md/lanes.hpp"
#include "md/neighbors/build_list.hpp"
#include "md/neighbors/search.hpp"

namespace tercet::md {
namespace {

template <bool Compact, class Real>
uint32_t find_neighbors(const PairList<Real>& list, uint32_t cluster, const Cluster<Real>& own,
                        Slice room) {
  const SearchRegion<Real> region(list, own.frame, own.low, own.high);
  const auto squared = static_cast<Real>(square(list.radius));
  const uint32_t owned = list.slots_owned(cluster);
  uint32_t* neighbors = list.neighbors + std::size_t{room.first} * line_size;
  // The lanes hold the cluster's atoms, since a run of candidates is too short to fill them.
  using V = Lanes<Real>;
  std::array<Vec3<V>, cluster_size / V::count> places;
  for (uint32_t part = 0; part < places.size(); ++part) {
    const auto along = [&](int axis) {
      return V::from([&](uint32_t k) { return own.places[part * V::count + k][axis]; });
    };
    places[part] = {along(0), along(1), along(2)};
  }
  uint32_t count = 0;
  for (uint32_t index = 0; index < region.runs(); ++index) {
    const Slice run = region.run(list, cluster, index);
    for (uint32_t slot = run.first; slot < run.first + run.count; ++slot) {
      const auto other =
          broadcast(own.frame.template place<Compact>(list.slots[slot].from(own.frame.origin)));
      auto near = own.frame.template near<Compact>(places[0], other, squared);
      for (uint32_t part = 1; part < places.size(); ++part) {
        near = near || own.frame.template near<Compact>(places[part], other, squared);
      }
      // Written whether it is kept or not, since a branch here could not be predicted.
      if (count < room.count) neighbors[count] = slot;
      count += uint32_t{near.any()} & uint32_t{list.slots_ahead(cluster, slot) < owned};
    }
  }
  return count;
}

template <class Real>
void list_cluster(const State& state, const PairList<Real>& list, Team /*alone*/,
                  uint32_t cluster) {
  const Cluster<Real> own(state, list, cluster, list.radius);
  const auto find = [&](Slice room) {
    return own.compact ? find_neighbors<true>(list, cluster, own, room)
                       : find_neighbors<false>(list, cluster, own, room);
  };
  Slice room = list.usual_room(cluster);
  const uint32_t count = find(room);
  if (count > room.count) find(room = list.spare_room(count));
  list.finish(state, cluster, room, count);
  std::array<Member, cluster_size> members;
  for (uint32_t k = 0; k < cluster_size; ++k) members[k] = member_of(state, list, cluster, k);
  const std::size_t first = list.first_entry(cluster);
  for (std::size_t entry = first; entry < first + list.counts[cluster]; ++entry) {
    list.masks[entry] = mask_of(state, list, cluster, members.data(), list.neighbors[entry]);
  }
}

}  // namespace

template <class Real>
void build_list(CpuExecutor& executor, const State& state, const PairList<Real>& list) {
  executor.for_each_team<list_cluster<Real>>(list.clusters, state, list);
}

template void build_list(CpuExecutor&, const State&, const PairList<float>&);
template void build_list(CpuExecutor&, const State&, const PairList<double>&);

}  // namespace tercet::md
