#pragma once

#include "core/random.hpp"
#include "transport/math.hpp"
#include "transport/physics/particle.hpp"

namespace tercet::transport {

/// Two-photon annihilation with a free electron, in flight or at rest. In Heitler's formula the
/// first photon's share x of the energy has density (1/x) [1 - x + (2 gamma - 1/x) / (gamma +
/// 1)^2].
TERCET_INLINE Collision annihilation(double energy, Random& random) {
  const auto e = static_cast<float>(energy);
  const float total = e + 2 * electron_mass_f;
  const float momentum = momentum_of(e);
  const float least = electron_mass_f * total / (total + momentum);  // (total - momentum) / 2

  // With u = (1 + cos) / 2 in the centre-of-mass frame, a photon has energy least + u momentum,
  // and momentum u total - least along the beam. At rest u is uniform.
  float u = random.uniform();
  if (momentum > 0) {
    const float span = log_1_plus(momentum / least);
    const float gamma = 1 + e / electron_mass_f;
    for (bool kept = false; !kept;) {
      u = lesser(exp_minus_1(span * random.uniform()) * least / momentum, 1.F);
      const float x = (least + u * momentum) / total;
      kept = random.uniform() < 1 - x + (2 * gamma - 1 / x) / square(gamma + 1);
    }
  }
  const float across = sqrt(2 * electron_mass_f * total * u * (1 - u));
  const auto angle = [&](float share) { return angle_of(across, share * total - least); };
  const double sum = energy + 2 * electron_mass;
  const double softer = momentum > 0 ? least + lesser(u, 1 - u) * momentum : electron_mass;
  const double first = u < 0.5F ? softer : sum - softer;
  return {{first, angle(u)}, {sum - first, angle(1 - u)}};
}

}  // namespace tercet::transport
