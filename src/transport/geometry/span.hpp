// The stretch of a ray that lies in a convex region. Every solid is built from these.
#pragma once

#include <array>

#include "transport/geometry/transform.hpp"

namespace tercet::transport {

/// Gaps and slivers shorter than this along a ray (mm) are rounding, and are passed over.
inline constexpr double sliver = 1e-9;

/// A signed distance that tells the side of a surface and no more.
inline constexpr double no_safety = 1e-100;

/// Distances along a ray. Regions are open: a ray that lies in a face is outside.
struct Span {
  double enter = -infinity;
  double exit = infinity;

  [[nodiscard]] TERCET_INLINE bool empty() const { return !(enter < exit); }
  [[nodiscard]] TERCET_INLINE static Span none() { return {infinity, -infinity}; }
};

TERCET_INLINE Span overlap(Span a, Span b) {
  return {greater(a.enter, b.enter), lesser(a.exit, b.exit)};
}

/// Where height + t rate < 0.
TERCET_INLINE Span half_space_span(double height, double rate) {
  if (rate == 0) return height < 0 ? Span{} : Span::none();
  const double t = -height * inverse_of(rate);
  return rate > 0 ? Span{-infinity, t} : Span{t, infinity};
}

/// Where low < start + t rate < high.
TERCET_INLINE Span slab_span(double start, double rate, double low, double high) {
  if (rate == 0) return low < start && start < high ? Span{} : Span::none();
  const double inverse = inverse_of(rate);
  const double a = (low - start) * inverse;
  const double b = (high - start) * inverse;
  return rate > 0 ? Span{a, b} : Span{b, a};
}

/// Where a t^2 + 2 b t + c < 0, given the discriminant b^2 - a c. For a < 0 that holds on two
/// rays, and `later` picks one.
TERCET_INLINE Span quadric_span(double a, double b, double c, double discriminant, bool later) {
  if (a == 0) return half_space_span(c, 2 * b);
  if (a > 0 && discriminant <= 0) return Span::none();
  const double q = -(b + std::copysign(sqrt(greater(discriminant, 0.0)), b));
  const double one = q * inverse_of(a);
  const double other = q != 0 ? c * inverse_of(q) : one;
  const Span roots{lesser(one, other), greater(one, other)};
  if (a > 0) return roots;
  return later ? Span{roots.exit, infinity} : Span{-infinity, roots.enter};
}

/// Where the distance from the z axis is under radius + t growth: a cylinder or one nappe of a
/// cone.
TERCET_INLINE Span cone_span(const Ray& ray, double radius, double growth) {
  const auto [p, d] = ray;
  const double a = d.x * d.x + d.y * d.y - growth * growth;
  const double b = p.x * d.x + p.y * d.y - radius * growth;
  const double c = p.x * p.x + p.y * p.y - radius * radius;
  // Lagrange's identity gives b^2 - a c without the cancellation that spoils it for distant rays.
  const double discriminant = square(radius * d.x - growth * p.x) +
                              square(radius * d.y - growth * p.y) - square(p.x * d.y - p.y * d.x);
  const Span span = quadric_span(a, b, c, discriminant, growth > 0);
  // A ray no steeper than the cone meets one nappe only, which may be the wrong one.
  if (a < 0) return span;
  if (a > 0) return radius * a > growth * b ? span : Span::none();
  return overlap(span, half_space_span(-radius, -growth));
}

TERCET_INLINE Span ball_span(const Ray& ray, double radius) {
  const auto [p, d] = ray;
  const Vec3d moment = cross(p, d);
  const double a = dot(d, d);
  return quadric_span(a, dot(p, d), dot(p, p) - radius * radius,
                      a * radius * radius - dot(moment, moment), false);
}

/// The first part of `body` that is in none of the holes.
template <std::size_t Count>
TERCET_INLINE Span first_piece(Span body, const std::array<Span, Count>& holes) {
  for (std::size_t pass = 0; pass < Count; ++pass) {
    for (const Span& hole : holes) {
      if (hole.enter <= body.enter + sliver && body.enter < hole.exit) body.enter = hole.exit;
    }
  }
  for (const Span& hole : holes) {
    if (!hole.empty() && hole.enter > body.enter) body.exit = lesser(body.exit, hole.enter);
  }
  return body.empty() ? Span::none() : body;
}

}  // namespace tercet::transport
