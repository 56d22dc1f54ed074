// See flat_solids.hpp for what a shape answers.
#pragma once

#include "transport/geometry/quadric_solids.hpp"

namespace tercet::transport {

struct ValueAndSlope {
  double value, slope;
};

/// The one root between `below`, where a function is negative, and `above`, where it is not.
/// Newton's method, which bisects whenever it would leave the bracket or is slow.
template <class Function>
TERCET_INLINE double bracketed_root(Function function, double below, double above,
                                    double resolution) {
  double x = (below + above) / 2;
  for (int i = 0; i < 100 && abs(above - below) > resolution; ++i) {
    const auto [value, slope] = function(x);
    (value < 0 ? below : above) = x;
    const double next = x - value / slope;
    if (abs(next - x) <= resolution) return next;
    x = i < 40 && (next - below) * (next - above) < 0 ? next : (below + above) / 2;
  }
  return x;
}

struct Torus {
  double inner, outer;  ///< radii of the tube
  double swept;         ///< radius of its centre line, greater than `outer`
  Wedge wedge;

  [[nodiscard]] TERCET_INLINE double signed_distance(Vec3d p) const {
    const double r = sqrt(square(sqrt(p.x * p.x + p.y * p.y) - swept) + p.z * p.z);
    return greater(inner > 0 ? greater(r - outer, inner - r) : r - outer, wedge.signed_distance(p));
  }

  [[nodiscard]] TERCET_INLINE Span first_span(const Ray& ray, double from) const {
    Span reach = overlap({from, infinity}, slab_span(ray.origin.z, ray.direction.z, -outer, outer));
    reach = overlap(reach, ball_span(ray, swept + outer));
    const Span gap = wedge.cut(ray, reach);
    if (reach.empty()) return Span::none();
    const Spans bodies = spans_within(ray, outer);
    if (bodies[0].empty() && bodies[1].empty()) return Span::none();
    const Spans bores = inner > 0 ? spans_within(ray, inner) : Spans{Span::none(), Span::none()};
    const std::array holes{bores[0], bores[1], gap};
    const Span first = first_piece(overlap(reach, bodies[0]), holes);
    return first.empty() ? first_piece(overlap(reach, bodies[1]), holes) : first;
  }

 private:
  using Spans = std::array<Span, 2>;

  /// Where a line is within `radius` of the centre line, in order. At a length s from the line's
  /// point nearest the origin, that is where s^4 + 2 A s^2 + 4 B s + C < 0. The quartic's turning
  /// points part its roots, which are found from the distance itself, as that keeps its digits.
  [[nodiscard]] TERCET_OUTLINE Spans spans_within(Ray ray, double radius) const {
    const double near = closest_approach(ray, {0, 0, 0});
    const double speed = norm(ray.direction);
    const Ray line{ray.at(near), (1 / speed) * ray.direction};
    const double rate = line.direction.z;
    const double a =
        dot(line.origin, line.origin) - square(radius) + square(swept) * (2 * rate * rate - 1);
    const double b = 2 * square(swept) * line.origin.z * rate;
    const auto cubic = [&](double s) { return ValueAndSlope{(s * s + a) * s + b, 3 * s * s + a}; };
    const auto excess = [&](double s) {
      const Vec3d p = line.at(s);
      const double r = sqrt(p.x * p.x + p.y * p.y);
      const double outward = (p.x * line.direction.x + p.y * line.direction.y) / r;
      return ValueAndSlope{square(r - swept) + p.z * p.z - square(radius),
                           2 * ((r - swept) * outward + p.z * rate)};
    };

    const double far = 2 * (swept + radius);
    const double resolution = 1e-15 * far;
    const double bend = sqrt(greater(-a / 3, 0.));
    const std::array<double, 5> knots{-far, -bend, bend, far, far};
    Spans spans{Span::none(), Span::none()};
    std::size_t found = 0;
    double last = -far;
    bool inside = false;
    for (std::size_t i = 0; i < 4 && found < spans.size(); ++i) {
      double turn = far;
      if (i < 3) {
        const bool rising = cubic(knots[i]).value < 0;
        if (rising == (cubic(knots[i + 1]).value < 0)) continue;
        turn =
            bracketed_root(cubic, knots[rising ? i : i + 1], knots[rising ? i + 1 : i], resolution);
      }
      if ((excess(turn).value < 0) != inside) {
        const double root =
            bracketed_root(excess, inside ? last : turn, inside ? turn : last, resolution);
        (inside ? spans[found++].exit : spans[found].enter) = near + root / speed;
        inside = !inside;
      }
      last = turn;
    }
    return spans;
  }
};

}  // namespace tercet::transport
