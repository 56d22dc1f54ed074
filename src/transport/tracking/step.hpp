#pragma once

#include "transport/tracking/step_charged.hpp"
#include "transport/tracking/step_photon.hpp"

namespace tercet::transport {

template <Motion Kind, Repertoire R = Repertoire::any>
TERCET_INLINE Action step(const World& world, Track& track, Progression& moved) {
  if constexpr (Kind == Motion::photon) {
    return step_photon<R>(world, track, moved);
  } else {
    return ChargedStep<Kind, R>(world, track).take(moved);
  }
}

template <Motion Kind, Repertoire R = Repertoire::any>
TERCET_INLINE Action step(const World& world, Track& track) {
  Progression unused;
  return step<Kind, R>(world, track, unused);
}

struct StepCounts {
  uint32_t charged = 0, photon = 0;
};

/// The first step of an interaction's product, if that is short work, while the track is at hand.
/// In bulk matter most photons then need only their next interaction, and most slow electrons
/// nothing.
template <Repertoire R = Repertoire::any>
TERCET_INLINE Action step_at_birth(const World& world, Track& track, StepCounts& counts) {
  if (track.particle == Particle::photon) {
    const Action action = fly_within_safety<R>(world, track);
    counts.photon += action != Action::step ? 1 : 0;
    return action;
  }
  if (track.particle != Particle::electron || !stops_at_once<R>(world, track)) return Action::step;
  ++counts.charged;
  return Action::end;
}

}  // namespace tercet::transport
