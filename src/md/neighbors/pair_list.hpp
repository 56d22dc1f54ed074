// Atoms are sorted in space into slots, and eight slots in a row are a cluster. Each cluster lists
// the single atoms that are near any of its own. Ghosts follow the rank's atoms, in clusters that
// list only those, so the other clusters need nothing from another rank.
#pragma once

#include "md/forces/pair_forms.hpp"
#include "md/state.hpp"

namespace tercet::md {

inline constexpr uint32_t cluster_size = 8;
/// Entries are given out in lines of this many.
inline constexpr uint32_t line_size = 32;

/// A position as fixed-point fractions of the cell. The difference of two wraps round to the
/// nearest image by itself, and is as precise in a large cell as in a small one.
template <class Real>
struct alignas(16) Slot {
  Bits<Real> x, y, z;
  Real charge;

  /// The fractions of the cell from another slot to this one, between -1/2 and 1/2.
  [[nodiscard]] TERCET_INLINE Vec3<Real> from(const Slot& origin) const {
    using Signed = std::make_signed_t<Bits<Real>>;
    constexpr Real unit = sizeof(Real) == 4 ? 0x1p-32 : 0x1p-64;
    return unit * Vec3<Signed>{Signed(x - origin.x), Signed(y - origin.y), Signed(z - origin.z)}
                      .template as<Real>();
  }
};

/// The corner of the cell is at zero.
template <class Real>
TERCET_INLINE Slot<Real> slot_at(Vec3d fractions, double charge) {
  const auto fixed = [](double s) {
    const auto bits = static_cast<uint64_t>(static_cast<int64_t>((s - std::rint(s) + 0.5) * 0x1p62))
                      << 2U;
    return static_cast<Bits<Real>>(bits >> (64 - 8 * sizeof(Real)));
  };
  return {fixed(fractions.x), fixed(fractions.y), fixed(fractions.z), static_cast<Real>(charge)};
}

/// Columns along c, each cut into bins. The order of the bins snakes through the cell, so that
/// neighbours in it are always neighbours in space.
struct BinGrid {
  Vec3<uint32_t> size;              ///< of the part that holds a rank's atoms and ghosts
  Vec3<uint32_t> divisions = size;  ///< of the whole cell
  Vec3<uint32_t> corner{};          ///< of that part, as fixed-point fractions

  [[nodiscard]] TERCET_INLINE uint32_t bins() const { return size.x * size.y * size.z; }
  [[nodiscard]] TERCET_INLINE uint32_t column(uint32_t x, uint32_t y) const {
    return x * size.y + (x % 2 == 0 ? y : size.y - 1 - y);
  }
  [[nodiscard]] TERCET_INLINE uint32_t index(uint32_t fraction, int axis) const {
    return static_cast<uint32_t>(uint64_t{fraction - corner[axis]} * divisions[axis] >> 32U);
  }
  [[nodiscard]] TERCET_INLINE uint32_t column_of(const Slot<float>& at) const {
    return column(index(at.x, 0), index(at.y, 1));
  }
  [[nodiscard]] TERCET_INLINE uint32_t bin_of(const Slot<float>& at) const {
    return bin(column_of(at), index(at.z, 2));
  }
  [[nodiscard]] TERCET_INLINE uint32_t bin(uint32_t column, uint32_t z) const {
    return column * size.z + (column % 2 == 0 ? z : size.z - 1 - z);
  }
};

/// A rank's ghosts, in their order.
struct GhostCounts {
  uint32_t near = 0;    ///< for pairs, and for many-body terms
  uint32_t fringe = 0;  ///< for many-body terms alone
  uint32_t linked = 0;  ///< for bonded terms

  [[nodiscard]] uint32_t binned() const { return near + fringe; }
};

template <class Real>
struct PairList {
  double radius;      ///< the cutoff and the skin
  double steps_kept;  ///< between one chance to rebuild it and the next
  bool hides_images;  ///< across open faces, which the slots wrap round all the same
  bool filters;       ///< some pairs within the radius do not interact
  bool unwraps;       ///< a lone rank meets its pairs across the cell's faces through ghosts
  BinGrid grid;
  uint32_t atoms, ghosts;  ///< in the clusters
  uint32_t fringe;         ///< ghosts in the slots after those, which only atoms' own lists have
  uint32_t own_clusters, clusters;  ///< without the ghosts', and with them

  Slot<float>* anchors;  ///< where each atom was when the list was built
  uint32_t* slot_of;
  uint32_t* atom_of;
  uint32_t* ids;  ///< by slot
  Slot<Real>* slots;
  uint16_t* types;  ///< by slot
  uint32_t* bin_counts;
  uint32_t* bin_starts;  ///< one more than there are bins
  uint32_t* arrivals;    ///< atoms by bin, in no order within one

  /// Each cluster has this many entries of `neighbors` and `masks`. The few that need more, as at a
  /// surface, where they are spread out, take them from spare ones at the end.
  uint32_t capacity;
  uint32_t* spare_used;  ///< in lines
  uint32_t* first_lines;
  uint32_t* counts;
  uint32_t* neighbors;  ///< slots
  uint8_t* masks;       ///< a bit for each atom of the cluster that interacts with the neighbour
  PairTally* tallies;   ///< by cluster

  /// The rank's atoms have one set of bins. Ghosts have two more, so that no cluster joins those
  /// above and below the rank, and the fringe has the last.
  [[nodiscard]] TERCET_INLINE uint32_t bin_sets() const {
    if (fringe > 0) return 4;
    return ghosts > 0 ? 3 : 1;
  }
  /// The empty slots between the last atom and the first ghost.
  [[nodiscard]] TERCET_INLINE uint32_t gap() const { return own_clusters * cluster_size - atoms; }
  [[nodiscard]] TERCET_INLINE uint32_t end_for(uint32_t cluster) const {
    return cluster < own_clusters ? atoms : own_clusters * cluster_size + ghosts;
  }
  /// The last atom stands in for those that the last cluster lacks.
  [[nodiscard]] TERCET_INLINE uint32_t member(uint32_t cluster, uint32_t k) const {
    return lesser(cluster * cluster_size + k, end_for(cluster) - 1);
  }
  [[nodiscard]] TERCET_INLINE std::size_t first_entry(uint32_t cluster) const {
    return std::size_t{first_lines[cluster]} * line_size;
  }

  [[nodiscard]] TERCET_INLINE uint32_t usual_lines() const {
    return clusters * (capacity / line_size);
  }
  [[nodiscard]] TERCET_INLINE uint32_t lines() const { return usual_lines() + usual_lines() / 8; }
  /// A first line, and a number of entries.
  [[nodiscard]] TERCET_INLINE Slice usual_room(uint32_t cluster) const {
    return {cluster * (capacity / line_size), capacity};
  }
  /// Likewise, with no entries if too few are left.
  [[nodiscard]] TERCET_INLINE Slice spare_room(uint32_t count) const {
    const uint32_t needed = (count + line_size - 1) / line_size;
    const uint64_t first = uint64_t{usual_lines()} + atomic_add(*spare_used, needed);
    return first + needed <= lines() ? Slice{static_cast<uint32_t>(first), count} : Slice{};
  }

  /// Two clusters meet in the list of one: each has the half of the others that follow it,
  /// cyclically. These are those slots and its own, from its first. Ghosts have them all.
  [[nodiscard]] TERCET_INLINE uint32_t slots_owned(uint32_t cluster) const {
    if (cluster >= own_clusters) return atoms;
    const uint32_t ahead = (own_clusters - (cluster < own_clusters / 2 ? 0 : 1)) / 2;
    return (ahead + 1) * cluster_size;
  }
  [[nodiscard]] TERCET_INLINE uint32_t slots_ahead(uint32_t cluster, uint32_t slot) const {
    const uint32_t first = lesser(cluster, own_clusters) * cluster_size;
    return slot - first + (slot < first ? own_clusters * cluster_size : 0);
  }

  /// The atoms of a cluster that exist, and for a neighbour in the cluster, that come before it.
  [[nodiscard]] TERCET_INLINE uint32_t distinct_pairs(uint32_t cluster, uint32_t slot) const {
    const uint32_t first = cluster * cluster_size;
    return (1U << lesser(lesser(end_for(cluster) - first, slot - first), cluster_size)) - 1;
  }

  /// With `unwraps`, a pair that crosses no face is met as usual. One that does is met by the ghost
  /// of the atom that is just inside the lower side of the first face crossed.
  [[nodiscard]] TERCET_INLINE bool meets(uint32_t slot, uint32_t neighbor) const {
    const Slot<float> a = anchors[atom_of[slot]];
    const Slot<float> b = anchors[atom_of[neighbor]];
    const Vec3<int64_t> apart{int64_t{b.x} - a.x, int64_t{b.y} - a.y, int64_t{b.z} - a.z};
    constexpr int64_t half = int64_t{1} << 31U;
    for (int axis = 0; axis < 3; ++axis) {
      if (apart[axis] > half) return slot >= atoms;
      if (apart[axis] < -half) return false;
    }
    return slot < atoms;
  }

  /// Whether two atoms are near only through an open face.
  [[nodiscard]] TERCET_INLINE bool hidden(const State& state, uint32_t a, uint32_t b) const {
    if (!hides_images) return false;
    const Cell& cell = state.cell();
    const Vec3d s = absolute((state.listed[b] - state.listed[a]) * cell.inverse);
    return largest_of(Vec3d{s.x * (1 - cell.periodic.x), s.y * (1 - cell.periodic.y),
                            s.z * (1 - cell.periodic.z)}) > 0.5;
  }

  TERCET_INLINE void finish(const State& state, uint32_t cluster, Slice room,
                            uint32_t count) const {
    first_lines[cluster] = room.first;
    counts[cluster] = lesser(count, room.count);
    if (count > room.count) state.report(Fault::list_full);
  }
};

/// How a cluster sees its neighbours, out to some distance. Positions are taken from its first
/// atom. If it is compact, one image of a neighbour serves all its atoms. If not, because it is
/// spread out or the cell is small, each pair has to find its own.
template <class Real>
struct ClusterFrame {
  Mat3<Real> edges;
  Vec3<Real> reach;  ///< the distance, as fractions of the cell
  Slot<Real> origin;

  TERCET_INLINE ClusterFrame(const Cell& cell, const Slot<Real>& first, double distance)
      : edges(cell.edges.as<Real>()), origin(first) {
    const Vec3<Real> widths = cell.widths.as<Real>();
    const Real length = static_cast<Real>(distance) * Real(1.00001);
    reach = {length / widths.x, length / widths.y, length / widths.z};
  }

  /// Whether an atom at these fractions leaves the cluster compact.
  [[nodiscard]] TERCET_INLINE bool holds(Vec3<Real> fractions) const {
    return largest_of(absolute(fractions) + reach) < Real(0.4999);
  }

  /// In lengths for a compact cluster, and otherwise still in fractions.
  template <bool Compact, class V>
  [[nodiscard]] TERCET_INLINE Vec3<V> place(const Vec3<V>& fractions) const {
    return Compact ? lengths(fractions) : fractions;
  }

  template <bool Compact, class V>
  [[nodiscard]] TERCET_INLINE Vec3<V> separation(const Vec3<V>& a, const Vec3<V>& b) const {
    return Compact ? a - b : lengths(folded(a - b));
  }

  /// Whether any image of `b` may be within the distance of `a`.
  template <bool Compact, class V>
  [[nodiscard]] TERCET_INLINE auto near(const Vec3<V>& a, const Vec3<V>& b, Real squared) const {
    const Vec3<V> d = separation<Compact>(a, b);
    const auto close = fused(d.x, d.x, fused(d.y, d.y, d.z * d.z)) < V(squared);
    if constexpr (Compact) {
      return close;
    } else {
      // In a skewed cell under twice the distance across, the second image may be the nearer.
      const Vec3<V> s = folded(a - b);
      return close || V(1 - reach.x) < abs(s.x) || V(1 - reach.y) < abs(s.y) ||
             V(1 - reach.z) < abs(s.z);
    }
  }

 private:
  template <class V>
  TERCET_INLINE static Vec3<V> folded(const Vec3<V>& s) {
    using std::rint;
    return {s.x - rint(s.x), s.y - rint(s.y), s.z - rint(s.z)};
  }

  template <class V>
  [[nodiscard]] TERCET_INLINE Vec3<V> lengths(const Vec3<V>& s) const {
    const auto along = [&](Real x, Real y, Real z) {
      return fused(s.x, V(x), fused(s.y, V(y), s.z * V(z)));
    };
    return {along(edges.x.x, edges.y.x, edges.z.x), along(edges.x.y, edges.y.y, edges.z.y),
            along(edges.x.z, edges.y.z, edges.z.z)};
  }
};

}  // namespace tercet::md
