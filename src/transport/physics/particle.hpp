// Throughout transport, energies are in MeV, lengths in mm and fields in tesla.
#pragma once

#include "core/math.hpp"

namespace tercet::transport {

/// In the order of their queues.
enum class Particle : uint8_t { positron, electron, photon, none };
inline constexpr uint32_t particle_count = 3;

/// Geant4's value, which its tables are built on.
inline constexpr double electron_mass = 0.510998910;
inline constexpr float electron_mass_f = static_cast<float>(electron_mass);

/// Electrons and positrons at or below this kinetic energy stop where they are.
inline constexpr double tracking_cut = 1e-3;

TERCET_INLINE float momentum_of(float kinetic_energy) {
  return sqrt(kinetic_energy * (kinetic_energy + 2 * electron_mass_f));
}

TERCET_INLINE float inverse_beta(float kinetic_energy) {
  return (kinetic_energy + electron_mass_f) / momentum_of(kinetic_energy);
}

struct Product {
  double energy;  ///< kinetic
  SinCos angle;   ///< from the incoming direction
};

/// At most two particles leave any interaction, and they leave in one plane with the incoming one,
/// on opposite sides of it. So a sampler needs no direction: its caller picks the plane.
struct Collision {
  Product first, second;
};

/// The angle of a momentum with these components across and along the incoming direction.
TERCET_INLINE SinCos angle_of(float across, float along) {
  const float size = sqrt(across * across + along * along);
  return size > 0 ? SinCos{across / size, along / size} : SinCos{0, 1};
}

}  // namespace tercet::transport
