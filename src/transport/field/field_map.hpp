// A magnetic field on an even grid, interpolated linearly. Beyond the grid it is zero.
#pragma once

#include "core/vec3.hpp"

namespace tercet::transport {

enum class GridKind : uint8_t {
  cartesian,    ///< (Bx, By, Bz) at (x, y, z)
  cylindrical,  ///< (Br, Bphi, Bz) at (r, 0, z), the same at every azimuth
};

struct alignas(16) FieldPoint {
  Vec3f tesla;
};

struct FieldGrid {
  GridKind kind;
  Vec3f low;
  Vec3f cells_per_mm;
  Vec3<uint32_t> size;       ///< in points, with the last index running fastest
  float stride;              ///< the longest leg of a path on the grid or beside it
  const FieldPoint* points;  ///< null where there is no field

  [[nodiscard]] TERCET_INLINE Vec3f at(Vec3f position) const {
    if (kind == GridKind::cartesian) return sample<true>(position);
    const Vec3f own = on_grid(position);
    const Vec3f b = sample<false>(own);
    const float inverse = own.x > 1e-18F ? 1 / own.x : 0;
    return {(b.x * position.x - b.y * position.y) * inverse,
            (b.x * position.y + b.y * position.x) * inverse, b.z};
  }

  /// How far a path may go from here before it has to look at the field again.
  [[nodiscard]] TERCET_INLINE float reach(Vec3f position) const {
    if (points == nullptr) return 1e30F;
    const Vec3f offset = on_grid(position) - low;
    float gap = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const float width = static_cast<float>(size[axis] - 1) / cells_per_mm[axis];
      gap = greater(gap, greater(-offset[axis], offset[axis] - width));
    }
    return greater(gap, stride);
  }

 private:
  [[nodiscard]] TERCET_INLINE Vec3f on_grid(Vec3f p) const {
    return kind == GridKind::cartesian ? p : Vec3f{sqrt(p.x * p.x + p.y * p.y), 0, p.z};
  }

  template <bool WithY>
  [[nodiscard]] TERCET_INLINE Vec3f sample(Vec3f p) const {
    const Vec3f place{(p.x - low.x) * cells_per_mm.x, (p.y - low.y) * cells_per_mm.y,
                      (p.z - low.z) * cells_per_mm.z};
    const Vec3f beyond = place - size.as<float>();
    if (points == nullptr || largest_of(-place) > 0 || largest_of(beyond) > -0.9999F) return {};
    const Vec3<uint32_t> cell{lesser(static_cast<uint32_t>(place.x), size.x - 2),
                              WithY ? lesser(static_cast<uint32_t>(place.y), size.y - 2) : 0,
                              lesser(static_cast<uint32_t>(place.z), size.z - 2)};
    const Vec3f share = place - cell.as<float>();
    const auto blend = [](Vec3f a, Vec3f b, float f) { return a + f * (b - a); };
    const auto plane = [&](uint32_t x) {
      const FieldPoint* row = points + (std::size_t{x} * size.y + cell.y) * size.z + cell.z;
      const Vec3f near = blend(row[0].tesla, row[1].tesla, share.z);
      if constexpr (!WithY) return near;
      return blend(near, blend(row[size.z].tesla, row[size.z + 1].tesla, share.z), share.y);
    };
    return blend(plane(cell.x), plane(cell.x + 1), share.x);
  }
};

/// Each logical volume is in one of several fields.
struct FieldsView {
  const FieldGrid* grids = nullptr;         ///< null if the field is uniform
  const uint32_t* grid_of_label = nullptr;  ///< null if all are in the first

  [[nodiscard]] TERCET_INLINE const FieldGrid& in(uint32_t label) const {
    return grids[grid_of_label != nullptr ? grid_of_label[label] : 0];
  }
};

}  // namespace tercet::transport
