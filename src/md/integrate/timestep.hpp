// The variable timestep. DL_POLY retakes a step until its longest move is within limits. Here each
// atom says when it would reach them, so the same halving and doubling needs no second try.
#pragma once

#include "md/integrate/rigid_bodies.hpp"
#include "md/integrate/rules.hpp"

namespace tercet::md {

/// The time at which |v t + a t^2 / 2| reaches a distance.
TERCET_INLINE double time_to_move(double distance, Vec3d v, Vec3d a) {
  const double speed = norm(v);
  const double earliest = 2 * distance / (speed + sqrt(speed * speed + 2 * distance * norm(a)));
  double t = earliest;
  for (int iteration = 0; iteration < 3; ++iteration) {
    const Vec3d move = t * (v + t / 2 * a);
    const double rate = dot(move, v + t * a);
    if (!(rate > 0)) break;
    t = clamped(t + (distance - norm(move)) * norm(move) / rate, earliest, 2 * earliest);
  }
  return t;
}

/// The most that a force times `most_move` may be. In a head-on collision of a keV recoil, the
/// force would otherwise double in a step, and a change of timestep there costs over 1 % of the
/// energy.
inline double most_work(const Settings& settings) {
  if (!settings.impact) return infinity;
  return greater(0.03 * settings.impact->energy, 10 * electron_volt);
}

/// As in DL_POLY, shells have no say.
TERCET_INLINE void time_moves(const State& state, const Rules& rules, double work, uint32_t mover) {
  const auto offer = [&](Vec3d v, Vec3d a, double share) {
    atomic_min(state.globals->move_times[0],
               bits_of(time_to_move(share * rules.limits.least_move, v, a)));
    atomic_min(state.globals->move_times[1],
               bits_of(time_to_move(share * rules.limits.most_move, v, a)));
  };
  if (mover < state.atoms) {
    const SiteRecord& site = state.site(mover);
    if (site.ion_mass == 0) return;
    const Vec3d force = state.forces[mover];
    offer(state.velocities[mover], site.inverse_mass * force,
          lesser(work / (norm(force) * rules.limits.most_move), 1.));
    return;
  }
  const BodyRecord& record = state.body_records[mover - state.atoms];
  const BodyState& body = state.bodies[mover - state.atoms];
  const Vec3d acceleration = record.mass > 0 ? 1 / record.mass * body.force : Vec3d{};
  const Vec3d rate = angular_velocity(record, body);
  const Vec3d rate_change = each_times(record.inverse_inertia, body.torque) * body.axes;
  for_each_member(state, mover - state.atoms, body.axes, [&](uint32_t /*atom*/, Vec3d arm) {
    offer(body.velocity + cross(rate, arm),
          acceleration + cross(rate_change, arm) + cross(rate, cross(rate, arm)), 1);
  });
}

TERCET_INLINE void choose_timestep(const State& state, const Rules& rules) {
  Globals& globals = *state.globals;
  std::array<double, 2> times;
  memcpy(&times, &globals.move_times, sizeof times);
  globals.move_times = {~uint64_t{0}, ~uint64_t{0}};
  const auto [shortest, longest] = times;
  if (!(longest < infinity)) return;  // nothing moves
  double dt = lesser(globals.timestep, rules.limits.longest);
  bool shortened = false;
  bool lengthened = false;
  for (int change = 0; change < 200; ++change) {
    if (dt > longest) {
      dt *= lengthened ? 0.75 : 0.5;
      shortened = true;
    } else if (dt < lesser(shortest, rules.limits.longest) && change < 100) {
      dt = lesser(dt * (shortened ? 1.5 : 2), rules.limits.longest);
      lengthened = true;
    } else {
      break;
    }
  }
  globals.timestep = dt;
}

}  // namespace tercet::md
