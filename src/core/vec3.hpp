#pragma once

#include "core/math.hpp"

namespace tercet {

template <class T>
struct Vec3 {
  T x, y, z;

  template <class U>
  [[nodiscard]] TERCET_INLINE constexpr Vec3<U> as() const {
    return {static_cast<U>(x), static_cast<U>(y), static_cast<U>(z)};
  }
  TERCET_INLINE constexpr T operator[](int axis) const {
    if (axis == 0) return x;
    return axis == 1 ? y : z;
  }
};

using Vec3d = Vec3<double>;
using Vec3f = Vec3<float>;

template <class T>
TERCET_INLINE constexpr Vec3<T> operator+(Vec3<T> a, Vec3<T> b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class T>
TERCET_INLINE constexpr Vec3<T> operator-(Vec3<T> a, Vec3<T> b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class T>
TERCET_INLINE constexpr Vec3<T> operator-(Vec3<T> a) {
  return {-a.x, -a.y, -a.z};
}

template <class T>
TERCET_INLINE constexpr Vec3<T> operator*(T factor, Vec3<T> a) {
  return {factor * a.x, factor * a.y, factor * a.z};
}

template <class T>
TERCET_INLINE constexpr T dot(Vec3<T> a, Vec3<T> b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class T>
TERCET_INLINE constexpr Vec3<T> cross(Vec3<T> a, Vec3<T> b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

template <class T>
TERCET_INLINE T norm(Vec3<T> a) {
  return sqrt(dot(a, a));
}

template <class T>
TERCET_INLINE Vec3<T> normalized(Vec3<T> a) {
  return (1 / norm(a)) * a;
}

template <class T>
TERCET_INLINE constexpr T largest_of(Vec3<T> a) {
  return greater(greater(a.x, a.y), a.z);
}

template <class T>
TERCET_INLINE Vec3<T> absolute(Vec3<T> a) {
  return {abs(a.x), abs(a.y), abs(a.z)};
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

}  // namespace tercet
