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
      : x_(span(frame.origin.x, low.x - frame.reach.x, high.x + frame.reach.x, list.grid.size.x)),
        y_(span(frame.origin.y, low.y - frame.reach.y, high.y + frame.reach.y, list.grid.size.y)),
        z_(span(frame.origin.z, low.z - frame.reach.z, high.z + frame.reach.z, list.grid.size.z)),
        pieces_(z_.first + z_.count > list.grid.size.z ? 2 : 1) {}

  /// One for each column, or two if the region crosses the top of the cell.
  [[nodiscard]] TERCET_INLINE uint32_t runs() const { return x_.count * y_.count * pieces_; }

  /// Empty if none of its slots belongs in this cluster's list.
  [[nodiscard]] TERCET_INLINE Slice run(const PairList<Real>& list, uint32_t cluster,
                                        uint32_t index) const {
    const BinGrid& grid = list.grid;
    const uint32_t which = index >> (pieces_ - 1);
    const auto wrapped = [](uint32_t i, uint32_t size) { return i < size ? i : i - size; };
    const uint32_t column = grid.column(wrapped(x_.first + which / y_.count, grid.size.x),
                                        wrapped(y_.first + which % y_.count, grid.size.y));
    const uint32_t top = z_.first + z_.count - 1;
    const bool overflow = (index & (pieces_ - 1)) != 0;
    const uint32_t one_end = grid.bin(column, overflow ? 0 : z_.first);
    const uint32_t other_end =
        grid.bin(column, overflow ? top - grid.size.z : lesser(top, grid.size.z - 1));
    const uint32_t first = list.bin_starts[lesser(one_end, other_end)];
    const uint32_t count = list.bin_starts[greater(one_end, other_end) + 1] - first;
    const uint32_t ahead = list.slots_ahead(cluster, first);
    const bool foreign =
        ahead >= list.slots_owned(cluster) && ahead + count <= list.clusters * cluster_size;
    return {first, foreign ? 0 : count};
  }

 private:
  TERCET_INLINE static Slice span(Bits<Real> origin, Real from, Real to, uint32_t size) {
    const auto corner = static_cast<int64_t>(origin >> (8 * sizeof(Real) - 32));
    const auto bin = [&](Real fraction, int64_t margin) {
      return (corner + static_cast<int64_t>(clamped(fraction, Real(-1), Real(1)) * Real(0x1p32)) +
              margin) *
                 size >>
             32;
    };
    const int64_t first = bin(from, -1024);
    const auto count = static_cast<uint32_t>(bin(to, 1024) - first + 1);
    if (count >= size) return {0, size};
    return {static_cast<uint32_t>(first + 2 * int64_t{size}) % size, count};
  }

  Slice x_, y_, z_;
  uint32_t pieces_;
};

/// One atom of a cluster, with the range of atoms that it might not interact with.
struct Member {
  uint32_t atom;
  uint32_t first;
  uint32_t count;
};

template <class Real>
TERCET_INLINE Member member_of(const State& state, const PairList<Real>& list, uint32_t cluster,
                               uint32_t k) {
  const uint32_t atom = list.atom_of[list.member(state, cluster, k)];
  const SiteRecord& site = state.site(atom);
  if (site.frozen || list.hides_images) return {atom, 0, state.atoms};
  if (site.exclusions.count == 0) return {atom, 0, 0};
  const int32_t* offsets = state.topology.exclusions + site.exclusions.first;
  return {atom, atom + static_cast<uint32_t>(offsets[0]),
          static_cast<uint32_t>(offsets[site.exclusions.count - 1] - offsets[0]) + 1};
}

template <class Real>
TERCET_INLINE bool interact(const State& state, const PairList<Real>& list, uint32_t atom,
                            uint32_t other) {
  const SiteRecord& site = state.site(atom);
  if ((site.frozen && state.site(other).frozen) || list.hidden(state, atom, other)) return false;
  const auto offset = static_cast<int32_t>(other - atom);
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
  uint32_t mask = list.distinct_pairs(state, cluster, slot);
  if (!list.filters) return static_cast<uint8_t>(mask);
  const uint32_t other = list.atom_of[slot];
  uint32_t doubtful = 0;
  for (uint32_t k = 0; k < cluster_size; ++k)
    doubtful |= (other - members[k].first < members[k].count ? 1U : 0U) << k;
  for (uint32_t k = 0; doubtful >> k != 0; ++k) {
    if ((doubtful >> k & 1U) != 0 && !interact(state, list, members[k].atom, other))
      mask &= ~(1U << k);
  }
  return static_cast<uint8_t>(mask);
}

}  // namespace tercet::md
