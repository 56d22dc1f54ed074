#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/device/memory.hpp"
#include "transport/field/field_map.hpp"
#include "transport/geometry/bounds.hpp"

namespace tercet::transport {

inline constexpr std::size_t max_field_points = 1U << 26U;

/// Owns the points of a FieldGrid. With none it is no field.
struct FieldMap {
  GridKind kind = GridKind::cartesian;
  Bounds extent;          ///< of a cylindrical map: r along x, and nothing along y
  Vec3<uint32_t> size{};  ///< at least 2 along each axis, but 1 along a cylindrical map's y
  std::vector<FieldPoint> points;

  /// In the map's own coordinates.
  [[nodiscard]] Vec3d position_of(std::size_t point) const;
  [[nodiscard]] FieldGrid grid(Memory& memory) const;
};

struct Fields {
  std::vector<FieldMap> maps;
  std::vector<uint32_t> map_of_label;  ///< empty if the first holds everywhere

  [[nodiscard]] FieldsView view(Memory& memory) const;
};

/// In tesla, of a position in mm.
using FieldFunction = std::function<Vec3d(Vec3d)>;

/// A map, and how it compares with its function at seeded points. Fields are in tesla.
struct SampledField {
  FieldMap map;
  bool uniform = false;
  double peak = 0;
  double largest_error = 0, rms_error = 0;
  Vec3d peak_position{}, worst_position{};
};

/// Covers the part of `box` that has a field with a grid, which is cylindrical if the field is
/// symmetric about the z axis. It is refined until the largest error is under `tolerance` of the
/// peak, or it has `most_points`. Errors are sought all over it, and more densely in `parts`.
SampledField sample_field(const FieldFunction& field, const Bounds& box,
                          std::span<const Bounds> parts, double tolerance, std::size_t most_points);

}  // namespace tercet::transport
