#pragma once

#include "transport/math.hpp"
#include "transport/physics/annihilation.hpp"
#include "transport/physics/bremsstrahlung.hpp"
#include "transport/physics/compton.hpp"
#include "transport/physics/ionisation.hpp"
#include "transport/physics/pair_production.hpp"
#include "transport/physics/photoelectric.hpp"
#include "transport/physics/rayleigh.hpp"
#include "transport/tracking/world.hpp"

namespace tercet::transport {

TERCET_INLINE Collision sample(const Tables& tables, const Couple& couple, Action action,
                               double energy, Random& random) {
  switch (action) {
    case Action::photoelectric: return photoelectric(tables, couple, energy, random);
    case Action::compton: return compton(energy, random);
    case Action::pair_production: return pair_production(tables, couple, energy, random);
    case Action::moller: return moller(couple.electron_cut, energy, random);
    case Action::bhabha: return bhabha(couple.electron_cut, energy, random);
    case Action::annihilation: return annihilation(energy, random);
    case Action::rayleigh: {
      const auto e = static_cast<float>(energy);
      return rayleigh(tables.target(couple, Target::rayleigh, e, random.uniform()), energy, random);
    }
    default:
      return bremsstrahlung(tables, couple, yield_of(action, Particle::none).first, energy, random);
  }
}

/// Carries out an interaction, and writes its one or two products.
TERCET_INLINE void interact(const World& world, Action action, Track track, Track* first,
                            Track* second) {
  const Volume& volume = world.navigator.volume_at(track.place);
  const Collision collision =
      sample(world.tables, world.tables.couples[volume.couple], action, track.energy, track.random);
  if (action == Action::photoelectric) {
    const float depth = world.scorer.depth_of(world.source, track.position);
    world.scorer.deposit(track.event, volume.label, track.energy, collision.first.energy, depth,
                         depth);
  }

  // Secondaries start in their parent's place, so they need no search of the geometry.
  const Yield yield = yield_of(action, Particle::none);
  const Vec3f side = perpendicular(track.direction, track.random.azimuth());
  Track secondary{};
  secondary.position = track.position;
  secondary.event = track.event;
  secondary.place = track.place;
  if (yield.second != Particle::none) {
    secondary.particle = yield.second;
    secondary.energy = collision.second.energy;
    secondary.direction = deflected(track.direction, -side, collision.second.angle);
    secondary.random = track.random.spawn();
    *second = secondary;
  }
  track.direction = deflected(track.direction, side, collision.first.angle);
  track.energy = collision.first.energy;
  track.free_paths = 0;
  track.idle_steps = 0;
  track.stalls = 0;
  if (yield.first != track.particle) {
    track.particle = yield.first;
    track.primary = false;
    track.urban = {};
  }
  *first = track;
}

}  // namespace tercet::transport
