// The stages of velocity Verlet. A "mover" is an atom that moves by itself or a rigid body; their
// indices run over all atoms and then the bodies.
#pragma once

#include "md/forces/force_sum.hpp"
#include "md/integrate/bath.hpp"
#include "md/integrate/rigid_bodies.hpp"
#include "md/neighbors/sorting.hpp"

namespace tercet::md {

/// Prepares to evaluate the forces in the present cell.
TERCET_INLINE void open_forces(const State& state, const Rules& rules) {
  Globals& globals = *state.globals;
  globals.rebuild = 0;
  globals.list_slack = list_slack(state, rules.list_radius);
  globals.spurious_force = {};
}

/// The first half step of the bath, which decides how velocities and the cell change. It is taken
/// `again` when constraints have revised the stress.
TERCET_INLINE void open_step(const State& state, const Rules& rules, bool again) {
  Globals& globals = *state.globals;
  if (!again) {
    ++globals.step;
    ++globals.steps_taken;
    globals.time += globals.timestep;
  }
  if (rules.ensemble.kind != EnsembleKind::nve) {
    Thermodynamics now = again ? globals.before : globals.now;
    globals.before = now;
    Coupler coupler(rules, now, driving_stress(globals, rules, now.cell));
    coupler.half_step(globals.timestep);
    globals.adjustment = coupler.adjustment();
    globals.stretch = coupler.stretch(globals.timestep);
    if (rules.ensemble.has_barostat()) {
      now.cell.set_edges(now.cell.edges * globals.stretch);
      const Vec3d widths = now.cell.widths;
      if (!(lesser(lesser(widths.x, widths.y), widths.z) >= 2 * state.cutoff &&
            now.cell.volume < 8 * globals.before.cell.volume)) {
        state.report(Fault::bad_cell);
      }
    }
    globals.now = now;
  } else {
    globals.adjustment = {};
  }
  open_forces(state, rules);
}

/// CONFIG may give velocities to atoms that have none of their own.
TERCET_INLINE void still_atom(const State& state, uint32_t atom) {
  if (state.site(atom).mass == 0) state.velocities[atom] = {};
}

TERCET_INLINE void drift_atom(const State& state, uint32_t atom) {
  const Globals& globals = *state.globals;
  const SiteRecord& site = state.site(atom);
  const Vec3d position = state.positions[atom] * globals.stretch;
  const Vec3d kicked = state.velocities[atom] * globals.adjustment.map +
                       globals.timestep / 2 * site.inverse_mass * state.forces[atom];
  if (site.in_body) return;
  const Vec3d velocity = site.mass > 0 ? kicked : Vec3d{};
  state.drifted_positions[atom] = position + globals.timestep * velocity;
  state.drifted_velocities[atom] = velocity;
  check_move(state, velocity, atom);
}

template <class Real>
TERCET_INLINE Vec3d collect_force(const State& state, const ForceSum<Real>& sum, uint32_t atom) {
  const bool frozen = state.site(atom).frozen;
  const Vec3d spurious = state.globals->spurious_force;
  const Vec3d force = sum.take(atom) - spurious;
  return state.forces[atom] = frozen ? Vec3d{} : force;
}

/// Half a step's change of velocity, for a unit of force.
TERCET_INLINE double half_kick(const State& state, uint32_t atom) {
  return state.globals->timestep / 2 * state.site(atom).inverse_mass;
}

TERCET_INLINE void kick_atom(const State& state, uint32_t atom) {
  state.velocities[atom] =
      state.drifted_velocities[atom] + half_kick(state, atom) * state.forces[atom];
}

template <class Real>
TERCET_INLINE void collect_and_kick(const State& state, const ForceSum<Real>& sum, uint32_t atom) {
  const Vec3d velocity = state.drifted_velocities[atom];
  const double factor = half_kick(state, atom);
  state.velocities[atom] = velocity + factor * collect_force(state, sum, atom);
}

TERCET_INLINE Motion motion_of(const State& state, const Rules& /*rules*/, uint32_t mover) {
  const auto translation = [](double mass, Vec3d velocity, Vec3d force) {
    return Motion{mass * outer(velocity, velocity), 0, dot(velocity, force), mass * velocity};
  };
  if (mover < state.atoms) {
    const double mass = state.site(mover).mass;
    return mass > 0 ? translation(mass, state.velocities[mover], state.forces[mover]) : Motion{};
  }
  const BodyRecord& record = state.body_records[mover - state.atoms];
  const BodyState& body = state.bodies[mover - state.atoms];
  const Vec3d rate = each_times(record.inverse_inertia, body.spin);
  Motion motion = translation(record.mass, body.velocity, body.force);
  motion.rotation = dot(rate, body.spin);
  motion.power += dot(rate, body.torque);
  return motion;
}

/// What to do with the sum of the motion.
enum class Closing : uint8_t { record, remove_drift, stop_drift, rescale, restore, bath };

template <Closing How>
TERCET_INLINE void close_motion(const State& state, const Rules& rules, const Motion& motion) {
  Globals& globals = *state.globals;
  Thermodynamics now = globals.now;
  now.motion = motion;
  Coupler coupler(rules, now, driving_stress(globals, rules, now.cell));
  if (How == Closing::stop_drift) {
    coupler.stop_drift();
  } else if (How == Closing::bath ? rules.ensemble.removes_momentum() : How != Closing::record) {
    coupler.remove_drift();
  }
  if constexpr (How == Closing::rescale) {
    coupler.rescale(1);
    now.bath = {.friction_integral = now.bath.friction_integral};
  } else if constexpr (How == Closing::restore) {
    coupler.restore(globals.noted_energy);
  } else if constexpr (How == Closing::bath) {
    coupler.whole_step(globals.timestep, globals.step);
    coupler.half_step(globals.timestep);
  }
  globals.adjustment = coupler.adjustment();
  globals.now = now;
}

TERCET_INLINE void adjust_mover(const State& state, uint32_t mover) {
  const Adjustment& adjustment = state.globals->adjustment;
  if (mover >= state.atoms) {
    adjust_body(state, mover - state.atoms);
  } else if (state.site(mover).mass > 0) {
    state.velocities[mover] = (state.velocities[mover] - adjustment.shift) * adjustment.map;
  }
}

/// Whom a mover's random numbers are for.
TERCET_INLINE uint32_t noise_index(const State& state, uint32_t mover) {
  return mover < state.atoms ? state.ids[mover]
                             : state.all_atoms + state.body_records[mover - state.atoms].number;
}

/// Mixes a mover's velocity with a thermal one: the exact solution of Langevin's friction and
/// noise over a step, one of Andersen's collisions, or with `redraw` a fresh start. Shells have
/// to be detached.
TERCET_INLINE void thermalise(const State& state, const Rules& rules, bool redraw, uint32_t mover) {
  const Globals& globals = *state.globals;
  const Ensemble& ensemble = rules.ensemble;
  if (mover < state.atoms && state.site(mover).core != 0) return;
  const uint32_t id = noise_index(state, mover);
  double kept = 0;
  Vec3d frame{};
  if (!redraw && ensemble.coupling == Coupling::langevin) {
    kept = exp(-ensemble.thermostat_friction * globals.timestep);
  } else if (!redraw) {
    // Atoms that are constrained together must collide together.
    const uint32_t group =
        id + (mover < state.atoms ? static_cast<uint32_t>(state.site(mover).group) : 0);
    if (Noise(rules.seed, globals.step, Noise::collision, group).uniform() *
            ensemble.thermostat_time >
        globals.timestep)
      return;
    kept = ensemble.softness;
    // The collision is made in a frame in which the centre of mass has a thermal velocity too.
    // Otherwise, taking the momentum off again would bias the distribution.
    if (ensemble.fixed_centre_of_mass && rules.moving_mass > 0) {
      frame = sqrt(boltzmann * ensemble.temperature / rules.moving_mass) *
              Noise(rules.seed, globals.step, Noise::frame, 0).normal_vector();
    }
  }
  const double variance = (1 - kept * kept) * boltzmann * ensemble.temperature;
  Noise noise(rules.seed, globals.step, redraw ? Noise::redraw : Noise::thermostat, id);
  const auto mixed = [&](Vec3d velocity, double mass) {
    return mass > 0
               ? kept * (velocity + frame) - frame + sqrt(variance / mass) * noise.normal_vector()
               : Vec3d{};
  };
  if (mover < state.atoms) {
    state.velocities[mover] = mixed(state.velocities[mover], state.site(mover).ion_mass);
    return;
  }
  const BodyRecord& record = state.body_records[mover - state.atoms];
  BodyState& body = state.bodies[mover - state.atoms];
  const auto spread = [&](double inverse) { return inverse > 0 ? sqrt(variance / inverse) : 0; };
  const Vec3d inverse = record.inverse_inertia;
  body.velocity = mixed(body.velocity, record.mass);
  body.spin =
      kept * body.spin +
      each_times({spread(inverse.x), spread(inverse.y), spread(inverse.z)}, noise.normal_vector());
}

}  // namespace tercet::md
