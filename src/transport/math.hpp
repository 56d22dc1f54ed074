// Small differences and turns in FP32, for host and device.
#pragma once

#include "core/vec3.hpp"

namespace tercet::transport {

/// e^x - 1, with a relative error under 2e-6. Several times quicker than the C library's.
TERCET_INLINE float exp_minus_1(float x) {
  if (abs(x) > 0.25F) return exp(x) - 1;
  return x + x * x * (0.5F + x * (1.F / 6 + x * (1.F / 24 + x * (1.F / 120 + x * (1.F / 720)))));
}

/// ln(1 + x), with a relative error under 2e-6. The series is that of 2 artanh(x / (2 + x)).
TERCET_INLINE float log_1_plus(float x) {
  if (abs(x) > 0.25F) return log(1 + x);
  const float z = x / (2 + x);
  const float z2 = z * z;
  return z * (2 + z2 * (2.F / 3 + z2 * (2.F / 5 + z2 * (2.F / 7))));
}

/// The vector at an azimuth in the plane normal to a unit `axis`. The basis is that of
/// Duff et al., JCGT 6 (2017) 1, which has no singular direction.
TERCET_INLINE Vec3f perpendicular(Vec3f axis, SinCos azimuth) {
  const float sign = axis.z < 0 ? -1.F : 1.F;
  const float a = -1 / (sign + axis.z);
  const float b = axis.x * axis.y * a;
  const Vec3f first{1 + sign * axis.x * axis.x * a, sign * b, -sign * axis.x};
  const Vec3f second{b, sign + axis.y * axis.y * a, -axis.y};
  return azimuth.cos * first + azimuth.sin * second;
}

/// A unit `direction` turned by an angle towards the unit vector `side`, which is normal to it.
TERCET_INLINE Vec3f deflected(Vec3f direction, Vec3f side, SinCos angle) {
  return normalized(angle.cos * direction + angle.sin * side);
}

}  // namespace tercet::transport
