// What each slot of the queue needs next, in one byte, by which the slots are sorted.
#pragma once

#include "transport/tracking/world.hpp"

namespace tercet::transport {

/// How tracks are lined up for their steps. It changes the speed and never the results.
enum class TrackOrder : uint8_t {
  automatic,
  none,      ///< as they were made, with types mixed
  type,      ///< by particle
  material,  ///< by particle, then material
  volume,    ///< by particle, then logical volume
  energy,    ///< by particle, then material, then octave of energy
};

/// An Action, or from `first_class` on a step, by particle and then by class within the order.
using Need = uint8_t;
inline constexpr uint32_t first_class = 16;
inline constexpr uint32_t classes_per_particle = 64;
inline constexpr uint32_t need_count = first_class + particle_count * classes_per_particle;
inline constexpr Need no_need = static_cast<Need>(Action::end);
static_assert(static_cast<Need>(Action::nuclear) < first_class);

TERCET_INLINE constexpr uint32_t first_class_of(Particle particle) {
  return first_class + static_cast<uint32_t>(particle) * classes_per_particle;
}

TERCET_INLINE bool needs_step(Need need, bool of_photon) {
  return need >= first_class && (need >= first_class_of(Particle::photon)) == of_photon;
}

/// Where there are more materials or volumes than classes, several share one.
TERCET_INLINE Need step_class(const World& world, TrackOrder order, const Track& track) {
  const Volume& volume = world.navigator.volume_at(track.place);
  uint32_t number = 0;
  if (order == TrackOrder::material) number = volume.couple;
  if (order == TrackOrder::volume) number = volume.label;
  if (order == TrackOrder::energy) {
    // From 512 MeV down, so that the longest visits start first.
    const uint32_t octave = bits_of(static_cast<float>(track.energy)) >> 23U;
    number = 16 * volume.couple + 136 - clamped(octave, 121U, 136U);
  }
  return static_cast<Need>(first_class_of(track.particle) + number % classes_per_particle);
}

}  // namespace tercet::transport
