#pragma once

#include "transport/field/field_map.hpp"
#include "transport/field/helix.hpp"
#include "transport/physics/tables.hpp"
#include "transport/scoring/scorer.hpp"
#include "transport/tracking/woodcock.hpp"

namespace tercet::transport {

/// What a track meets and where it is scored, in the memory of the device that steps it.
struct World {
  Navigator navigator;
  Tables tables;
  WoodcockView woodcock;
  UniformField field;
  FieldsView maps;
  float size;  ///< the diagonal of the world volume
  Source source;
  Scorer scorer;
};

/// Each kind of step has a loop or a kernel of its own, and pays for no other's branches.
enum class Motion : uint8_t { photon, straight, curved, mapped };

/// How far a step went.
struct Progression {
  float length = 0;            ///< the true path
  float advance = 0;           ///< the part of it along the line or curve
  bool by_scattering = false;  ///< whether that limited it
  Vec3d end{};                 ///< on the boundary, if the track has been pushed past one
};

/// Takes a track through a boundary, and says whether it got stuck there.
template <Repertoire R>
TERCET_INLINE bool cross(const World& world, Track& track, const Ray& ray, Boundary boundary) {
  track.position = cross_boundary<R>(world.navigator, ray, boundary, track.place, track.stalls);
  return track.stalls > max_stalls;
}

/// Searches from the world down, as a code has to whose secondaries inherit no place.
template <Repertoire R>
TERCET_INLINE void relocate(const Navigator& navigator, Track& track) {
  const Place found = navigator.locate<R>(Place::world(), track.position);
  if (!found.outside()) track.place = found;
}

}  // namespace tercet::transport
