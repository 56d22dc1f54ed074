#pragma once

#include "transport/geometry/span.hpp"

namespace tercet::transport {

/// A range of azimuth about the z axis.
struct Wedge {
  double start = 0;
  double opening = 2 * pi;
  double start_x = 0, start_y = 0, end_x = 0, end_y = 0;  ///< outward normals of the two faces

  static Wedge from_angles(double start, double opening) {
    if (opening >= 2 * pi - 1e-9) return {.start = start};
    const double end = start + opening;
    return {start, opening, std::sin(start), -std::cos(start), -std::sin(end), std::cos(end)};
  }

  [[nodiscard]] TERCET_INLINE bool full() const { return opening == 2 * pi; }

  [[nodiscard]] TERCET_INLINE double signed_distance(Vec3d p) const {
    if (full()) return -infinity;
    const double a = start_x * p.x + start_y * p.y;
    const double b = end_x * p.x + end_y * p.y;
    return opening <= pi ? greater(a, b) : lesser(a, b);
  }

  /// Either the wedge is convex, and clips `body`, or its complement is, and is returned as a hole.
  TERCET_INLINE Span cut(const Ray& ray, Span& body) const {
    if (full()) return Span::none();
    const auto [p, d] = ray;
    const double sign = opening <= pi ? 1 : -1;
    const Span convex = overlap(
        half_space_span(sign * (start_x * p.x + start_y * p.y),
                        sign * (start_x * d.x + start_y * d.y)),
        half_space_span(sign * (end_x * p.x + end_y * p.y), sign * (end_x * d.x + end_y * d.y)));
    if (sign < 0) return convex;
    body = overlap(body, convex);
    return Span::none();
  }
};

}  // namespace tercet::transport
