// A short cut into a mother's bounding tree, for locating points: each cell of a regular grid has
// its own copy of the few leaves that reach into it.
#pragma once

#include <optional>

#include "transport/geometry/bounding_tree.hpp"

namespace tercet::transport {

struct alignas(16) DaughterGrid {
  static constexpr uint32_t none = ~0U;

  Vec3f low;
  uint32_t first_cell;
  Vec3f cells_per_mm;
  Vec3<uint32_t> size;

  /// A point outside the grid gets the nearest cell.
  [[nodiscard]] TERCET_INLINE uint32_t cell_of(Vec3f point) const {
    const auto along = [&](int axis) {
      const float place = clamped((point[axis] - low[axis]) * cells_per_mm[axis], 0.F, 1e9F);
      return lesser(static_cast<uint32_t>(place), size[axis] - 1);
    };
    return first_cell + (along(0) * size.y + along(1)) * size.z + along(2);
  }
};

/// Appends each cell's slice of `branches` to `cells`. A crowded cell gets the whole `tree`. There
/// is no grid where the tree is quick anyway, or where one would take too much memory.
std::optional<DaughterGrid> build_daughter_grid(Slice tree, std::vector<Branch>& branches,
                                                std::vector<Slice>& cells);

}  // namespace tercet::transport
