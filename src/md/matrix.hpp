#pragma once

#include "core/vec3.hpp"

namespace tercet::md {

/// A 3 x 3 matrix, by rows. Vectors are rows too, and multiply it from the left.
template <class T>
struct Mat3 {
  Vec3<T> x, y, z;

  template <class U>
  [[nodiscard]] TERCET_INLINE constexpr Mat3<U> as() const {
    return {x.template as<U>(), y.template as<U>(), z.template as<U>()};
  }
};

using Mat3d = Mat3<double>;

TERCET_INLINE constexpr Mat3d diagonal(double x, double y, double z) {
  return {{x, 0, 0}, {0, y, 0}, {0, 0, z}};
}

TERCET_INLINE constexpr Mat3d scalar_matrix(double value) { return diagonal(value, value, value); }

template <class T>
TERCET_INLINE constexpr Vec3<T> operator*(Vec3<T> v, const Mat3<T>& m) {
  return v.x * m.x + v.y * m.y + v.z * m.z;
}

TERCET_INLINE constexpr Mat3d operator*(const Mat3d& a, const Mat3d& b) {
  return {a.x * b, a.y * b, a.z * b};
}

TERCET_INLINE constexpr Mat3d operator*(double factor, const Mat3d& m) {
  return {factor * m.x, factor * m.y, factor * m.z};
}

TERCET_INLINE constexpr Mat3d operator+(const Mat3d& a, const Mat3d& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

TERCET_INLINE constexpr Mat3d operator-(const Mat3d& a, const Mat3d& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class T>
TERCET_INLINE constexpr Mat3<T> transposed(const Mat3<T>& m) {
  return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

TERCET_INLINE constexpr Mat3d outer(Vec3d a, Vec3d b) { return {a.x * b, a.y * b, a.z * b}; }

TERCET_INLINE constexpr double trace(const Mat3d& m) { return m.x.x + m.y.y + m.z.z; }

TERCET_INLINE constexpr double determinant(const Mat3d& m) { return dot(m.x, cross(m.y, m.z)); }

TERCET_INLINE constexpr Mat3d inverted(const Mat3d& m) {
  return (1 / determinant(m)) *
         transposed(Mat3d{cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)});
}

/// The distances between opposite faces of the cell whose edges are the rows of `edges`.
TERCET_INLINE Vec3d widths_of(const Mat3d& edges) {
  const Mat3d normals = transposed(inverted(edges));
  return {1 / norm(normals.x), 1 / norm(normals.y), 1 / norm(normals.z)};
}

}  // namespace tercet::md
