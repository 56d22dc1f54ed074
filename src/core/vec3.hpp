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

}  // namespace tercet
