#pragma once

#include "transport/geometry/crossing.hpp"
#include "transport/tracking/track.hpp"

namespace tercet::transport {

/// A particle that is given, and not fired by the gun.
struct Primary {
  Vec3d position;
  double energy;
  double time;  ///< in ns
  Random random;
  Vec3f direction;
  uint32_t event;
  Place place;  ///< inside the world
  Particle particle;
};

/// Fires one primary for each event, unless it has a list of them.
struct Source {
  Particle particle;
  bool isotropic;
  double energy;
  Vec3d position;
  Vec3f direction;  ///< unused if isotropic
  uint64_t seed;
  const Primary* list = nullptr;

  [[nodiscard]] TERCET_INLINE Vec3f direction_in(uint32_t event) const {
    return isotropic ? Random(seed, 2 * uint64_t{event} + 1).isotropic() : direction;
  }

  /// Its place is outside if the gun is, or if it stands on the world's surface and points out.
  template <Repertoire R = Repertoire::any>
  [[nodiscard]] TERCET_INLINE Track primary(const Navigator& navigator, uint32_t event) const {
    if (list != nullptr) return track_of(list[event]);
    Track track{};
    track.direction = direction_in(event);
    track.position = position + push_length(position) * track.direction.as<double>();
    track.energy = energy;
    track.random = Random(seed, 2 * uint64_t{event});
    track.event = event;
    track.place = navigator.locate<R>(Place::world(), track.position);
    track.particle = particle;
    track.primary = true;
    return track;
  }

 private:
  TERCET_INLINE static Track track_of(const Primary& p) {
    Track track{};
    track.position = p.position;
    track.energy = p.energy;
    track.random = p.random;
    track.direction = p.direction;
    track.event = p.event;
    track.place = p.place;
    track.particle = p.particle;
    return track;
  }
};

}  // namespace tercet::transport
