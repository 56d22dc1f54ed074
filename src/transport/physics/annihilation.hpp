#pragma once

#include "core/random.hpp"
#include "transport/physics/particle.hpp"

namespace tercet::transport {

/// Two-photon annihilation with a free electron, in flight or at rest. As in Geant4 11.4 the
/// photons are isotropic in the centre-of-mass frame; Heitler's formula would favour the beam axis.
TERCET_INLINE Collision annihilation(double energy, Random& random) {
  const auto e = static_cast<float>(energy);
  const float total = e + 2 * electron_mass_f;
  const float momentum = momentum_of(e);
  const float deficit = 2 * electron_mass_f * total / (total + momentum);  // total - momentum
  // With u = (1 + cos) / 2 in that frame, a photon has energy u momentum + deficit / 2,
  // and momentum u total - deficit / 2 along the beam.
  const float u = random.uniform();
  const float across = sqrt(2 * electron_mass_f * total * u * (1 - u));
  const auto angle = [&](float share) { return angle_of(across, share * total - deficit / 2); };
  const double sum = energy + 2 * electron_mass;
  const double softer = energy > 0 ? deficit / 2 + lesser(u, 1 - u) * momentum : electron_mass;
  const double first = u < 0.5F ? softer : sum - softer;
  return {{first, angle(u)}, {sum - first, angle(1 - u)}};
}

}  // namespace tercet::transport
