// Woodcock's tracking of photons. Inside an envelope, a volume with many boundaries, a photon hops
// over them all at a rate that bounds those of every material there. Where it lands, it interacts
// with the chance that the true rate bears to that bound, so its free paths are as they should be.
#pragma once

#include "transport/geometry/navigator.hpp"
#include "transport/physics/grid.hpp"

namespace tercet::transport {

struct WoodcockView {
  static constexpr uint32_t none = ~0U;
  static constexpr uint32_t inner = ~1U;  ///< no envelope, but somewhere placed in one

  const uint32_t* envelope_of;  ///< by volume; null if photons never hop
  const float* bounds;          ///< by envelope and EnergyGrid cell; zero where hops do not pay

  /// The bounding rate per mm, or zero. Unless it is zero, `place` has risen to the envelope.
  template <Repertoire R>
  [[nodiscard]] TERCET_INLINE float rise(const Navigator& navigator, Place& place,
                                         float energy) const {
    if (envelope_of == nullptr) return 0;
    for (; !place.outside(); navigator.ascend<R>(place)) {
      const uint32_t envelope = envelope_of[navigator.nodes[place.nodes[0]].volume];
      if (envelope == none) break;
      if (envelope != inner)
        return bounds[std::size_t{envelope} * EnergyGrid::cells + EnergyGrid::cell(energy).index];
    }
    return 0;
  }
};

/// How far a ray runs in a box that it starts in, or zero.
TERCET_INLINE float room_in(const Branch& box, const Ray& ray) {
  const Vec3f p = ray.origin.as<float>();
  const Vec3f d = ray.direction.as<float>();
  float room = largest_of(box.low - p) < 0 && largest_of(p - box.high) < 0 ? 1e30F : 0;
  for (int axis = 0; axis < 3; ++axis) {
    const float gap = d[axis] > 0 ? box.high[axis] - p[axis] : p[axis] - box.low[axis];
    room = lesser(room, abs(gap) / greater(abs(d[axis]), 1e-20F));
  }
  return room;
}

}  // namespace tercet::transport
