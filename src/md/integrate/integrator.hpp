#pragma once

#include "core/trace/scope.hpp"
#include "md/integrate/adiabatic_shells.hpp"
#include "md/integrate/boundary_layer.hpp"
#include "md/integrate/constraints.hpp"
#include "md/integrate/equilibration.hpp"
#include "md/integrate/impact.hpp"
#include "md/integrate/timestep.hpp"
#include "md/integrate/verlet.hpp"
#include "md/integrate/zero_temperature.hpp"
#include "md/tallying.hpp"
#include "md/workspace.hpp"

namespace tercet::md {

/// The parts of a step that come before and after the forces.
template <class Executor>
class Integrator {
 public:
  explicit Integrator(Workspace<Executor>& space)
      : constraints(space),
        shells(space),
        space_(space),
        executor_(space.executor),
        model_(space.model),
        state_(space.state),
        rules_(space.rules) {}

  /// In place of `drift`, to evaluate the forces where the atoms are.
  void stand_still() {
    executor_.template once<open_forces>(state_, rules_);
    for_each<place_members>(state_.body_count);
  }

  /// What the plan does to velocities first, the bath's first half step, half a kick, and the
  /// drift.
  void drift(StepPlan plan, bool measure) {
    const trace::Stage stage("drift");
    if (plan.impact) impact();
    if (plan.zero) go_downhill();
    if (model_.settings.variable_timestep) {
      for_each<time_moves>(movers(), rules_, most_work(model_.settings));
      auto* times = reinterpret_cast<uint64_t*>(&state_.globals->move_times);
      space_.template reduce<uint64_t>({{times, 2}}, comm::Reduction::least);
      executor_.template once<choose_timestep>(state_, rules_);
    }
    // The barostat needs the stress of the constraints, which depends on what the barostat does.
    const bool iterates = rules_.ensemble.has_barostat() && model_.has_constraints();
    // The secant of two passes settles one unknown for the third. A tensor takes longer.
    const int passes = rules_.ensemble.kind == EnsembleKind::nst ? 5 : 3;
    for (int pass = 0; pass < (iterates ? passes : 1); ++pass) {
      executor_.template once<open_step>(state_, rules_, pass > 0);
      for_each<drift_atom>(state_.atoms);
      constraints.hold_positions(measure);
      if (iterates) executor_.template once<revise_assumed_stress>(state_, rules_, pass > 0);
    }
    for_each<drift_body>(state_.body_count);
  }

  /// Takes the forces from their sum.
  template <class Real>
  void collect(const ForceSum<Real>& sum) {
    for_each<collect_force<Real>>(state_.atoms, sum);
  }

  /// Caps the atoms' forces, and sums them for rigid bodies.
  void finish_forces(bool measure, bool cap) {
    if (cap) {
      space_.template sum<cap_force, note_capped_forces>(state_.atoms);
      for_each<balance_force>(state_.atoms);
    }
    if (model_.bodies == 0) return;
    tallying<gather_body_forces, &Tallies::bodies>(executor_, measure, state_.body_count, state_);
    if (measure) space_.reduce({doubles_of(&state_.globals->tallies.bodies)});
  }

  /// The same, and then the second half kick.
  void kick(bool measure, bool cap) {
    const trace::Stage stage("kick");
    finish_and_kick(measure, cap);
  }

  /// With forces that are still in their sum.
  template <class Real>
  void kick(const ForceSum<Real>& sum, bool measure, bool cap) {
    const trace::Stage stage("kick");
    if (cap || model_.bodies > 0) {
      collect(sum);
      finish_and_kick(measure, cap);
    } else {
      for_each<collect_and_kick<Real>>(state_.atoms, sum);
    }
  }

  /// Velocity constraints, the bath's second half step, the boundary thermostat, and what
  /// equilibration does to velocities.
  void close(StepPlan plan) {
    const trace::Stage stage("close step");
    const Coupling coupling = rules_.ensemble.coupling;
    shells.check();
    if (coupling == Coupling::langevin || coupling == Coupling::andersen) {
      shells.detached(coupling == Coupling::langevin ? Vibration::damped : Vibration::kept,
                      [&] { for_each<thermalise>(movers(), rules_, false); });
    }
    constraints.hold_velocities();
    const bool has_bath = rules_.ensemble.kind != EnsembleKind::nve;
    const bool has_layer = model_.settings.boundary_thermostat.has_value();
    if (has_bath) close_with<Closing::bath>();
    if (has_layer) thermostat_layer();
    if (has_bath ? has_layer : plan.measure) record_motion();
    if (plan.redraw) redraw();
    if (plan.redraw || plan.rescale) rescale();
  }

  void set_velocities(Velocities how) {
    if (how == Velocities::draw) {
      redraw();
    } else {
      for_each<still_atom>(state_.atoms);
      constraints.hold_velocities();
    }
    how == Velocities::keep ? close_with<Closing::remove_drift>() : rescale();
  }

  void record_motion() { close_with<Closing::record>(); }

  /// For atoms that something other than a step has moved.
  void fit_velocities() {
    constraints.hold_velocities();
    record_motion();
  }

  Constraints<Executor> constraints;
  AdiabaticShells<Executor> shells;

 private:
  [[nodiscard]] uint32_t movers() const { return state_.atoms + state_.body_count; }

  template <auto Stage, class... Args>
  void for_each(uint32_t count, const Args&... args) {
    executor_.template for_each<Stage>(count, state_, args...);
  }

  template <Closing How>
  void close_with() {
    space_.template sum<motion_of, close_motion<How>>(movers());
    if (How != Closing::record) for_each<adjust_mover>(movers());
  }

  void finish_and_kick(bool measure, bool cap) {
    finish_forces(measure, cap);
    for_each<kick_atom>(state_.atoms);
    for_each<kick_body>(state_.body_count);
  }

  void impact() {
    shells.detached(Vibration::kept, [&] {
      for_each<strike>(state_.atoms, *model_.settings.impact);
      constraints.hold_velocities();
    });
    close_with<Closing::stop_drift>();
  }

  void go_downhill() {
    space_.template sum<motion_of, note_energy>(movers());
    for_each<turn_downhill>(movers());
    constraints.hold_velocities();
    stop_cluster();
    close_with<Closing::restore>();
  }

  void thermostat_layer() {
    shells.detached(Vibration::kept, [&] {
      space_.template sum<layer_motion, open_layer>(movers());
      for_each<stir_layer>(movers(), rules_);
      constraints.hold_velocities();
      space_.template sum<layer_motion, close_layer>(movers());
      for_each<scale_layer>(movers(), rules_);
    });
    constraints.hold_velocities();
  }

  void redraw() {
    shells.detached(Vibration::stopped, [&] {
      for_each<thermalise>(movers(), rules_, true);
      constraints.hold_velocities();
    });
  }

  /// Stops the spin of a system with no boundaries.
  void stop_cluster() {
    if (model_.boundary != Boundary::none) return;
    space_.template sum<spin_of, note_spin>(movers());
    for_each<stop_spin>(movers());
  }

  void rescale() {
    if (model_.bodies > 0) {
      close_with<Closing::remove_drift>();
      space_.template sum<partition_of, note_partition>(movers());
      for_each<adjust_body>(state_.body_count);
    }
    if (model_.has_adiabatic_shells()) {
      shells.detached(Vibration::quenched, [&] { constraints.hold_velocities(); });
      constraints.hold_velocities();
    }
    stop_cluster();
    close_with<Closing::rescale>();
  }

  Workspace<Executor>& space_;
  Executor& executor_;
  const Model& model_;
  const State& state_;
  const Rules& rules_;
};

}  // namespace tercet::md
