#pragma once

#include "transport/field/helix.hpp"
#include "transport/physics/tables.hpp"
#include "transport/scoring/scorer.hpp"

namespace tercet::transport {

/// What a track meets and where it is scored, in the memory of the device that steps it.
struct World {
  Navigator navigator;
  Tables tables;
  UniformField field;
  float size;  ///< the diagonal of the world volume
  Source source;
  Scorer scorer;
};

/// Takes a track through a boundary, and says whether it got stuck there.
TERCET_INLINE bool cross(const World& world, Track& track, const Ray& ray, Boundary boundary) {
  track.position = cross_boundary(world.navigator, ray, boundary, track.place, track.stalls);
  return track.stalls > max_stalls;
}

}  // namespace tercet::transport
