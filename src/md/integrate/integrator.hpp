#pragma once

#include "core/trace/scope.hpp"
#include "md/integrate/equilibration.hpp"
#include "md/integrate/settle.hpp"
#include "md/integrate/shake.hpp"
#include "md/integrate/timestep.hpp"
#include "md/integrate/verlet.hpp"
#include "md/tallying.hpp"
#include "md/workspace.hpp"

namespace tercet::md {

/// The parts of a step that come before and after the forces.
template <class Executor>
class Integrator {
 public:
  explicit Integrator(Workspace<Executor>& space)
      : space_(space),
        executor_(space.executor),
        model_(space.model),
        state_(space.state),
        terms_(state_.topology),
        rules_(space.rules) {}

  /// For the constraints that the rank has now.
  void fit() { space_.arrays.fit(scratch_, terms_.constraints.count); }

  /// In place of `drift`, to evaluate the forces where the atoms are.
  void stand_still() {
    executor_.template once<open_forces>(state_, rules_);
    for_each<place_members>(state_.body_count);
  }

  /// The bath's first half step, half a kick, and the drift.
  void drift(bool measure) {
    const trace::Stage stage("drift");
    if (model_.settings.variable_timestep) {
      for_each<time_moves>(movers(), rules_);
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
      constrain_positions(measure);
      if (iterates) executor_.template once<revise_assumed_stress>(state_, rules_, pass > 0);
    }
    for_each<drift_body>(state_.body_count);
  }

  /// Takes the forces from their sum.
  template <class Real>
  void collect(const ForceSum<Real>& sum, bool measure, bool cap) {
    for_each<collect_force<Real>>(state_.atoms, sum);
    if (cap) {
      space_.template sum<cap_force, note_capped_forces>(state_.atoms);
      for_each<balance_force>(state_.atoms);
    }
    if (model_.bodies == 0) return;
    tallying<gather_body_forces, &Tallies::bodies>(executor_, measure, state_.body_count, state_);
    if (measure) space_.reduce({doubles_of(&state_.globals->tallies.bodies)});
  }

  /// The same, and then the second half kick.
  template <class Real>
  void kick(const ForceSum<Real>& sum, bool measure, bool cap) {
    const trace::Stage stage("kick");
    if (cap || model_.bodies > 0) {
      collect(sum, measure, cap);
      for_each<kick_atom>(state_.atoms);
      for_each<kick_body>(state_.body_count);
    } else {
      for_each<collect_and_kick<Real>>(state_.atoms, sum);
    }
  }

  /// Velocity constraints, the bath's second half step, and what equilibration does to velocities.
  void close(StepPlan plan) {
    const trace::Stage stage("close step");
    const Coupling coupling = rules_.ensemble.coupling;
    if (coupling == Coupling::langevin || coupling == Coupling::andersen)
      for_each<thermalise>(movers(), rules_, false);
    constrain_velocities();
    if (rules_.ensemble.kind != EnsembleKind::nve) {
      close_with<Closing::bath>();
    } else if (plan.measure) {
      record_motion();
    }
    if (plan.redraw) redraw();
    if (plan.redraw || plan.rescale) rescale();
  }

  void set_velocities(Velocities how) {
    if (how == Velocities::draw) {
      redraw();
    } else {
      for_each<still_atom>(state_.atoms);
      constrain_velocities();
    }
    how == Velocities::keep ? close_with<Closing::remove_drift>() : rescale();
  }

  void record_motion() { close_with<Closing::record>(); }

 private:
  [[nodiscard]] uint32_t movers() const { return state_.atoms + state_.body_count; }
  [[nodiscard]] ShakeWork shake_work() const {
    return {state_, scratch_, model_.settings.constraint_tolerance,
            model_.settings.constraint_iterations};
  }

  template <auto Stage, class... Args>
  void for_each(uint32_t count, const Args&... args) {
    executor_.template for_each<Stage>(count, state_, args...);
  }

  template <GroupSolver Solve>
  void solve_groups() {
    executor_.template for_each<solve_small_group<Solve>>(terms_.small_groups.count, shake_work());
    executor_.template for_each_team<solve_large_group<Solve>>(terms_.large_groups.count,
                                                               shake_work());
  }

  void constrain_positions(bool measure) {
    if (!model_.has_constraints()) return;
    if (terms_.triangles.records != nullptr) {
      tallying<settle_positions, &Tallies::triangles>(executor_, measure, terms_.triangles.count,
                                                      state_);
    }
    solve_groups<shake>();
    if (!measure) return;
    if (terms_.constraints.records != nullptr) {
      executor_.template sum<constraint_stress, note_constraint_stress>(terms_.constraints.count,
                                                                        shake_work());
    }
    Tallies* tallies = &state_.globals->tallies;
    space_.reduce({doubles_of(&tallies->triangles), doubles_of(&tallies->constraints)});
  }

  void constrain_velocities() {
    for_each<settle_velocities>(terms_.triangles.count);
    solve_groups<rattle>();
  }

  template <Closing How>
  void close_with() {
    space_.template sum<motion_of, close_motion<How>>(movers());
    if (How != Closing::record) for_each<adjust_mover>(movers());
  }

  void redraw() {
    for_each<thermalise>(movers(), rules_, true);
    constrain_velocities();
  }

  void rescale() {
    if (model_.bodies > 0) {
      close_with<Closing::remove_drift>();
      space_.template sum<partition_of, note_partition>(movers());
      for_each<adjust_body>(state_.body_count);
    }
    if (model_.boundary == Boundary::none) {
      space_.template sum<spin_of, note_spin>(movers());
      for_each<stop_spin>(movers());
    }
    close_with<Closing::rescale>();
  }

  Workspace<Executor>& space_;
  Executor& executor_;
  const Model& model_;
  const State& state_;
  const LocalTopology& terms_;
  const Rules& rules_;
  ConstraintScratch* scratch_ = nullptr;
};

}  // namespace tercet::md
