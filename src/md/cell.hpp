#pragma once

#include "md/system.hpp"

namespace tercet::md {

struct Cell {
  Mat3d edges;
  Mat3d inverse;
  Vec3d periodic;  ///< 1 along an edge that repeats, 0 along an open one
  Vec3d widths;
  double volume;

  TERCET_INLINE void set_edges(const Mat3d& rows) {
    edges = rows;
    inverse = inverted(rows);
    widths = widths_of(rows);
    volume = abs(determinant(rows));
  }

  /// The whole cells between a vector and its image in the cell about the origin.
  [[nodiscard]] TERCET_INLINE Vec3d image_of(Vec3d r) const {
    const Vec3d s = r * inverse;
    return {periodic.x * std::floor(s.x + 0.5), periodic.y * std::floor(s.y + 0.5),
            periodic.z * std::floor(s.z + 0.5)};
  }

  /// This is the nearest image of any vector that has one shorter than half of each width.
  [[nodiscard]] TERCET_INLINE Vec3d wrapped(Vec3d r) const { return r - image_of(r) * edges; }
};

inline Cell make_cell(const Mat3d& edges, Boundary boundary) {
  Cell cell{};
  cell.set_edges(edges);
  const double in_plane = boundary == Boundary::none ? 0 : 1;
  cell.periodic = {in_plane, in_plane, boundary == Boundary::slab ? 0 : in_plane};
  return cell;
}

}  // namespace tercet::md
