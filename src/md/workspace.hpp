#pragma once

#include "md/backend.hpp"
#include "md/integrate/rules.hpp"

namespace tercet::md {

Rules rules_of(const Model& model, double skin);

/// Allocates the state, and fills it from the configuration.
State make_state(Memory& memory, const Blueprint& blueprint);

/// Room for all that a step depends on: the parts of a State that `copy_mover` copies.
State make_spare(Memory& memory, const State& state);

TERCET_INLINE void copy_mover(const State& to, const State& from, uint32_t mover) {
  if (mover >= to.atoms) {
    to.bodies[mover - to.atoms] = from.bodies[mover - to.atoms];
    return;
  }
  to.positions[mover] = from.positions[mover];
  to.drifted_positions[mover] = from.positions[mover];
  to.velocities[mover] = from.velocities[mover];
  to.forces[mover] = from.forces[mover];
}

TERCET_INLINE void copy_globals(const State& to, const State& from, bool drop_list) {
  from.globals->steps_taken = 0;
  *to.globals = *from.globals;
  if (drop_list) to.globals->list_inverse = {};
}

}  // namespace tercet::md
