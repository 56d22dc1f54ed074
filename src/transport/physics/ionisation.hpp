// Collisions with free electrons at rest that transfer more than the cut. In x = T/E each density
// is 1/x^2 times a slowly varying shape.
#pragma once

#include "core/random.hpp"
#include "transport/physics/particle.hpp"

namespace tercet::transport {

/// Gives the projectile and the delta ray. `shape` must not exceed `bound` on (least, most).
template <class Shape>
TERCET_INLINE Collision knock_on(double energy, float least, float most, Shape shape, float bound,
                                 Random& random) {
  float x = 0;
  for (bool kept = false; !kept;) {
    x = lesser(1 / mix(1 / most, 1 / least, random.uniform()), most);
    kept = random.uniform() * bound < shape(x);
  }
  // A particle that leaves with energy T has tan^2 theta = 2m (E - T) / (T (E + 2m)).
  const float ratio = 1 + static_cast<float>(energy) / (2 * electron_mass_f);
  const double transfer = x * energy;
  return {{energy - transfer, angle_of(sqrt(x), sqrt((1 - x) * ratio))},
          {transfer, angle_of(sqrt(1 - x), sqrt(x * ratio))}};
}

TERCET_INLINE Collision moller(float cut, double energy, Random& random) {
  const auto e = static_cast<float>(energy);
  const float recoil = square(e / (e + electron_mass_f));  // ((gamma - 1) / gamma)^2
  const auto shape = [=](float x) {
    const float odds = x / (1 - x);
    return 1 + odds * odds + recoil * x * x - (1 - recoil) * odds;
  };
  return knock_on(energy, cut / e, 0.5F, shape, greater(1.F, shape(0.5F)), random);
}

TERCET_INLINE Collision bhabha(float cut, double energy, Random& random) {
  const auto e = static_cast<float>(energy);
  const float beta2 = 1 / square(inverse_beta(e));
  const float y = 1 / (2 + e / electron_mass_f);  // 1 / (gamma + 1)
  const float v = 1 - 2 * y;
  const auto shape = [=](float x) {
    const float series = 2 - y * y - x * v * (3 + y * y - x * v * (1 + v - x * v));
    return 1 - beta2 * x * series;
  };
  return knock_on(energy, cut / e, 1.F, shape, 1.F, random);
}

}  // namespace tercet::transport
