#pragma once

#include "core/random.hpp"
#include "transport/physics/tables.hpp"

namespace tercet::transport {

TERCET_INLINE const Element& absorbing_atom(const Tables& tables, const Couple& couple,
                                            float energy, Random& random) {
  const Component* components = tables.components + couple.components.first;
  const Element* chosen = tables.elements + components[0].element;
  if (couple.components.count == 1) return *chosen;
  // One pass: each atom takes over with its share of the weight seen so far.
  float seen = 0;
  for (uint32_t i = 0; i < couple.components.count; ++i) {
    const Element& atom = tables.elements[components[i].element];
    const float weight = components[i].atoms * tables.edge_value(atom.photoelectric, energy);
    seen += weight;
    if (random.uniform() * seen < weight) chosen = &atom;
  }
  return *chosen;
}

/// Sauter's K-shell distribution in w = 1 - cos theta, with a = 1/beta - 1:
///   (2 - w) [1/(a + w) + b] * w / (a + w)^3.
/// The last factor is inverted; the rest falls with w, and is left to rejection. Like Geant4,
/// this takes beta from the photon's energy.
TERCET_INLINE SinCos sauter_angle(float energy, Random& random) {
  if (energy > 100) return {0, 1};
  const float tau = energy / electron_mass_f;
  const float beta_gamma = sqrt(tau * (tau + 2));
  const float a = 1 / (beta_gamma * (1 + tau + beta_gamma));
  const float b = beta_gamma * tau * (tau - 1) / 2;
  for (;;) {
    // The integral of w / (a + w)^3 is proportional to [w / (a + w)]^2.
    const float root = sqrt(random.uniform());
    const float w = 2 * a * root / (a + 2 * (1 - root));
    if (random.uniform() * 2 * (1 / a + b) < (2 - w) * (1 / (a + w) + b)) {
      return from_versine(lesser(w, 2.F));
    }
  }
}

/// Gives the electron. The binding energy stays at the atom: there is no fluorescence.
TERCET_INLINE Collision photoelectric(const Tables& tables, const Couple& couple, double energy,
                                      Random& random) {
  const auto e = static_cast<float>(energy);
  const Element& atom = absorbing_atom(tables, couple, e, random);
  const Shell* shell = tables.shells + atom.shells.first;
  for (const Shell* last = shell + atom.shells.count - 1; shell != last; ++shell) {
    if (e <= shell->binding_energy) continue;
    const Cell cell = ShellGrid::cell(e / shell->binding_energy);
    if (random.uniform() < interpolate(tables.numbers + shell->chances, cell)) break;
  }
  return {{greater(energy - shell->binding_energy, 0.0), sauter_angle(e, random)}, {}};
}

}  // namespace tercet::transport
