#pragma once

#include "transport/tracking/world.hpp"

namespace tercet::transport {

/// The process in whose share of the rates `pick` lies.
TERCET_INLINE Action photon_process(const PhotonRates& rates, float pick) {
  if (pick < rates.nuclear) return Action::nuclear;
  pick -= rates.nuclear;
  if (pick < rates.pair) return Action::pair_production;
  if (pick < rates.pair + rates.rayleigh) return Action::rayleigh;
  return pick < rates.pair + rates.rayleigh + rates.compton ? Action::compton
                                                            : Action::photoelectric;
}

/// Moves a photon to its next interaction, if that is nearer than any boundary. If not, it flies
/// as far as is safe, which leaves what is still to come of its free path as it should be.
template <Repertoire R>
TERCET_INLINE Action fly_within_safety(const World& world, Track& track) {
  const uint32_t couple = world.navigator.volume_at(track.place).couple;
  const PhotonRates rates = world.tables.rates(couple, static_cast<float>(track.energy));
  const float free_path = lesser(track.random.exponential() / rates.total(), 1e30F);
  const float safe =
      0.999F * world.navigator.safety<R>(track.place, track.position, 1.01F * free_path);
  track.position = Ray{track.position, track.direction.as<double>()}.at(lesser(free_path, safe));
  if (free_path >= safe) return Action::step;
  return photon_process(rates, rates.total() * track.random.uniform());
}

/// Moves a photon to its next interaction or through the next boundary, or by one hop if it is in
/// an envelope.
template <Repertoire R>
TERCET_INLINE Action step_photon(const World& world, Track& track, Progression& moved) {
  const Navigator& navigator = world.navigator;
  const auto energy = static_cast<float>(track.energy);
  const Ray ray{track.position, track.direction.as<double>()};
  const uint32_t label = navigator.volume_at(track.place).label;

  Place envelope = track.place;
  float rate = world.woodcock.rise<R>(navigator, envelope, energy);
  float room = 0;
  Boundary boundary{infinity, Boundary::own_surface};
  if (rate > 0) {
    const Volume& mother = navigator.volume_at(envelope);
    const Ray local = navigator.local<R>(envelope, ray);
    room = room_in(navigator.branches[mother.tree.first], local);
    boundary.distance = navigator.solids.distance_to_leave<R>(mother.solid, local);
  }
  // Rounding can keep a photon just inside the daughters' box, so it walks the last of the way.
  const bool hops = room * rate > 0.01F;
  PhotonRates rates{};
  if (hops) {
    track.place = envelope;
  } else {
    rates = world.tables.rates(navigator.volume_at(track.place).couple, energy);
    rate = rates.total();
  }
  const float free_path = track.random.exponential() / rate;
  const double reach = hops ? lesser(free_path, room) : free_path;
  if (!hops) boundary = navigator.next_boundary<R>(track.place, ray, reach);

  const bool crosses = boundary.distance <= reach;
  moved.length = moved.advance = static_cast<float>(lesser(boundary.distance, reach));
  moved.end = ray.at(lesser(boundary.distance, reach));
  bool stuck = false;
  if (crosses) {
    stuck = cross<R>(world, track, ray, boundary);
  } else {
    track.position = ray.at(reach);
    track.stalls = 0;
    if (hops) track.place = navigator.locate<R>(track.place, track.position);
  }
  if (track.place.outside()) {
    world.scorer.escape(world.source, track);
    return Action::end;
  }
  if (stuck) {
    world.scorer.kill(track, label, Fault::stuck);
    return Action::end;
  }
  if (crosses || reach < free_path) return Action::step;

  if (hops) rates = world.tables.rates(navigator.volume_at(track.place).couple, energy);
  const float pick = rate * track.random.uniform();
  return hops && pick >= rates.total() ? Action::step : photon_process(rates, pick);
}

}  // namespace tercet::transport
