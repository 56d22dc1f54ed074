// Zero-temperature dynamics: each mover keeps only the part of its motion that goes downhill.
#pragma once

#include "md/integrate/equilibration.hpp"

namespace tercet::md {

TERCET_INLINE Vec3d downhill(Vec3d velocity, Vec3d force) {
  const double power = dot(velocity, force);
  return power > 0 ? power / dot(force, force) * force : Vec3d{};
}

TERCET_INLINE void note_energy(const State& state, const Rules& /*rules*/, const Motion& motion) {
  state.globals->noted_energy = motion.twice_energy();
}

TERCET_INLINE void turn_downhill(const State& state, uint32_t mover) {
  if (mover < state.atoms) {
    state.velocities[mover] = downhill(state.velocities[mover], state.forces[mover]);
    return;
  }
  const Vec3d inverse = state.body_records[mover - state.atoms].inverse_inertia;
  BodyState& body = state.bodies[mover - state.atoms];
  body.velocity = downhill(body.velocity, body.force);
  body.spin = each_times(principal_moments(state.body_records[mover - state.atoms]),
                         downhill(each_times(inverse, body.spin), body.torque));
}

}  // namespace tercet::md
