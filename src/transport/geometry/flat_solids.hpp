// Convex solids with flat faces.
//
// Every shape answers two questions. `signed_distance` is negative inside, and its size is a lower
// bound on the distance to the surface. `first_span` is the first stretch of a ray inside the shape
// at or beyond the distance `from`.
#pragma once

#include "transport/geometry/span.hpp"

namespace tercet::transport {

struct Box {
  Vec3d half;

  [[nodiscard]] TERCET_INLINE double signed_distance(Vec3d p) const {
    return largest_of(absolute(p) - half);
  }

  [[nodiscard]] TERCET_INLINE Span first_span(const Ray& ray, double from) const {
    const auto [p, d] = ray;
    Span span = overlap({from, infinity}, slab_span(p.x, d.x, -half.x, half.x));
    span = overlap(span, slab_span(p.y, d.y, -half.y, half.y));
    span = overlap(span, slab_span(p.z, d.z, -half.z, half.z));
    return span.empty() ? Span::none() : span;
  }

  /// From inside, with half the work of a span.
  [[nodiscard]] TERCET_INLINE double distance_to_leave(const Ray& ray) const {
    double distance = infinity;
    for (int axis = 0; axis < 3; ++axis) {
      const double rate = ray.direction[axis];
      const double to_face =
          (std::copysign(half[axis], rate) - ray.origin[axis]) * inverse_of(rate);
      distance = rate != 0 && to_face < distance ? to_face : distance;
    }
    return greater(distance, 0.);
  }
};

struct Plane {
  Vec3d normal;  ///< outward, of unit length
  double offset;

  [[nodiscard]] TERCET_INLINE double height(Vec3d p) const { return dot(normal, p) + offset; }
};

/// Four side planes between two planes of constant z: a trd, a trap or a para.
struct Trapezoid {
  std::array<Plane, 4> sides;
  double half_z;

  [[nodiscard]] TERCET_INLINE double signed_distance(Vec3d p) const {
    double distance = abs(p.z) - half_z;
    for (const Plane& side : sides) distance = greater(distance, side.height(p));
    return distance;
  }

  [[nodiscard]] TERCET_INLINE Span first_span(const Ray& ray, double from) const {
    const auto [p, d] = ray;
    Span span = overlap({from, infinity}, slab_span(p.z, d.z, -half_z, half_z));
    for (const Plane& side : sides) {
      span = overlap(span, half_space_span(side.height(p), dot(side.normal, d)));
    }
    return span.empty() ? Span::none() : span;
  }
};

}  // namespace tercet::transport
