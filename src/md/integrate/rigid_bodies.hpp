// Stages that move rigid bodies.
#pragma once

#include "md/forces/dual.hpp"
#include "md/state.hpp"

namespace tercet::md {

TERCET_INLINE Vec3d each_times(Vec3d a, Vec3d b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

TERCET_INLINE Mat3d point_inertia(double mass, Vec3d arm) {
  return mass * (scalar_matrix(dot(arm, arm)) - outer(arm, arm));
}

/// In space.
TERCET_INLINE Vec3d angular_velocity(const BodyRecord& record, const BodyState& body) {
  return each_times(record.inverse_inertia, body.spin) * body.axes;
}

/// Calls `visit(atom, arm)` for each site, with its arm from the centre in space.
template <class Visit>
TERCET_INLINE void for_each_member(const State& state, uint32_t index, const Mat3d& axes,
                                   Visit visit) {
  const Slice members = state.topology.bodies[index];
  for (uint32_t k = members.first; k < members.first + members.count; ++k) {
    const uint32_t atom = state.topology.body_members[k].atoms[0];
    visit(atom, state.offsets[atom] * axes);
  }
}

/// For the small turns of a step, Taylor's series is as exact as the library, and much quicker.
TERCET_INLINE std::array<double, 2> cosine_and_sine(double angle) {
  if (!(abs(angle) < 0.1)) return {std::cos(angle), std::sin(angle)};
  const double x = angle * angle;
  return {polynomial(x, 1, -1. / 2, 1. / 24, -1. / 720, 1. / 40320, -1. / 3628800),
          angle * polynomial(x, 1, -1. / 6, 1. / 120, -1. / 5040, 1. / 362880)};
}

/// Free rotation, split into turns about one axis at a time, each of which is exact. This is the
/// symplectic splitting of NO_SQUISH (Miller et al. 2002), on a matrix in place of a quaternion.
TERCET_INLINE void rotate_freely(const BodyRecord& record, BodyState& body, double dt) {
  const auto turn = [](double angle, Vec3d& a, Vec3d& b, double& spin_a, double& spin_b) {
    const auto [c, s] = cosine_and_sine(angle);
    const Vec3d axis = c * a + s * b;
    const double spin = c * spin_a + s * spin_b;
    b = c * b - s * a;
    spin_b = c * spin_b - s * spin_a;
    a = axis;
    spin_a = spin;
  };
  constexpr int substeps = 4;
  const Vec3d rate = dt / substeps * record.inverse_inertia;
  auto& [x, y, z] = body.axes;
  Vec3d& spin = body.spin;
  for (int substep = 0; substep < substeps; ++substep) {
    turn(rate.z * spin.z / 2, x, y, spin.x, spin.y);
    turn(rate.y * spin.y / 2, z, x, spin.z, spin.x);
    turn(rate.x * spin.x, y, z, spin.y, spin.z);
    turn(rate.y * spin.y / 2, z, x, spin.z, spin.x);
    turn(rate.z * spin.z / 2, x, y, spin.x, spin.y);
  }
}

TERCET_INLINE void adjust(const BodyRecord& record, BodyState& body, const Adjustment& adjustment) {
  if (record.mass > 0) body.velocity = (body.velocity - adjustment.shift) * adjustment.map;
  body.spin = adjustment.spin_factor * body.spin;
}

TERCET_INLINE void adjust_body(const State& state, uint32_t index) {
  adjust(state.body_records[index], state.bodies[index], state.globals->adjustment);
}

TERCET_INLINE void kick(const BodyRecord& record, BodyState& body, double time) {
  if (record.mass > 0) body.velocity = body.velocity + time / record.mass * body.force;
  body.spin = body.spin + time * body.torque;
}

TERCET_INLINE void kick_body(const State& state, uint32_t index) {
  kick(state.body_records[index], state.bodies[index], state.globals->timestep / 2);
}

TERCET_INLINE void place_members(const State& state, uint32_t index) {
  const BodyState& body = state.bodies[index];
  for_each_member(state, index, body.axes, [&](uint32_t atom, Vec3d arm) {
    state.drifted_positions[atom] = body.centre + arm;
  });
}

TERCET_INLINE void drift_body(const State& state, uint32_t index) {
  const Globals& globals = *state.globals;
  const BodyRecord& record = state.body_records[index];
  BodyState body = state.bodies[index];
  adjust(record, body, globals.adjustment);
  kick(record, body, globals.timestep / 2);
  const uint32_t atom = state.topology.body_members[state.topology.bodies[index].first].atoms[0];
  check_move(state, body.velocity, atom);
  const double turn = globals.timestep * norm(angular_velocity(record, body));
  if (!(turn < pi)) state.report(Fault::long_move, atom);
  body.centre = body.centre * globals.stretch + globals.timestep * body.velocity;
  rotate_freely(record, body, globals.timestep);
  state.bodies[index] = body;
  place_members(state, index);
}

/// Sums the forces on a body's atoms. Returns what takes the stress from them to its centre.
TERCET_INLINE Mat3d gather_body_forces(const State& state, uint32_t index) {
  BodyState& body = state.bodies[index];
  Vec3d force{};
  Vec3d torque{};
  Mat3d stress{};
  for_each_member(state, index, body.axes, [&](uint32_t atom, Vec3d arm) {
    const Vec3d on_atom = state.forces[atom];
    force = force + on_atom;
    torque = torque + cross(arm, on_atom);
    stress = stress - outer(arm, on_atom);
  });
  const Vec3d turns = state.body_records[index].inverse_inertia;
  torque = torque * transposed(body.axes);
  body.force = force;
  body.torque = {turns.x > 0 ? torque.x : 0, turns.y > 0 ? torque.y : 0,
                 turns.z > 0 ? torque.z : 0};
  return 0.5 * (stress + transposed(stress));
}

}  // namespace tercet::md
