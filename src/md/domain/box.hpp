// Parts of a periodic cell, in the fixed-point fractions of the pair list.
#pragma once

#include "md/neighbors/pair_list.hpp"

namespace tercet::md {

/// A run along one edge, which may wrap round its end.
struct Arc {
  static constexpr uint64_t whole = uint64_t{1} << 32U;

  uint32_t first = 0;
  uint64_t length = 0;

  [[nodiscard]] TERCET_INLINE bool holds(uint32_t at) const { return at - first < length; }
  [[nodiscard]] bool overlaps(const Arc& other) const {
    return length > 0 && other.length > 0 && (holds(other.first) || other.holds(first));
  }

  /// By a fraction of the edge at both ends, and by more than rounding can move a slot.
  [[nodiscard]] Arc widened(double fraction) const {
    const auto margin = static_cast<uint64_t>(fraction * 1.0001 * 0x1p32) + 4096;
    if (length == 0) return *this;
    if (length + 2 * margin >= whole) return {0, whole};
    return {first - static_cast<uint32_t>(margin), length + 2 * margin};
  }
};

struct Box {
  Arc x, y, z;

  [[nodiscard]] TERCET_INLINE bool holds(const Slot<float>& at) const {
    return x.holds(at.x) && y.holds(at.y) && z.holds(at.z);
  }
  [[nodiscard]] bool overlaps(const Box& other) const {
    return x.overlaps(other.x) && y.overlaps(other.y) && z.overlaps(other.z);
  }
  /// So that it holds all that is within `distance` of it.
  [[nodiscard]] Box widened(double distance, const Cell& cell) const {
    return {x.widened(distance / cell.widths.x), y.widened(distance / cell.widths.y),
            z.widened(distance / cell.widths.z)};
  }
};

}  // namespace tercet::md
