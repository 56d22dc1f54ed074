// Stages that equilibration uses besides rescaling: capping forces, sharing energy out to rigid
// bodies, and stopping a cluster's spin.
#pragma once

#include "md/integrate/verlet.hpp"

namespace tercet::md {

struct CappedForces {
  Vec3d sum;
  double atoms;
};

TERCET_INLINE CappedForces cap_force(const State& state, const Rules& rules, uint32_t atom) {
  if (state.site(atom).frozen) return {};
  Vec3d& force = state.forces[atom];
  const double size = norm(force);
  if (size > rules.force_cap) force = rules.force_cap / size * force;
  return {force, 1};
}

TERCET_INLINE void note_capped_forces(const State& state, const Rules& /*rules*/,
                                      const CappedForces& total) {
  state.globals->spurious_force = 1 / greater(total.atoms, 1.) * total.sum;
}

TERCET_INLINE void balance_force(const State& state, uint32_t atom) {
  if (!state.site(atom).frozen)
    state.forces[atom] = state.forces[atom] - state.globals->spurious_force;
}

/// Twice the kinetic energy of each kind of motion.
struct Partition {
  double atoms, body_translation, rotation;
};

TERCET_INLINE Partition partition_of(const State& state, const Rules& rules, uint32_t mover) {
  const Motion motion = motion_of(state, rules, mover);
  const double translation = trace(motion.translation);
  return mover < state.atoms ? Partition{translation, 0, 0}
                             : Partition{0, translation, motion.rotation};
}

/// Gives bodies the temperature of the other atoms, or if there are none, of their own translation.
TERCET_INLINE void note_partition(const State& state, const Rules& rules, const Partition& sum) {
  const auto each = [](double energy, int64_t freedom) {
    return freedom > 0 ? energy / static_cast<double>(freedom) : 0;
  };
  const auto [total, rotational, translational] = rules.freedom;
  const double atoms = each(sum.atoms, total - rotational - translational);
  const double translation = each(sum.body_translation, translational);
  const double wanted = atoms > 0 ? atoms : translation;
  const auto factor = [&](double now) {
    return wanted > 0 && now > 1e-12 * wanted ? sqrt(wanted / now) : 1;
  };
  state.globals->adjustment = {.map = scalar_matrix(factor(translation)),
                               .spin_factor = factor(each(sum.rotation, rotational))};
}

/// Sums of m r, m v, angular momentum and the inertia tensor, about the origin.
struct Spin {
  Vec3d moment, momentum, angular_momentum;
  Vec3d diagonal, products;  ///< xx, yy, zz, and yz, xz, xy
};

TERCET_INLINE Vec3d principal_moments(const BodyRecord& record) {
  const auto moment = [](double inverse) { return inverse > 0 ? 1 / inverse : 0; };
  return {moment(record.inverse_inertia.x), moment(record.inverse_inertia.y),
          moment(record.inverse_inertia.z)};
}

TERCET_INLINE Spin spin_of(const State& state, const Rules& /*rules*/, uint32_t mover) {
  const auto spin = [](double mass, Vec3d r, Vec3d v, Vec3d own_spin, const Mat3d& own_inertia) {
    const Mat3d m = point_inertia(mass, r) + own_inertia;
    return Spin{mass * r,
                mass * v,
                mass * cross(r, v) + own_spin,
                {m.x.x, m.y.y, m.z.z},
                {m.y.z, m.x.z, m.x.y}};
  };
  if (mover < state.atoms) {
    return spin(state.site(mover).mass, state.positions[mover], state.velocities[mover], {}, {});
  }
  const BodyRecord& record = state.body_records[mover - state.atoms];
  const BodyState& body = state.bodies[mover - state.atoms];
  const Vec3d moments = principal_moments(record);
  return spin(record.mass, body.centre, body.velocity, body.spin * body.axes,
              transposed(body.axes) * diagonal(moments.x, moments.y, moments.z) * body.axes);
}

TERCET_INLINE void note_spin(const State& state, const Rules& rules, const Spin& total) {
  const Vec3d centre = 1 / greater(rules.moving_mass, 1e-100) * total.moment;
  const auto [d, p] = std::array{total.diagonal, total.products};
  const Mat3d inertia = Mat3d{{d.x, p.z, p.y}, {p.z, d.y, p.x}, {p.y, p.x, d.z}} -
                        point_inertia(rules.moving_mass, centre);
  // The small addition keeps the tensor of a straight molecule invertible.
  const Mat3d safe = inertia + scalar_matrix(1e-9 * abs(trace(inertia)) + 1e-9);
  state.globals->spin_centre = centre;
  state.globals->spin_rate =
      (total.angular_momentum - cross(centre, total.momentum)) * inverted(safe);
}

TERCET_INLINE void stop_spin(const State& state, uint32_t mover) {
  const Vec3d rate = state.globals->spin_rate;
  const auto slowed = [&](Vec3d v, Vec3d r) {
    return v - cross(rate, r - state.globals->spin_centre);
  };
  if (mover < state.atoms) {
    if (state.site(mover).mass > 0)
      state.velocities[mover] = slowed(state.velocities[mover], state.positions[mover]);
    return;
  }
  const BodyRecord& record = state.body_records[mover - state.atoms];
  BodyState& body = state.bodies[mover - state.atoms];
  if (record.mass > 0) body.velocity = slowed(body.velocity, body.centre);
  body.spin = body.spin - each_times(principal_moments(record), rate * transposed(body.axes));
}

}  // namespace tercet::md
