#pragma once

#include <cmath>

#include "plasma/equilibrium/equilibrium.hpp"

namespace tercet::plasma {

/// The ions' nu_i = 1/tau_i at n_ref and T_ref, in v_ti/R0. Elsewhere it goes as n/T^1.5.
inline double collision_frequency(const Case& given) {
  const Equilibrium equilibrium(given.equilibrium);
  return given.collisions.nu_star * std::pow(given.equilibrium.aspect / 2, 1.5) /
         equilibrium.q(equilibrium.minor_radius() / 2);
}

}  // namespace tercet::plasma
