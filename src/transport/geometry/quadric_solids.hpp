// Solids between two planes of constant z whose other faces are quadrics. See flat_solids.hpp for
// what a shape answers.
#pragma once

#include "transport/geometry/round_solids.hpp"

namespace tercet::transport {

/// The region where round (x^2 + y^2) + z (twist . p) + linear . p + constant < 0.
struct Quadric {
  double round = 0;
  Vec3d twist{0, 0, 0};
  Vec3d linear{0, 0, 0};
  double constant = -1;

  [[nodiscard]] TERCET_INLINE double value(Vec3d p) const {
    return second_order(p) + dot(linear, p) + constant;
  }

  /// Over a distance s the value f changes by at most |grad f| s + k s^2, where k bounds the
  /// eigenvalues that lead towards zero. This is the s at which that could reach |f|.
  [[nodiscard]] TERCET_INLINE double signed_distance(Vec3d p) const {
    const double f = value(p);
    if (f == 0) return 0;
    const double k = f < 0 ? round + (norm(twist) + twist.z) / 2
                           : greater(-round, 0.) + (norm(twist) - twist.z) / 2;
    const Vec3d slope = gradient(p);
    return 2 * f / (norm(slope) + sqrt(dot(slope, slope) + 4 * greater(k, 0.) * abs(f)));
  }

  /// As Wedge::cut. The equation is expanded at the distance `near`, which should be by the solid.
  TERCET_INLINE Span cut(const Ray& ray, double near, Span& body) const {
    const Vec3d p = ray.at(near);
    const double bend = second_order(ray.direction);
    const double sign = bend < 0 ? -1 : 1;
    const double a = sign * bend;
    const double b = sign * dot(gradient(p), ray.direction) / 2;
    const double c = sign * value(p);
    const Span roots = quadric_span(a, b, c, b * b - a * c, false);
    const Span convex{roots.enter + near, roots.exit + near};
    if (sign < 0) return convex;
    body = overlap(body, convex);
    return Span::none();
  }

 private:
  [[nodiscard]] TERCET_INLINE double second_order(Vec3d p) const {
    return round * (p.x * p.x + p.y * p.y) + p.z * dot(twist, p);
  }
  [[nodiscard]] TERCET_INLINE Vec3d gradient(Vec3d p) const {
    return Vec3d{2 * round * p.x, 2 * round * p.y, dot(twist, p)} + p.z * twist + linear;
  }
};

/// How far along a ray it comes closest to a point.
TERCET_INLINE double closest_approach(const Ray& ray, Vec3d point) {
  return dot(point - ray.origin, ray.direction) / dot(ray.direction, ray.direction);
}

/// A hype, or an arb8 with twisted faces.
struct QuadricSolid {
  std::array<Quadric, 4> faces;
  uint64_t face_count;
  double half_z;
  Vec3d centre;

  [[nodiscard]] TERCET_INLINE double signed_distance(Vec3d p) const {
    double distance = abs(p.z) - half_z;
    for (uint64_t i = 0; i < face_count; ++i) {
      distance = greater(distance, faces[i].signed_distance(p));
    }
    return distance;
  }

  [[nodiscard]] TERCET_INLINE Span first_span(const Ray& ray, double from) const {
    Span body =
        overlap({from, infinity}, slab_span(ray.origin.z, ray.direction.z, -half_z, half_z));
    const double near = closest_approach(ray, centre);
    std::array<Span, 4> holes{};
    for (uint64_t i = 0; i < holes.size(); ++i) {
      if (body.empty()) return Span::none();
      holes[i] = i < face_count ? faces[i].cut(ray, near, body) : Span::none();
    }
    return first_piece(body, holes);
  }
};

/// As in Geant4, its safety is that of the cone inside it or of the cylinder around it.
struct Paraboloid {
  Quadric face;
  Section cone;  ///< through the rims, and wider at the top

  [[nodiscard]] TERCET_INLINE double signed_distance(Vec3d p) const {
    const double r = sqrt(p.x * p.x + p.y * p.y);
    const double radial = face.value(p) < 0
                              ? lesser((r - cone.outer.at(p.z)) * cone.outer.cosine, -no_safety)
                              : greater(r - cone.outer.at(cone.z_high), no_safety);
    return greater(abs(p.z) - cone.z_high, radial);
  }

  [[nodiscard]] TERCET_INLINE Span first_span(const Ray& ray, double from) const {
    Span body = overlap({from, infinity},
                        slab_span(ray.origin.z, ray.direction.z, cone.z_low, cone.z_high));
    face.cut(ray, closest_approach(ray, {0, 0, 0}), body);
    return body.empty() ? Span::none() : body;
  }
};

}  // namespace tercet::transport
