// The boundary thermostat. Each mover in the layer keeps its direction and gets a new speed. The
// layer as a whole is then scaled to the temperature, and given back the momentum that it lost.
// Shells have to be detached, and those in the layer lose their motion about their cores.
#pragma once

#include "md/integrate/verlet.hpp"

namespace tercet::md {

/// Whether an atom or the centre of a body is within the layer's width of a periodic face.
TERCET_INLINE bool is_in_layer(const State& state, const Rules& rules, uint32_t mover) {
  const Cell& cell = state.cell();
  const Vec3d r =
      mover < state.atoms ? state.positions[mover] : state.bodies[mover - state.atoms].centre;
  const Vec3d fractions = absolute(r * cell.inverse - cell.image_of(r));
  bool inside = false;
  for (int axis = 0; axis < 3; ++axis) {
    inside = inside || (cell.periodic[axis] > 0 &&
                        (0.5 - fractions[axis]) * cell.widths[axis] <= rules.layer.width);
  }
  return inside;
}

TERCET_INLINE double turning_axes(const BodyRecord& record) {
  const Vec3d inverse = record.inverse_inertia;
  return (inverse.x > 0 ? 1 : 0) + (inverse.y > 0 ? 1 : 0) + (inverse.z > 0 ? 1 : 0);
}

struct LayerMotion {
  Vec3d whole_momentum;  ///< with the interior's
  Vec3d momentum;
  double mass, freedom, twice_energy, power;
};

TERCET_INLINE LayerMotion layer_motion(const State& state, const Rules& rules, uint32_t mover) {
  LayerMotion own{};
  if (mover < state.atoms) {
    const SiteRecord& site = state.site(mover);
    if (site.ion_mass == 0) return {};
    const Vec3d velocity = state.velocities[mover];
    const Vec3d momentum = site.ion_mass * velocity;
    own = {momentum,
           momentum,
           site.ion_mass,
           site.freedom,
           dot(momentum, velocity),
           dot(velocity, state.forces[mover])};
  } else {
    const BodyRecord& record = state.body_records[mover - state.atoms];
    const Motion motion = motion_of(state, rules, mover);
    own = {motion.momentum,       motion.momentum,
           record.mass,           turning_axes(record) + (record.mass > 0 ? 3 : 0),
           motion.twice_energy(), motion.power};
  }
  return is_in_layer(state, rules, mover) ? own : LayerMotion{own.momentum, {}, 0, 0, 0, 0};
}

/// Langevin's friction is the one that would hold the layer's kinetic energy against the forces.
TERCET_INLINE void open_layer(const State& state, const Rules& rules, const LayerMotion& sum) {
  const bool langevin = rules.layer.coupling == BoundaryCoupling::langevin ||
                        rules.layer.coupling == BoundaryCoupling::langevin_and_direct;
  LayerControl& control = state.globals->layer;
  control.friction = langevin && sum.power > 0 ? sum.power / sum.twice_energy : 0;
  control.momentum = sum.whole_momentum;
}

/// Renews a motion that is in units of its thermal spread. `free` is 1 along the axes that it has.
TERCET_INLINE Vec3d stirred(const State& state, const Rules& rules, Noise& noise, Vec3d motion,
                            Vec3d free, double freedom) {
  const Globals& globals = *state.globals;
  const Vec3d kick = each_times(free, noise.normal_vector());
  const Vec3d drawn = each_times(free, noise.normal_vector());
  motion = motion + sqrt(2 * globals.layer.friction * globals.timestep) * kick;
  if (!(dot(motion, motion) > 0)) motion = kick;
  const bool direct = rules.layer.coupling == BoundaryCoupling::direct ||
                      rules.layer.coupling == BoundaryCoupling::langevin_and_direct;
  const double share = direct ? 1 : dot(drawn, drawn) / dot(free, free);
  return sqrt(share * freedom / dot(motion, motion)) * motion;
}

TERCET_INLINE void stir_layer(const State& state, const Rules& rules, uint32_t mover) {
  if (!is_in_layer(state, rules, mover)) return;
  Noise noise(rules.seed, state.globals->step, Noise::layer, noise_index(state, mover));
  const double kt = boltzmann * rules.layer.temperature;
  const auto renewed = [&](Vec3d velocity, double mass, double freedom) {
    if (!(mass * kt > 0)) return Vec3d{};
    const double spread = sqrt(kt / mass);
    return spread * stirred(state, rules, noise, 1 / spread * velocity, {1, 1, 1}, freedom);
  };
  if (mover < state.atoms) {
    const SiteRecord& site = state.site(mover);
    state.velocities[mover] =
        renewed(state.velocities[mover], site.ion_mass, greater<double>(site.freedom, 0.5));
    return;
  }
  const BodyRecord& record = state.body_records[mover - state.atoms];
  BodyState& body = state.bodies[mover - state.atoms];
  body.velocity = renewed(body.velocity, record.mass, 3);
  if (!(turning_axes(record) * kt > 0)) return;
  const Vec3d inverse = record.inverse_inertia;
  const Vec3d unit{sqrt(inverse.x / kt), sqrt(inverse.y / kt), sqrt(inverse.z / kt)};
  const auto spread = [](double x) { return x > 0 ? 1 / x : 0; };
  const Vec3d spreads{spread(unit.x), spread(unit.y), spread(unit.z)};
  body.spin = each_times(spreads, stirred(state, rules, noise, each_times(unit, body.spin),
                                          each_times(unit, spreads), turning_axes(record)));
}

TERCET_INLINE void close_layer(const State& state, const Rules& rules, const LayerMotion& sum) {
  LayerControl& control = state.globals->layer;
  const bool keeps_momentum = rules.ensemble.fixed_centre_of_mass && sum.mass > 0;
  const double inverse_mass = keeps_momentum ? 1 / sum.mass : 0;
  control.drift = inverse_mass * sum.momentum;
  control.wanted_drift = control.drift + inverse_mass * (control.momentum - sum.whole_momentum);
  const double wanted =
      greater(sum.freedom - (keeps_momentum ? 3 : 0), 0.) * boltzmann * rules.layer.temperature;
  const double found = sum.twice_energy - dot(control.drift, sum.momentum);
  control.factor = found > 1e-12 * wanted ? sqrt(wanted / found) : 0;
}

TERCET_INLINE void scale_layer(const State& state, const Rules& rules, uint32_t mover) {
  if (!is_in_layer(state, rules, mover)) return;
  const LayerControl& control = state.globals->layer;
  const auto scale = [&](Vec3d& velocity, double mass) {
    if (mass > 0) velocity = control.factor * (velocity - control.drift) + control.wanted_drift;
  };
  if (mover < state.atoms) {
    scale(state.velocities[mover], state.site(mover).ion_mass);
    return;
  }
  BodyState& body = state.bodies[mover - state.atoms];
  scale(body.velocity, state.body_records[mover - state.atoms].mass);
  body.spin = control.factor * body.spin;
}

}  // namespace tercet::md
