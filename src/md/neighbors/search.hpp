// What the CPU and the GPU share of building a cluster's list: where to look, and whom to leave
// out.
#pragma once

#include "md/neighbors/pair_list.hpp"

namespace tercet::md {

/// The bins that may hold neighbours of a cluster, as runs of slots.
template <class Real>
class SearchRegion {
 public:
  /// `low` and `high` bound the cluster, in fractions from the frame's origin.
  TERCET_INLINE SearchRegion(const PairList<Real>& list, const ClusterFrame<Real>& frame,
                             Vec3<Real> low, Vec3<Real> high)
      : x_(span(list.grid, 0, frame.origin.x, low.x - frame.reach.x, high.x + frame.reach.x)),
        y_(span(list.grid, 1, frame.origin.y, low.y - frame.reach.y, high.y + frame.reach.y)),
        z_(span(list.grid, 2, frame.origin.z, low.z - frame.reach.z, high.z + frame.reach.z)),
        pieces_(z_.first + z_.count > list.grid.size.z ? 2 : 1) {}

  /// One for each column, or two if the region crosses the top of the cell.
  [[nodiscard]] TERCET_INLINE uint32_t runs() const {
    return z_.count > 0 ? x_.count * y_.count * pieces_ : 0;
  }

  /// What a run holds of the set of bins that has these `starts`.
  [[nodiscard]] TERCET_INLINE Slice entries(const BinGrid& grid, const uint32_t* starts,
                                            uint32_t index) const {
    const uint32_t which = index >> (pieces_ - 1);
    const auto wrapped = [](uint32_t i, uint32_t size) { return i < size ? i : i - size; };
    const uint32_t column = grid.column(wrapped(x_.first + which / y_.count, grid.size.x),
                                        wrapped(y_.first + which % y_.count, grid.size.y));
    const uint32_t top = z_.first + z_.count - 1;
    const bool overflow = (index & (pieces_ - 1)) != 0;
    const uint32_t one_end = grid.bin(column, overflow ? 0 : z_.first);
    const uint32_t other_end =
        grid.bin(column, overflow ? top - grid.size.z : lesser(top, grid.size.z - 1));
    const uint32_t first = starts[lesser(one_end, other_end)];
    return {first, starts[greater(one_end, other_end) + 1] - first};
  }

  /// Of the rank's atoms. It is empty if none of its slots belongs in this cluster's list.
  [[nodiscard]] TERCET_INLINE Slice run(const PairList<Real>& list, uint32_t cluster,
                                        uint32_t index) const {
    const auto [first, count] = entries(list.grid, list.bin_starts, index);
    const uint32_t ahead = list.slots_ahead(cluster, first);
    const bool foreign =
        ahead >= list.slots_owned(cluster) && ahead + count <= list.own_clusters * cluster_size;
    return {first, foreign ? 0 : count};
  }

 private:
  /// Bins of the grid along one axis. They wrap round at its end.
  TERCET_INLINE static Slice span(const BinGrid& grid, int axis, Bits<Real> origin, Real from,
                                  Real to) {
    const uint32_t size = grid.divisions[axis];
    const int64_t corner =
        static_cast<uint32_t>(origin >> (8 * sizeof(Real) - 32)) - grid.corner[axis];
    const auto bin = [&](Real fraction, int64_t margin) {
      return (corner + static_cast<int64_t>(clamped(fraction, Real(-1), Real(1)) * Real(0x1p32)) +
              margin) *
                 size >>
             32;
    };
    const int64_t first = bin(from, -1024);
    const auto count = static_cast<uint32_t>(bin(to, 1024) - first + 1);
    const uint32_t held = grid.size[axis];
    if (count >= size) return {0, held};
    const uint32_t start = static_cast<uint32_t>(first + 2 * int64_t{size}) % size;
    const uint32_t end = start + count;
    const uint32_t again = end > size ? lesser(end - size, held) : 0;
    return start < held ? Slice{start, lesser(end, held) - start + again} : Slice{0, again};
  }

  Slice x_, y_, z_;
  uint32_t pieces_;
};

/// One atom of a cluster, with the range of ids that it might not interact with.
struct Member {
  uint32_t atom;
  uint32_t first;
  uint32_t count;
};

template <class Real>
TERCET_INLINE Member member_of(const State& state, const PairList<Real>& list, uint32_t cluster,
                               uint32_t k) {
  const uint32_t atom = list.atom_of[list.member(cluster, k)];
  const SiteRecord& site = state.site(atom);
  if (site.frozen || list.hides_images) return {atom, 0, state.all_atoms};
  if (site.exclusions.count == 0) return {atom, 0, 0};
  const int32_t* offsets = state.topology.exclusions + site.exclusions.first;
  return {atom, state.ids[atom] + static_cast<uint32_t>(offsets[0]),
          static_cast<uint32_t>(offsets[site.exclusions.count - 1] - offsets[0]) + 1};
}

template <class Real>
TERCET_INLINE bool interact(const State& state, const PairList<Real>& list, uint32_t atom,
                            uint32_t other) {
  const SiteRecord& site = state.site(atom);
  if ((site.frozen && state.site(other).frozen) || list.hidden(state, atom, other)) return false;
  const auto offset = static_cast<int32_t>(state.ids[other] - state.ids[atom]);
  const int32_t* offsets = state.topology.exclusions + site.exclusions.first;
  uint32_t low = 0;
  uint32_t high = site.exclusions.count;
  while (low < high) {
    const uint32_t middle = (low + high) / 2;
    if (offsets[middle] == offset) return false;
    if (offsets[middle] < offset) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return true;
}

template <class Real>
TERCET_INLINE uint8_t mask_of(const State& state, const PairList<Real>& list, uint32_t cluster,
                              const Member* members, uint32_t slot) {
  uint32_t mask = list.distinct_pairs(cluster, slot);
  if (!list.filters) return static_cast<uint8_t>(mask);
  const uint32_t other = list.ids[slot];
  uint32_t doubtful = 0;
  for (uint32_t k = 0; k < cluster_size; ++k)
    doubtful |= (other - members[k].first < members[k].count ? 1U : 0U) << k;
  for (uint32_t k = 0; doubtful >> k != 0; ++k) {
    if ((doubtful >> k & 1U) != 0 && !interact(state, list, members[k].atom, list.atom_of[slot]))
      mask &= ~(1U << k);
  }
  return static_cast<uint8_t>(mask);
}

}  // namespace tercet::md
