#pragma once

#include "md/integrate/pmf.hpp"
#include "md/integrate/settle.hpp"
#include "md/tallying.hpp"
#include "md/workspace.hpp"

namespace tercet::md {

/// Runs the solvers of all kinds of constraint.
template <class Executor>
class Constraints {
 public:
  explicit Constraints(Workspace<Executor>& space)
      : space_(space),
        executor_(space.executor),
        model_(space.model),
        state_(space.state),
        terms_(state_.topology) {}

  /// For the constraints that the rank has now.
  void fit() {
    space_.arrays.fit(scratch_, terms_.constraints.count);
    if (has_pmf()) space_.arrays.fit(pmf_scratch_, terms_.pmf_groups.count);
  }

  /// Corrects the drifted positions and velocities.
  void hold_positions(bool measure) {
    if (!model_.has_constraints()) return;
    if (terms_.triangles.records != nullptr) {
      tallying<settle_positions, &Tallies::triangles>(executor_, measure, terms_.triangles.count,
                                                      state_);
    }
    const ShakeWork work = work_on(state_);
    solve_groups<shake>(work);
    solve_pmf<true>(work);
    if (!measure) return;
    if (terms_.constraints.records != nullptr)
      executor_.template sum<constraint_stress, note_constraint_stress>(terms_.constraints.count,
                                                                        work);
    if (has_pmf())
      executor_.template sum<pmf_stress, note_pmf_stress>(terms_.pmf_groups.count, state_,
                                                          pmf_scratch_);
    Tallies* tallies = &state_.globals->tallies;
    space_.reduce({doubles_of(&tallies->triangles), doubles_of(&tallies->constraints),
                   doubles_of(&tallies->pmf)});
  }

  void hold_velocities() { project(state_.velocities); }

  /// Takes from a vector for each atom, as from velocities, what would break a constraint.
  void project(Vec3d* vectors) {
    if (!model_.has_constraints()) return;
    State state = state_;
    state.velocities = vectors;
    executor_.template for_each<settle_velocities>(terms_.triangles.count, state);
    solve_groups<rattle>(work_on(state));
    solve_pmf<false>(work_on(state));
  }

 private:
  [[nodiscard]] bool has_pmf() const { return model_.pmf.members > 0; }
  [[nodiscard]] ShakeWork work_on(const State& state) const {
    return {state, scratch_, model_.settings.constraint_tolerance,
            model_.settings.constraint_iterations};
  }

  template <GroupSolver Solve>
  void solve_groups(const ShakeWork& work) {
    executor_.template for_each<solve_small_group<Solve>>(terms_.small_groups.count, work);
    executor_.template for_each_team<solve_large_group<Solve>>(terms_.large_groups.count, work);
  }

  template <bool Positions>
  void solve_pmf(const ShakeWork& bonds) {
    const PmfWork work{bonds, model_.pmf, pmf_scratch_};
    if (model_.pmf.large) {
      executor_.template for_each_team<solve_large_pmf<Positions>>(terms_.pmf_groups.count, work);
    } else {
      executor_.template for_each<solve_small_pmf<Positions>>(terms_.pmf_groups.count, work);
    }
  }

  Workspace<Executor>& space_;
  Executor& executor_;
  const Model& model_;
  const State& state_;
  const LocalTopology& terms_;
  ConstraintScratch* scratch_ = nullptr;
  PmfScratch* pmf_scratch_ = nullptr;
};

}  // namespace tercet::md
