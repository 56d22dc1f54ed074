#pragma once

#include "core/random.hpp"
#include "transport/math.hpp"
#include "transport/physics/particle.hpp"

namespace tercet::transport {

/// Klein-Nishina scattering off a free electron; gives the photon and the electron.
/// With x = E'/E the density is (1/x + x - sin^2 theta), which is sampled from 1/x.
TERCET_INLINE Collision compton(double energy, Random& random) {
  const float k = static_cast<float>(energy) / electron_mass_f;
  const float span = log_1_plus(2 * k);
  float shift = 0;  // 1/x - 1 = k (1 - cos theta)
  float x = 0;
  SinCos angle{};
  for (bool kept = false; !kept;) {
    shift = exp_minus_1(span * random.uniform());
    x = 1 / (1 + shift);
    angle = from_versine(lesser(shift / k, 2.F));
    kept = 2 * random.uniform() < 1 + x * (x - angle.sin * angle.sin);
  }
  const double scattered = energy / (1 + static_cast<double>(shift));
  // The electron has momentum E' (sin theta, 1/x - cos theta).
  return {{scattered, angle}, {energy - scattered, angle_of(angle.sin, shift + shift / k)}};
}

}  // namespace tercet::transport
