// What bremsstrahlung and pair production share.
#pragma once

#include "core/random.hpp"
#include "transport/physics/tables.hpp"

namespace tercet::transport {

/// The angle between a lepton and a photon: Urban's fit to Tsai's distribution. With
/// u = 2 gamma sin(theta/2) the density is u e^(-u/1.6) + 27 u e^(-3u/1.6).
TERCET_INLINE SinCos tsai_angle(float kinetic_energy, Random& random) {
  const float two_gamma = 2 + 2 * kinetic_energy / electron_mass_f;
  for (;;) {
    const float scale = random.uniform() < 0.25F ? 1.6F : 1.6F / 3;
    const float first = random.uniform();
    const float half_sine = -log(first * random.uniform()) * scale / two_gamma;
    if (half_sine <= 1) return from_versine(2 * half_sine * half_sine);
  }
}

/// The Landau-Pomeranchuk-Migdal effect, after Stanev et al., Phys. Rev. D 25 (1982) 1291.
namespace lpm {

/// Below this s, the formation zone is as wide as the atom.
TERCET_INLINE float screening_limit(const Element& atom) {
  return square(atom.cube_root_z / 184.15F);
}

/// Stanev's xi(s'), which gives Migdal's s = s' / sqrt(xi) without iteration.
TERCET_INLINE float xi_of_estimate(const Element& atom, float estimate) {
  const float log_limit = log(std::numbers::sqrt2_v<float> * screening_limit(atom));
  const float h = clamped(log(estimate) / log_limit, 0.F, 1.F);
  return 1 + h - 0.08F * h * (1 - h) * (2 - h) / log_limit;
}

/// xi G(s) and xi phi(s). Xi is lowered wherever it would turn suppression into a gain.
TERCET_INLINE MigdalPoint suppression(const Tables& tables, float s, float xi) {
  const float steps = 20 * s;
  MigdalPoint point{};
  if (steps < migdal_points - 1) {
    const auto i = static_cast<uint32_t>(steps);
    const float f = steps - static_cast<float>(i);
    point = {mix(tables.migdal[i].g, tables.migdal[i + 1].g, f),
             mix(tables.migdal[i].phi, tables.migdal[i + 1].phi, f)};
  } else {
    const float tail = square(square(1 / s));
    point = {1 - 0.0230655F * tail, 1 - tail / 84};
  }
  if (s > 0.57F || xi * point.phi > 1) xi = 1 / point.phi;
  return {xi * point.g, xi * point.phi};
}

}  // namespace lpm
}  // namespace tercet::transport
