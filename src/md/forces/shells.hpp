#pragma once

#include "md/forces/geometry.hpp"

namespace tercet::md {

/// The spring between a core and its shell: k2 r^2 / 2 + k4 r^4 / 24.
template <class Real>
TERCET_INLINE Tally shell_spring(const State& state, const ForceSum<Real>& sum, uint32_t index) {
  const auto [atoms, kind] = state.topology.shells[index];
  const auto [k2, k4] = state.topology.shell_kinds[kind];
  const Vec3d arm = state.between(atoms[0], atoms[1]);
  const double squared = dot(arm, arm);
  return {squared * (k2 / 2 + k4 / 24 * squared),
          apply(state, sum, atoms[0], Pull{atoms[1], arm, (k2 + k4 / 6 * squared) * arm})};
}

}  // namespace tercet::md
