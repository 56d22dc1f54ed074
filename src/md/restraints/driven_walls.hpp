// The external fields that prescribe motion: shrx and xpis. They set velocities, and replace the
// forces by those that keep them so through the kicks.
#pragma once

#include "md/integrate/rigid_bodies.hpp"
#include "md/restraints/field_work.hpp"

namespace tercet::md {

/// Leaves the sum as it is.
template <class Real>
TERCET_INLINE Vec3d force_so_far(const State& state, const ForceSum<Real>& sum, uint32_t atom) {
  const Vec3d force = sum.take(atom);
  sum.add(state, atom, force);
  return force;
}

template <class Real>
TERCET_INLINE void shear_mover(const State& state, const ForceSum<Real>& sum, const FieldWork& work,
                               uint32_t mover) {
  const auto& p = work.field.parameters;
  const auto speed_at = [&](double z) { return (z < 0 ? -p[0] : p[0]) / 2; };
  if (mover < state.atoms) {
    const double z = state.positions[mover].z;
    if (state.site(mover).mass == 0 || abs(z) <= p[1]) return;
    work.velocity(state, mover).x = speed_at(z);
    const Vec3d force = sum.take(mover);
    sum.add(state, mover, {work.sums->spurious_force.x, force.y, force.z});
    return;
  }
  const uint32_t index = mover - state.atoms;
  BodyState& body = state.bodies[index];
  const double mass = state.body_records[index].mass;
  if (mass == 0 || abs(body.centre.z) <= p[1]) return;
  body.velocity.x = speed_at(body.centre.z);
  // Taken off in proportion to mass, the net force leaves the torque alone.
  double net = 0;
  for_each_member(state, index, body.axes, [&](uint32_t atom, Vec3d /*arm*/) {
    net += force_so_far(state, sum, atom).x - work.sums->spurious_force.x;
  });
  for_each_member(state, index, body.axes, [&](uint32_t atom, Vec3d /*arm*/) {
    sum.add(state, atom, {-net * work.site(state, atom).mass / mass, 0, 0});
  });
}

/// This rank's part of what will be taken off each force.
TERCET_INLINE void note_spurious_force(const State& state, const FieldWork& work) {
  work.sums->spurious_force = state.globals->spurious_force;
}

/// It empties the sums of the piston's atoms.
template <class Real>
TERCET_INLINE PistonSums piston_part(const State& state, const ForceSum<Real>& sum,
                                     const FieldWork& work, uint32_t atom) {
  if (!work.in_range(0, state.ids[atom])) return {};
  const double mass = state.site(atom).mass;
  return {mass, mass * work.velocity(state, atom).x,
          sum.take(atom).x - work.sums->spurious_force.x};
}

template <class Real>
TERCET_INLINE void note_piston(const State& /*state*/, const ForceSum<Real>& /*sum*/,
                               const FieldWork& work, const PistonSums& total) {
  work.sums->piston = total;
}

/// The piston moves along x as one solid, with the pressure on the cell's cross-section behind it.
template <class Real>
TERCET_INLINE void drive_piston(const State& state, const ForceSum<Real>& sum,
                                const FieldWork& work, uint32_t atom) {
  if (!work.in_range(0, state.ids[atom])) return;
  const PistonSums& piston = work.sums->piston;
  const Vec3d widths = state.cell().widths;
  const double force = piston.force + work.field.parameters[2] * widths.y * widths.z;
  work.velocity(state, atom) = {piston.momentum / piston.mass, 0, 0};
  sum.add(state, atom,
          work.sums->spurious_force + Vec3d{state.site(atom).mass / piston.mass * force, 0, 0});
}

}  // namespace tercet::md
