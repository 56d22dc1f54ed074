// Tessellated and extruded solids. See flat_solids.hpp for what a shape answers.
#pragma once

#include "transport/geometry/bounding_tree.hpp"
#include "transport/geometry/span.hpp"

namespace tercet::transport {

struct Triangle {
  Vec3d a, b, c;

  [[nodiscard]] TERCET_INLINE double squared_distance(Vec3d p) const {
    const Vec3d normal = cross(b - a, c - a);
    double to_rim = infinity;
    bool over_face = true;
    const auto edge = [&](Vec3d start, Vec3d end) {
      const Vec3d along = end - start;
      const Vec3d offset = p - start;
      const Vec3d gap = offset - clamped(dot(offset, along) / dot(along, along), 0., 1.) * along;
      to_rim = lesser(to_rim, dot(gap, gap));
      over_face = over_face && dot(cross(along, offset), normal) > 0;
    };
    edge(a, b);
    edge(b, c);
    edge(c, a);
    return over_face ? square(dot(p - a, normal)) / dot(normal, normal) : to_rim;
  }
};

/// Meets triangles so that no ray slips between two or hits both (Woop et al., JCGT 2 (2013) 65).
/// Space is sheared to put the ray on the z axis. Each fma is explicit, so that a vertex is rounded
/// alike in all its triangles.
class ShearedRay {
 public:
  TERCET_INLINE explicit ShearedRay(const Ray& ray) : origin_(ray.origin) {
    const Vec3d size = absolute(ray.direction);
    if (size.x > size.z || size.y > size.z) axis_ = size.x > size.y ? 0 : 1;
    const Vec3d d = permuted(ray.direction);
    shear_ = {-d.x / d.z, -d.y / d.z, 1 / d.z};
  }

  /// The distance along the line, of either sign, or minus infinity for a miss.
  [[nodiscard]] TERCET_INLINE double distance_to(const Triangle& triangle) const {
    const Vec3d a = sheared(triangle.a);
    const Vec3d b = sheared(triangle.b);
    const Vec3d c = sheared(triangle.c);
    const Vec3d weights{area(b, c), area(c, a), area(a, b)};
    const bool side = on_left(weights.x, b, c);
    if (on_left(weights.y, c, a) != side || on_left(weights.z, a, b) != side) return -infinity;
    const double total = weights.x + weights.y + weights.z;
    return total == 0 ? -infinity : shear_.z * dot(weights, {a.z, b.z, c.z}) / total;
  }

 private:
  [[nodiscard]] TERCET_INLINE Vec3d permuted(Vec3d v) const {
    if (axis_ == 2) return v;
    return axis_ == 0 ? Vec3d{v.y, v.z, v.x} : Vec3d{v.z, v.x, v.y};
  }

  [[nodiscard]] TERCET_INLINE Vec3d sheared(Vec3d vertex) const {
    const Vec3d v = permuted(vertex - origin_);
    return {std::fma(shear_.x, v.z, v.x), std::fma(shear_.y, v.z, v.y), v.z};
  }

  /// Kahan's determinant, whose sign is exact.
  TERCET_INLINE static double area(Vec3d u, Vec3d v) {
    const double product = u.y * v.x;
    return std::fma(u.x, v.y, -product) + std::fma(-u.y, v.x, product);
  }

  /// A ray that meets an edge is taken to pass at (e, e^2), for a vanishing e.
  TERCET_INLINE static bool on_left(double area, Vec3d u, Vec3d v) {
    if (area != 0) return area > 0;
    return u.y != v.y ? u.y > v.y : v.x > u.x;
  }

  Vec3d origin_;
  Vec3d shear_{};
  int axis_ = 2;
};

/// A closed surface. A point is inside if a ray from it crosses an odd number of triangles.
struct Mesh {
  uint32_t first_triangle;
  Slice tree;
  bool boxed;  ///< whether the safety outside is only that of the box around it, as in Geant4
};

struct MeshView {
  const Mesh& mesh;
  const Triangle* triangles;
  const Branch* branches;
  double enough;  ///< no distance need be known beyond this

  [[nodiscard]] TERCET_INLINE double signed_distance(Vec3d p) const {
    const Crossings above = crossings({p, {0, 0, 1}}, 0);
    if (!above.odd && mesh.boxed) {
      return greater<double>(BlurredPoint(p).gap_to(branches[mesh.tree.first]), no_safety);
    }
    const double distance = enough > 0 ? unsigned_distance(p, lesser(enough, above.first)) : 0;
    return (above.odd ? -1 : 1) * greater(distance, no_safety);
  }

  [[nodiscard]] TERCET_INLINE Span first_span(const Ray& ray, double from) const {
    for (double start = from;;) {
      const Crossings ahead = crossings(ray, start);
      if (ahead.odd) return {start, ahead.first};
      if (ahead.first == infinity) return Span::none();
      if (ahead.first < ahead.second) return {ahead.first, ahead.second};
      start = ahead.second;  // it only touches an edge
    }
  }

 private:
  struct Crossings {
    double first = infinity, second = infinity;
    bool odd = false;
  };

  [[nodiscard]] TERCET_OUTLINE Crossings crossings(Ray ray, double beyond) const {
    const BlurredPoint blurred(ray.origin);
    const Vec3f reciprocals = reciprocals_of(ray.direction);
    const ShearedRay sheared(ray);
    Crossings found;
    walk(
        branches, mesh.tree,
        [&](const Branch& box) { return blurred.sees(box, reciprocals, 1e30F); },
        [&](uint32_t i) {
          const double t = sheared.distance_to(triangles[i]);
          if (t > beyond) {
            found = {lesser(found.first, t), clamped(t, found.first, found.second), !found.odd};
          }
          return false;
        });
    return found;
  }

  /// To the nearest triangle, or `limit` if that is less.
  [[nodiscard]] TERCET_INLINE double unsigned_distance(Vec3d p, double limit) const {
    const BlurredPoint blurred(p);
    // The walk's order is fixed, so a descent into the nearer box first finds it a good limit.
    uint32_t at = mesh.tree.first;
    while (branches[at].daughter == Branch::inner) {
      const uint32_t other = branches[++at].after;
      if (blurred.squared_gap_to(branches[other]) < blurred.squared_gap_to(branches[at]))
        at = other;
    }
    double nearest = lesser(square(limit), triangles[branches[at].daughter].squared_distance(p));
    walk(
        branches, mesh.tree,
        [&](const Branch& box) { return blurred.squared_gap_to(box) < nearest; },
        [&](uint32_t i) {
          nearest = lesser(nearest, triangles[i].squared_distance(p));
          return false;
        });
    return sqrt(nearest);
  }
};

}  // namespace tercet::transport
