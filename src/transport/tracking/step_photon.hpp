#pragma once

#include "transport/tracking/world.hpp"

namespace tercet::transport {

/// Moves a photon to its next interaction or through the next boundary.
TERCET_INLINE Action step_photon(const World& world, Track& track) {
  const Volume& volume = world.navigator.volume_at(track.place);
  const PhotonRates rates = world.tables.rates(volume.couple, static_cast<float>(track.energy));
  const float total = rates.compton + rates.pair + rates.rayleigh + rates.photoelectric;
  const double free_path = track.random.exponential() / total;

  const Ray ray{track.position, track.direction.as<double>()};
  const Boundary boundary = world.navigator.next_boundary(track.place, ray, free_path);
  if (boundary.distance <= free_path) {
    const bool stuck = cross(world, track, ray, boundary);
    if (track.place.outside()) {
      world.scorer.escape(world.source, track);
    } else if (stuck) {
      world.scorer.kill(track, volume.label, Fault::stuck);
    } else {
      return Action::step;
    }
    return Action::end;
  }

  track.position = ray.at(free_path);
  const float pick = total * track.random.uniform();
  if (pick < rates.pair) return Action::pair_production;
  if (pick < rates.pair + rates.rayleigh) return Action::rayleigh;
  return pick < rates.pair + rates.rayleigh + rates.compton ? Action::compton
                                                            : Action::photoelectric;
}

}  // namespace tercet::transport
