// Cones, tubes and spheres. See flat_solids.hpp for what a shape answers.
#pragma once

#include "transport/geometry/wedge.hpp"

namespace tercet::transport {

/// A radius that is linear in z.
struct Taper {
  double radius;  ///< at the middle of its section
  double slope;
  double cosine;  ///< 1 / sqrt(1 + slope^2), which turns a radial distance into a normal one

  [[nodiscard]] TERCET_INLINE double at(double z) const { return radius + slope * z; }
};

/// What lies between two tapers and two planes of constant z.
struct Section {
  double z_low, z_high;
  Taper inner, outer;

  struct End {
    double z, inner, outer;
  };

  static Section between(End low, End high) {
    const auto taper = [&](double from, double to) {
      const double slope = (to - from) / (high.z - low.z);
      return Taper{(from + to) / 2, slope, 1 / std::hypot(1.0, slope)};
    };
    return {low.z, high.z, taper(low.inner, high.inner), taper(low.outer, high.outer)};
  }

  [[nodiscard]] TERCET_INLINE bool hollow() const { return inner.radius > 0; }
  [[nodiscard]] TERCET_INLINE double middle() const { return (z_low + z_high) / 2; }

  [[nodiscard]] TERCET_INLINE bool holds(double r, double z) const {
    const double local = z - middle();
    return r < outer.at(local) && (!hollow() || r > inner.at(local));
  }

  /// Where a ray that is not level meets the first of the two planes.
  [[nodiscard]] TERCET_INLINE double entry_of(const Ray& ray) const {
    return ((ray.direction.z < 0 ? z_high : z_low) - ray.origin.z) / ray.direction.z;
  }

  /// `around(radius, growth)` gives the span within a radius that changes along the ray.
  template <class Around>
  [[nodiscard]] TERCET_INLINE Span first_span(const Ray& ray, double from, const Wedge& wedge,
                                              Around around) const {
    const double z = ray.origin.z - middle();
    const double rate = ray.direction.z;
    Span body{from, infinity};
    if (rate != 0) body = overlap(body, slab_span(ray.origin.z, rate, z_low, z_high));
    if (body.empty()) return Span::none();
    body = overlap(body, around(outer.at(z), outer.slope * rate));
    if (body.empty()) return Span::none();
    const Span bore = hollow() ? around(inner.at(z), inner.slope * rate) : Span::none();
    const Span gap = wedge.cut(ray, body);
    return first_piece<2>(body, {bore, gap});
  }
};

/// A tubs or a cons.
struct Cone {
  Section section;  ///< centred on z = 0
  Wedge wedge;

  [[nodiscard]] TERCET_INLINE double signed_distance(Vec3d p) const {
    const auto& [z_low, z_high, inner, outer] = section;
    const double r = sqrt(p.x * p.x + p.y * p.y);
    double distance = greater(abs(p.z) - z_high, (r - outer.at(p.z)) * outer.cosine);
    if (section.hollow()) distance = greater(distance, (inner.at(p.z) - r) * inner.cosine);
    return greater(distance, wedge.signed_distance(p));
  }

  [[nodiscard]] TERCET_INLINE Span first_span(const Ray& ray, double from) const {
    if (ray.direction.z == 0 && abs(ray.origin.z) >= section.z_high) return Span::none();
    return section.first_span(ray, from, wedge, [&](double radius, double growth) {
      return cone_span(ray, radius, growth);
    });
  }
};

inline Cone tube(double inner, double outer, double half_z, const Wedge& wedge) {
  return {Section::between({-half_z, inner, outer}, {half_z, inner, outer}), wedge};
}

/// The directions within an angle of the +z or -z axis, which a sphere leaves out.
struct PolarCap {
  double pole = 1;  ///< +1 or -1
  double sin = 0, cos = 1;

  static PolarCap from_angle(double pole, double angle) {
    if (angle < 1e-9) return {.pole = pole};
    if (abs(angle - pi / 2) < 1e-12) return {pole, 1, 0};
    return {pole, std::sin(angle), std::cos(angle)};
  }

  [[nodiscard]] TERCET_INLINE double depth(Vec3d p) const {
    return sin > 0 ? pole * p.z * sin - sqrt(p.x * p.x + p.y * p.y) * cos : -infinity;
  }

  /// As Wedge::cut: returns the cap as a hole if it is convex, and otherwise clips `body`.
  TERCET_INLINE Span cut(const Ray& ray, Span& body) const {
    if (sin == 0) return Span::none();
    const double z = pole * ray.origin.z;
    const double rate = pole * ray.direction.z;
    const Span convex =
        cos == 0 ? half_space_span(z, rate) : cone_span(ray, z * sin / cos, rate * sin / cos);
    if (cos > 0) return convex;
    body = overlap(body, convex);
    return Span::none();
  }
};

/// A sphere or an orb.
struct Sphere {
  double inner, outer;
  Wedge wedge;
  PolarCap north, south;

  [[nodiscard]] TERCET_INLINE double signed_distance(Vec3d p) const {
    const double r = norm(p);
    const double radial = inner > 0 ? greater(r - outer, inner - r) : r - outer;
    return greater(greater(radial, wedge.signed_distance(p)),
                   greater(north.depth(p), south.depth(p)));
  }

  [[nodiscard]] TERCET_INLINE Span first_span(const Ray& ray, double from) const {
    Span body = overlap({from, infinity}, ball_span(ray, outer));
    if (body.empty()) return Span::none();
    const std::array holes{inner > 0 ? ball_span(ray, inner) : Span::none(), wedge.cut(ray, body),
                           north.cut(ray, body), south.cut(ray, body)};
    return first_piece(body, holes);
  }
};

}  // namespace tercet::transport
