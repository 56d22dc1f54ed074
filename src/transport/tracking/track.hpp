#pragma once

#include "core/random.hpp"
#include "transport/geometry/navigator.hpp"
#include "transport/physics/urban_path.hpp"

namespace tercet::transport {

/// Everything that a particle's future depends on, in three memory sectors. Its history is
/// therefore the same whichever thread steps it, and however often it is put aside.
struct alignas(16) Track {
  Vec3d position;
  double energy;  ///< kinetic
  Random random;
  Vec3f direction;
  uint32_t event;
  Place place;
  UrbanLimits urban;
  float free_paths;  ///< to a charged track's next trial interaction; zero until it is drawn
  Particle particle : 2;
  bool primary : 1;
  bool on_boundary : 1;  ///< the last step ended by entering this volume
  uint8_t stalls;        ///< see cross_boundary
  uint16_t idle_steps;   ///< steps in a row spent circling with next to no loss
};

static_assert(sizeof(Track) == 96);

/// What a track needs after a step. Those before `launch` each have a list of waiting tracks.
enum class Action : uint8_t {
  resume_positron,
  bhabha,
  positron_bremsstrahlung,
  annihilation,
  resume_electron,
  moller,
  electron_bremsstrahlung,
  resume_photon,
  photoelectric,
  compton,
  pair_production,
  rayleigh,
  launch,  ///< makes a primary, from no track
  step,
  end,
  nuclear,  ///< only where the tables have such rates, and traced steps hand the track back
};
inline constexpr uint32_t list_count = static_cast<uint32_t>(Action::launch);
inline constexpr uint32_t job_kinds = list_count + 1;

/// The particles that come of an action. The first is the incoming one, if that survives.
struct Yield {
  Particle first, second;
};

TERCET_INLINE constexpr Yield yield_of(Action action, Particle primary) {
  constexpr Particle positron = Particle::positron;
  constexpr Particle electron = Particle::electron;
  constexpr Particle photon = Particle::photon;
  constexpr Particle none = Particle::none;
  switch (action) {
    case Action::resume_positron: return {positron, none};
    case Action::bhabha: return {positron, electron};
    case Action::positron_bremsstrahlung: return {positron, photon};
    case Action::annihilation: return {photon, photon};
    case Action::resume_electron:
    case Action::photoelectric: return {electron, none};
    case Action::moller: return {electron, electron};
    case Action::electron_bremsstrahlung: return {electron, photon};
    case Action::resume_photon:
    case Action::rayleigh: return {photon, none};
    case Action::compton: return {photon, electron};
    case Action::pair_production: return {electron, positron};
    default: return {primary, none};
  }
}

TERCET_INLINE Action resume_action(Particle particle) {
  if (particle == Particle::photon) return Action::resume_photon;
  return particle == Particle::electron ? Action::resume_electron : Action::resume_positron;
}

}  // namespace tercet::transport
