#include <span>
#include <utility>

#include "core/device/cpu_executor.hpp"
#include "md/lanes.hpp"
#include "md/neighbors/build_list.hpp"
#include "md/neighbors/search.hpp"

namespace tercet::md {
namespace {

/// Takes runs of slots, and appends those that are near a cluster to its list. As in NearAtoms,
/// each task is a short loop of its own, over many batches.
template <bool Compact, class Real>
class Search {
  using V = Lanes<Real>;

 public:
  Search(const PairList<Real>& list, const Cluster<Real>& own, std::span<uint32_t> room,
         uint32_t count)
      : list_(list), own_(own), sieve_(own, list.radius), room_(room), count_(count) {}

  void add(uint32_t first, uint32_t end) {
    // Most runs need one turn, so the loop is predicted whatever their lengths.
    const hn::Rebind<uint32_t, typename V::Tag> tag;
    const auto offsets = hn::Mul(hn::Iota(tag, 0), hn::Set(tag, V::count));
    for (; first < end; first += V::count * V::count) {
      if (waiting_ + V::count > most) work();
      const uint32_t length = lesser(end - first, V::count * V::count);
      hn::StoreU(hn::Add(hn::Set(tag, first), offsets), tag, &firsts_[waiting_]);
      hn::StoreU(hn::Min(hn::Sub(hn::Set(tag, length), offsets), hn::Set(tag, V::count)), tag,
                 &lengths_[waiting_]);
      waiting_ += (length + V::count - 1) / V::count;
    }
  }

  /// It counts those too that found no room.
  uint32_t finish() {
    work();
    return count_;
  }

 private:
  static constexpr std::size_t most = 64;

  [[gnu::flatten, gnu::noinline]] void work() {
    const std::size_t batches = std::exchange(waiting_, 0);
    std::array<Vec3<V>, most> places;
    const auto place = [frame = own_.frame, slots = list_.slots](auto slot) {
      return frame.template place<Compact>(SlotLanes<Real>(slots, slot, frame.origin).fractions);
    };
    const uint32_t atoms = list_.atoms;
    for (std::size_t batch = 0; batch < batches; ++batch) {
      const std::size_t first = firsts_[batch];
      places[batch] =
          first + V::count <= atoms
              ? place([&](uint32_t k) { return first + k; })
              : place([&](uint32_t k) { return lesser<std::size_t>(first + k, atoms - 1); });
    }
    for (std::size_t batch = 0; batch < batches; ++batch)
      near_[batch] = sieve_(places[batch]).packed() & ((1U << lengths_[batch]) - 1);
    append(batches);
  }

  void append(std::size_t batches) {
    const hn::Rebind<uint32_t, typename V::Tag> tag;
    const std::span<uint32_t> room = room_;
    uint32_t count = count_;
    for (std::size_t batch = 0; batch < batches; ++batch) {
      const std::array<uint8_t, 8> bits{static_cast<uint8_t>(near_[batch])};
      const auto slots = hn::CompressBits(hn::Iota(tag, firsts_[batch]), bits.data());
      if (count + V::count <= room.size()) {
        hn::StoreU(slots, tag, &room[count]);
      } else if (count < room.size()) {
        hn::StoreN(slots, tag, &room[count], room.size() - count);
      }
      count += static_cast<uint32_t>(std::popcount(bits[0]));
    }
    count_ = count;
  }

  const PairList<Real>& list_;
  const Cluster<Real>& own_;
  Sieve<Compact, Real> sieve_;
  std::span<uint32_t> room_;
  uint32_t count_;
  std::size_t waiting_ = 0;
  std::array<uint32_t, most> firsts_, lengths_, near_;  ///< of each batch, with a bit a lane
};

/// Of the atoms that a cluster lists, those that are its own.
template <class Real>
uint32_t own_entries(const PairList<Real>& list, uint32_t cluster) {
  return cluster < list.own_clusters ? lesser(list.atoms - cluster * cluster_size, cluster_size)
                                     : 0;
}

/// The cluster's own atoms come first.
template <bool Compact, class Real>
uint32_t find_neighbors(const PairList<Real>& list, uint32_t cluster, const Cluster<Real>& own,
                        Slice room) {
  const SearchRegion<Real> region(list, own.frame, own.extreme(lesser<Real>),
                                  own.extreme(greater<Real>));
  const std::span neighbors(list.neighbors + std::size_t{room.first} * line_size, room.count);
  const uint32_t all = list.own_clusters * cluster_size;
  const uint32_t start = lesser(cluster * cluster_size, all);
  const uint32_t count = own_entries(list, cluster);
  std::iota(neighbors.data(), neighbors.data() + lesser(count, room.count), start);
  Search<Compact, Real> search(list, own, neighbors, count);
  // The slots that the cluster owns may wrap round the end.
  const uint32_t stop = start + list.slots_owned(cluster);
  for (uint32_t index = 0; index < region.runs(); ++index) {
    const Slice run = region.entries(list.grid, list.bin_starts, index);
    if (stop > all) search.add(run.first, lesser(run.first + run.count, stop - all));
    search.add(greater(run.first, start + cluster_size), lesser(run.first + run.count, stop));
  }
  return search.finish();
}

/// Few neighbours are near enough in id to need a closer look. They move to the front, since the
/// pair loop tests no masks after the last that is not full.
template <class Real>
void filter_pairs(const State& state, const PairList<Real>& list, uint32_t cluster,
                  std::span<uint32_t> neighbors, uint8_t* masks) {
  std::array<Member, cluster_size> members;
  std::array<uint32_t, cluster_size> firsts;
  std::array<uint32_t, cluster_size> counts;
  for (uint32_t k = 0; k < cluster_size; ++k) {
    members[k] = member_of(state, list, cluster, k);
    firsts[k] = members[k].first;
    counts[k] = members[k].count;
  }
  const hn::CappedTag<uint32_t, cluster_size> tag;
  const uint32_t* ids = list.ids;
  for (std::size_t entry = 0, front = 0; entry < neighbors.size(); ++entry) {
    const auto id = hn::Set(tag, ids[neighbors[entry]]);
    bool doubtful = false;
    for (std::size_t k = 0; k < cluster_size; k += hn::MaxLanes(tag)) {
      const auto within =
          hn::Lt(hn::Sub(id, hn::LoadU(tag, &firsts[k])), hn::LoadU(tag, &counts[k]));
      doubtful = doubtful || !hn::AllFalse(tag, within);
    }
    if (doubtful) masks[entry] = mask_of(state, list, cluster, members.data(), neighbors[entry]);
    if (!doubtful && entry >= cluster_size) continue;
    std::swap(neighbors[front], neighbors[entry]);
    std::swap(masks[front++], masks[entry]);
  }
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
  const std::span neighbors(list.neighbors + list.first_entry(cluster), list.counts[cluster]);
  uint8_t* masks = list.masks + list.first_entry(cluster);
  const auto distinct = [&](uint32_t slot) {
    return static_cast<uint8_t>(list.distinct_pairs(cluster, slot));
  };
  const auto others = lesser<std::size_t>(own_entries(list, cluster), neighbors.size());
  std::ranges::transform(neighbors.first(others), masks, distinct);
  if (others < neighbors.size())
    std::fill(masks + others, masks + neighbors.size(), distinct(neighbors.back()));
  if (list.filters) filter_pairs(state, list, cluster, neighbors, masks);
}

}  // namespace

template <class Real>
void build_list(CpuExecutor& executor, const State& state, const PairList<Real>& list) {
  executor.for_each_team<list_cluster<Real>>(list.clusters, state, list);
}

template void build_list(CpuExecutor&, const State&, const PairList<float>&);
template void build_list(CpuExecutor&, const State&, const PairList<double>&);

}  // namespace tercet::md
