// Steps and interactions that keep the time, and write to the journal.
#pragma once

#include "transport/tracking/interact.hpp"
#include "transport/tracking/journal.hpp"
#include "transport/tracking/step.hpp"

namespace tercet::transport {

/// In mm / ns.
inline constexpr double speed_of_light = 299.792458;
/// In ns: the mean life of para-positronium, as Geant4 has it.
inline constexpr float positronium_life = 0.12F;

TERCET_INLINE Cause cause_of(Action action) {
  switch (action) {
    case Action::bhabha:
    case Action::moller: return Cause::ionisation;
    case Action::annihilation: return Cause::annihilation;
    case Action::photoelectric: return Cause::photoelectric;
    case Action::compton: return Cause::compton;
    case Action::pair_production: return Cause::pair_production;
    case Action::rayleigh: return Cause::rayleigh;
    default: return Cause::bremsstrahlung;
  }
}

/// Adds a deposit to its cell, after Birks' law. One that has no length is quenched like an
/// electron that stops.
TERCET_INLINE void sum_deposit(const World& world, const Journal& journal, uint32_t event,
                               const Place& place, double time, double deposit, float length) {
  const Volume& volume = world.navigator.volume_at(place);
  const Role role = journal.roles[volume.label];
  if (journal.stories || !role.watched || deposit == 0) return;
  if (role.birks > 0) {
    const auto energy = static_cast<float>(deposit);
    if (length == 0)
      length = world.tables.slowing_in(volume.couple, Particle::electron).at(energy).range;
    deposit *= 1 / (1 + role.birks * energy / length);
  }
  journal.add_to_cell(event, place, time, deposit);
}

/// Records a step's end at `end`, since Geant4's surface scorers need a crossing to be within
/// 1e-9 mm of the surface. A last step is first recorded in `unseen`, if it has left that place.
TERCET_INLINE void note_end(const Journal& journal, Track track, Trail& trail, Vec3d end,
                            const Place& unseen, Entry entry, Cause cause) {
  track.position = end;
  if (const Place place = track.place; entry != Entry::step && !unseen.is(place)) {
    track.place = unseen;
    journal.note_step(track, trail, Entry::step, Cause::scattering);
    track.place = place;
  }
  journal.note_step(track, trail, entry, cause);
}

/// Records the steps in a watched volume, those into one, and the last.
template <Motion Kind, Repertoire R>
TERCET_INLINE Action traced_step(const World& world, const Journal& journal, Track& track,
                                 Trail& trail) {
  const Place start = track.place;
  const double energy = track.energy;
  Progression moved;
  const Action action = step<Kind, R>(world, track, moved);
  const float slowness =
      Kind == Motion::photon ? 1 : inverse_beta(greater(static_cast<float>(energy), 1e-9F));
  trail.time += moved.advance * slowness * (1 / speed_of_light);
  trail.path += moved.length;
  trail.last = {moved.length, static_cast<float>(energy - track.energy)};
  ++trail.steps;
  if constexpr (Kind != Motion::photon)
    sum_deposit(world, journal, track.event, start, trail.time, energy - track.energy,
                moved.length);

  const bool inside = !track.place.outside();
  const Role role = inside ? journal.roles[world.navigator.volume_at(track.place).label] : Role{};
  const bool at_rest = action == Action::annihilation && track.energy == 0;
  const bool killed = action == Action::end && inside && track.energy > 0;
  const bool interacts = action < Action::launch && !at_rest;
  if (interacts) return action;

  Entry entry = action == Action::end ? Entry::last_step : Entry::step;
  if (action == Action::nuclear || (killed && journal.hands_back) ||
      (role.foreign && action != Action::end)) {
    entry = Entry::hand_back;
  }
  const bool watched = journal.roles[world.navigator.volume_at(start).label].watched;
  if (entry != Entry::step || role.watched || watched) {
    const Cause limit = moved.by_scattering ? Cause::scattering : Cause::ionisation;
    const Cause usual = Kind == Motion::photon || track.on_boundary ? Cause::boundary : limit;
    note_end(journal, track, trail, moved.end, watched ? track.place : start, entry,
             action == Action::nuclear ? Cause::nuclear : usual);
  }
  if (at_rest) {
    // As in Geant4, the annihilation is a step of its own.
    trail.last = {};
    ++trail.steps;
  }
  return entry == Entry::step ? action : Action::end;
}

/// Finishes the step of `incoming`, whose interaction has made `first` and perhaps `second`.
/// `trails[0]` is the incoming track's, and both are set to the products'.
TERCET_INLINE void trace_interaction(const World& world, const Journal& journal, Action action,
                                     Track incoming, const Track& first, const Track* second,
                                     std::array<Trail, 2>& trails) {
  Trail trail = trails[0];
  const Cause cause = cause_of(action);
  const bool survives = first.particle == incoming.particle;
  if (action == Action::photoelectric) {
    const double binding = incoming.energy - first.energy;
    trail.last.deposit = static_cast<float>(binding);
    sum_deposit(world, journal, incoming.event, incoming.place, trail.time, binding, 0);
  }
  const double step_end = trail.time;
  if (action == Action::annihilation && incoming.energy == 0)
    trail.time += positronium_life * incoming.random.spawn().exponential();
  if (!survives) trails[0] = journal.bear(first, trail, cause);
  if (second != nullptr) trails[1] = journal.bear(*second, trail, cause);
  trail.time = step_end;
  if (!survives) {
    incoming.energy = 0;
    journal.note_step(incoming, trail, Entry::last_step, cause);
    return;
  }
  if (journal.roles[world.navigator.volume_at(first.place).label].watched)
    journal.note_step(first, trail, Entry::step, cause);
  trails[0] = trail;
}

}  // namespace tercet::transport
