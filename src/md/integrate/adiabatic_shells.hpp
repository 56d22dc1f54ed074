// Shells with mass move as any atom does, but their motion about their cores has to stay cold. So
// whatever gives an ion a new velocity works on "detached" shells: the core then has the velocity
// of the ion's centre of mass, and the shell its velocity relative to the core.
#pragma once

#include "md/integrate/rigid_bodies.hpp"
#include "md/workspace.hpp"

namespace tercet::md {

/// What becomes of the motion about the core.
enum class Vibration : uint8_t { kept, damped, quenched, stopped };

struct Ion {
  uint32_t core, shell;
  double reduced_mass;
  double recoil;  ///< the core's share of their relative motion; none if it is frozen or in a body

  TERCET_INLINE Ion(const State& state, uint32_t index)
      : core(state.topology.shells[index].atoms[0]),
        shell(state.topology.shells[index].atoms[1]),
        reduced_mass(1 / (state.site(core).inverse_mass + state.site(shell).inverse_mass)),
        recoil(reduced_mass * state.site(core).inverse_mass) {}
};

/// The atoms of a body have no other use for their own velocities.
TERCET_INLINE void set_member_velocities(const State& state, uint32_t index) {
  const BodyState& body = state.bodies[index];
  const Vec3d rate = angular_velocity(state.body_records[index], body);
  for_each_member(state, index, body.axes, [&](uint32_t atom, Vec3d arm) {
    state.velocities[atom] = body.velocity + cross(rate, arm);
  });
}

TERCET_INLINE void detach_shell(const State& state, uint32_t index) {
  const Ion ion(state, index);
  const Vec3d relative = state.velocities[ion.shell] - state.velocities[ion.core];
  state.velocities[ion.core] = state.velocities[ion.core] + ion.recoil * relative;
  state.velocities[ion.shell] = relative;
}

TERCET_INLINE void attach_shell(const State& state, const Rules& rules, Vibration how,
                                uint32_t index) {
  const Ion ion(state, index);
  Vec3d relative = state.velocities[ion.shell];
  if (how == Vibration::stopped) {
    relative = {};
  } else if (how == Vibration::damped) {
    relative = exp(-rules.ensemble.thermostat_friction * state.globals->timestep) * relative;
  } else if (how == Vibration::quenched) {
    const double allowed = 1e-4 * boltzmann * rules.ensemble.temperature;  // as in DL_POLY
    const double twice_energy = ion.reduced_mass * dot(relative, relative);
    if (twice_energy > allowed) relative = sqrt(allowed / twice_energy) * relative;
  }
  state.velocities[ion.core] = state.velocities[ion.core] - ion.recoil * relative;
  state.velocities[ion.shell] = state.velocities[ion.core] + relative;
}

struct ShellMotion {
  double twice_energy;
};

TERCET_INLINE ShellMotion vibration_of(const State& state, const Rules& /*rules*/, uint32_t index) {
  const Ion ion(state, index);
  const Vec3d relative = state.velocities[ion.shell] - state.velocities[ion.core];
  return {ion.reduced_mass * dot(relative, relative)};
}

TERCET_INLINE void note_vibration(const State& state, const Rules& /*rules*/,
                                  const ShellMotion& sum) {
  state.globals->noted_energy = sum.twice_energy;
}

TERCET_INLINE void check_shell(const State& state, uint32_t index) {
  const auto [core, shell] = state.topology.shells[index].atoms;
  if (!(norm(state.between(core, shell)) < longest_move(state.given_cutoff)))
    state.report(Fault::lost_shell, shell);
}

/// Launches nothing unless the model has such shells.
template <class Executor>
class AdiabaticShells {
 public:
  explicit AdiabaticShells(Workspace<Executor>& space)
      : space_(space), state_(space.state), present_(space.model.has_adiabatic_shells()) {}

  /// Runs stages that change velocities, with the shells detached.
  template <class Change>
  void detached(Vibration how, Change change) {
    update_members();
    for_each<detach_shell>();
    change();
    update_members();
    for_each<attach_shell>(space_.rules, how);
  }

  void check() { for_each<check_shell>(); }

  /// Twice the kinetic energy about the cores, on all ranks. It waits for the device.
  double motion() {
    if (!present_) return 0;
    update_members();
    space_.template sum<vibration_of, note_vibration>(state_.topology.shells.count);
    return space_.globals().noted_energy;
  }

 private:
  template <auto Stage, class... Args>
  void for_each(const Args&... args) {
    if (present_)
      space_.executor.template for_each<Stage>(state_.topology.shells.count, state_, args...);
  }

  void update_members() {
    if (present_)
      space_.executor.template for_each<set_member_velocities>(state_.body_count, state_);
  }

  Workspace<Executor>& space_;
  const State& state_;
  bool present_;
};

}  // namespace tercet::md
