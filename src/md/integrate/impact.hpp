#pragma once

#include "md/state.hpp"

namespace tercet::md {

/// Gives the atom of an impact its new velocity. A core shares the energy with its shell, which
/// would otherwise be left behind. Shells have to be detached.
TERCET_INLINE void strike(const State& state, const Impact& impact, uint32_t atom) {
  if (state.ids[atom] != impact.atom) return;
  state.velocities[atom] =
      sqrt(2 * impact.energy / state.site(atom).ion_mass) * normalized(impact.direction);
}

}  // namespace tercet::md
