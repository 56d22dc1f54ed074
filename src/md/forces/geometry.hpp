// From an energy of lengths and angles to the forces on atoms.
#pragma once

#include "md/forces/dual.hpp"
#include "md/forces/force_sum.hpp"

namespace tercet::md {

/// The gradient of a term's energy by one atom, which lies at `arm` from the term's pivot atom.
struct Pull {
  uint32_t atom;
  Vec3d arm, gradient;
};

/// The pivot takes the force that balances the others. Returns the stress.
template <class Real, class... Pulls>
TERCET_INLINE Mat3d apply(const State& state, const ForceSum<Real>& sum, uint32_t pivot,
                          const Pulls&... pulls) {
  (sum.add(state, pulls.atom, -pulls.gradient), ...);
  sum.add(state, pivot, (pulls.gradient + ...));
  return (outer(pulls.arm, -pulls.gradient) + ...);
}

/// 1/x, or 0 for the straight or flat geometry in which a gradient has no direction.
TERCET_INLINE double inverse_or_zero(double x) { return x > 1e-100 ? 1 / x : 0; }

/// The energy of two arms, from `energy(angle, length, length)`. It sets their gradients.
template <class Energy>
TERCET_INLINE double bend(Pull& first, Pull& second, Energy energy) {
  const Vec3d a = first.arm;
  const Vec3d b = second.arm;
  const double ra = norm(a);
  const double rb = norm(b);
  const Vec3d normal = cross(a, b);
  const double area = norm(normal);
  const Dual<3> u = energy(Dual<3>::variable(std::atan2(area, dot(a, b)), 0),
                           Dual<3>::variable(ra, 1), Dual<3>::variable(rb, 2));
  const Vec3d turn = u.slope[0] * inverse_or_zero(area) * normal;
  first.gradient = 1 / (ra * ra) * cross(a, turn) + u.slope[1] / ra * a;
  second.gradient = 1 / (rb * rb) * cross(turn, b) + u.slope[2] / rb * b;
  return u.value;
}

/// The height of `a` above the plane of `b` and `c`, with its gradients by the three.
struct Height {
  double value;
  Vec3d by_a, by_b, by_c;
};

TERCET_INLINE Height height_above(Vec3d a, Vec3d b, Vec3d c) {
  const Vec3d normal = cross(b, c);
  const double inverse_area = (dot(a, normal) < 0 ? -1 : 1) * inverse_or_zero(norm(normal));
  const Vec3d up = inverse_area * normal;
  const double height = dot(a, up);
  const Vec3d in_plane = inverse_area * (a - height * up);
  return {height, up, cross(c, in_plane), cross(in_plane, b)};
}

/// The mean of `energy` at each of three arms' angles to the plane of the others. It adds to their
/// gradients.
template <class Energy>
TERCET_INLINE double invert(std::array<Pull, 3>& pulls, Energy energy) {
  double mean = 0;
  TERCET_UNROLL
  for (std::size_t k = 0; k < 3; ++k) {
    Pull& a = pulls[k];
    Pull& b = pulls[(k + 1) % 3];
    Pull& c = pulls[(k + 2) % 3];
    const Height h = height_above(a.arm, b.arm, c.arm);
    const double shadow = norm(a.arm - h.value * h.by_a);
    const Dual1 u = energy(Dual1::variable(std::atan2(h.value, shadow)));
    const double by_height = u.slope[0] / 3 * inverse_or_zero(shadow);
    mean += u.value / 3;
    a.gradient = a.gradient + by_height * (h.by_a - h.value / dot(a.arm, a.arm) * a.arm);
    b.gradient = b.gradient + by_height * h.by_b;
    c.gradient = c.gradient + by_height * h.by_c;
  }
  return mean;
}

}  // namespace tercet::md
