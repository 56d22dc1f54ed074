#pragma once

#include "core/vec3.hpp"

namespace tercet::transport {

struct Ray {
  Vec3d origin;
  Vec3d direction;  ///< of unit length to FP32's accuracy only, so no formula assumes it

  [[nodiscard]] TERCET_INLINE Vec3d at(double distance) const {
    return origin + distance * direction;
  }
};

/// Takes an outer frame to an inner one: inner = R (outer - shift). R may include a reflection.
struct Transform {
  Vec3d shift{0, 0, 0};
  uint64_t rotates = 0;  ///< zero when R is the identity; as wide as its neighbours, for no padding
  Vec3d row_x{1, 0, 0};
  Vec3d row_y{0, 1, 0};
  Vec3d row_z{0, 0, 1};

  [[nodiscard]] TERCET_INLINE Vec3d vector(Vec3d v) const {
    return rotates != 0 ? Vec3d{dot(row_x, v), dot(row_y, v), dot(row_z, v)} : v;
  }
  [[nodiscard]] TERCET_INLINE Vec3d operator()(Vec3d point) const { return vector(point - shift); }
  [[nodiscard]] TERCET_INLINE Ray operator()(const Ray& ray) const {
    return {(*this)(ray.origin), vector(ray.direction)};
  }

  // For a transform that is known not to rotate.
  [[nodiscard]] TERCET_INLINE Vec3d shifted(Vec3d point) const { return point - shift; }
  [[nodiscard]] TERCET_INLINE Ray shifted(const Ray& ray) const {
    return {ray.origin - shift, ray.direction};
  }

  /// R's transpose times v, which undoes `vector`.
  [[nodiscard]] Vec3d vector_back(Vec3d v) const { return v.x * row_x + v.y * row_y + v.z * row_z; }
  [[nodiscard]] Vec3d point_back(Vec3d point) const { return vector_back(point) + shift; }

  [[nodiscard]] Transform inverse() const {
    return {-vector(shift), rotates, vector({1, 0, 0}), vector({0, 1, 0}), vector({0, 0, 1})};
  }

  /// This transform, followed by `inner`.
  [[nodiscard]] Transform then(const Transform& inner) const {
    return {point_back(inner.shift), rotates | inner.rotates, vector_back(inner.row_x),
            vector_back(inner.row_y), vector_back(inner.row_z)};
  }
};

}  // namespace tercet::transport
