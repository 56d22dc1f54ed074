#pragma once

#include <array>

#include "transport/geometry/transform.hpp"

namespace tercet::transport {

/// An axis-aligned box, for set-up. It starts empty.
struct Bounds {
  Vec3d low{infinity, infinity, infinity};
  Vec3d high{-infinity, -infinity, -infinity};

  void include(const Bounds& other) {
    low = {lesser(low.x, other.low.x), lesser(low.y, other.low.y), lesser(low.z, other.low.z)};
    high = {greater(high.x, other.high.x), greater(high.y, other.high.y),
            greater(high.z, other.high.z)};
  }
  void include(Vec3d point) { include(Bounds{point, point}); }

  [[nodiscard]] Bounds common(const Bounds& other) const {
    return {
        {greater(low.x, other.low.x), greater(low.y, other.low.y), greater(low.z, other.low.z)},
        {lesser(high.x, other.high.x), lesser(high.y, other.high.y), lesser(high.z, other.high.z)}};
  }

  [[nodiscard]] Vec3d centre() const { return 0.5 * (low + high); }
  [[nodiscard]] Vec3d size() const { return high - low; }

  [[nodiscard]] std::array<Vec3d, 8> corners() const {
    std::array<Vec3d, 8> all{};
    for (unsigned i = 0; i < all.size(); ++i) {
      all[i] = {(i & 1U) != 0 ? high.x : low.x, (i & 2U) != 0 ? high.y : low.y,
                (i & 4U) != 0 ? high.z : low.z};
    }
    return all;
  }

  /// These bounds of an inner frame, as seen from the outer one.
  [[nodiscard]] Bounds seen_from_outside(const Transform& frame) const {
    Bounds outer;
    for (const Vec3d corner : corners()) outer.include(frame.point_back(corner));
    return outer;
  }
};

}  // namespace tercet::transport
