// Shells with no mass. Each goes along with its core, is moved to where its trend predicts, and is
// then relaxed by conjugate gradients, with its own spring as the preconditioner.
#pragma once

#include "md/integrate/adiabatic_shells.hpp"
#include "md/relax/descent.hpp"

namespace tercet::md {

TERCET_INLINE void put_on_core(const State& state, uint32_t index) {
  const auto [core, shell] = state.topology.shells[index].atoms;
  state.drifted_positions[shell] = state.positions[shell] - state.between(core, shell);
}

/// Between searches, a shell's direction is free to hold where its core was.
TERCET_INLINE void note_core(const State& state, uint32_t index) {
  const auto [core, shell] = state.topology.shells[index].atoms;
  state.searches[shell].direction = state.positions[core];
}

TERCET_INLINE void follow_core(const State& state, bool predict, uint32_t index) {
  const auto [core, shell] = state.topology.shells[index].atoms;
  Search& search = state.searches[shell];
  Vec3d move = state.drifted_positions[core] - search.direction * state.globals->stretch;
  if (predict) {
    const double dt = state.globals->timestep;
    Trend& trend = search.trend;
    const Vec3d expected = dt * (trend.rate + dt / 2 * trend.bend);
    // A collision, or a timestep that has grown, makes a trend worthless.
    const bool trusted = norm(expected) < 0.1;
    if (trusted) move = move + expected;
    trend = trusted ? Trend{trend.rate + dt * trend.bend, trend.bend} : Trend{};
  }
  state.drifted_positions[shell] = state.drifted_positions[shell] + move;
}

TERCET_INLINE void weigh_shell(const State& state, Gradient* gradients, uint32_t index) {
  const auto [atoms, kind] = state.topology.shells[index];
  const Vec3d force = state.forces[atoms[1]];
  gradients[index] = {force, 1 / state.topology.shell_kinds[kind].k2 * force, 1, 1, atoms[1]};
  check_shell(state, index);
}

/// A trend that `learns` becomes the parabola through the last three relaxed positions.
TERCET_INLINE void move_shell(const State& state, const Gradient* gradients, const Stride& stride,
                              bool learns, uint32_t index) {
  const uint32_t shell = gradients[index].atom;
  const Vec3d move = take_stride(state, gradients[index], stride);
  state.drifted_positions[shell] = state.positions[shell] + move;
  if (!learns) return;
  const double rate = 1 / state.globals->timestep;
  Trend& trend = state.searches[shell].trend;
  trend = {trend.rate + 1.5 * rate * move, trend.bend + rate * rate * move};
}

/// The spring would pass on what force is left, if the shell went the rest of the way.
TERCET_INLINE void pass_force_to_core(const State& state, uint32_t index) {
  const auto [core, shell] = state.topology.shells[index].atoms;
  if (!state.site(core).frozen) state.forces[core] = state.forces[core] + state.forces[shell];
  state.forces[shell] = {};
}

TERCET_INLINE void blame_shell(const State& state, const Gradient* gradients, double longest,
                               uint32_t index) {
  if (!(norm(gradients[index].step) < 0.999 * longest))
    state.report(Fault::unrelaxed_shell, gradients[index].atom);
}

struct ShellGoal {
  bool in_step = false;       ///< so that the shells start from a prediction
  double tighter = infinity;  ///< a tolerance to try for, if it is below that of the settings
};

/// Launches nothing unless the model has such shells.
template <class Executor>
class RelaxedShells {
 public:
  RelaxedShells(Workspace<Executor>& space, RelaxationLog& log)
      : space_(space),
        model_(space.model),
        state_(space.state),
        totals_(log.totals),
        descent_(space) {
    if (const double given = model_.settings.shell_relaxation.step_length; given > 0) {
      first_length_ = 0;
      for (const ShellKind& kind : model_.topology.shell_kinds)
        first_length_ = greater(first_length_, given * kind.k2);
    }
  }

  /// As in DL_POLY, a fresh run that equilibrates does not trust the shells' positions.
  void start() {
    const Settings& settings = model_.settings;
    if (settings.start.velocities == Velocities::draw && settings.start.step == 0 &&
        settings.equilibration.steps > 0)
      for_each<put_on_core>();
  }

  /// Runs stages that move the cores to drifted positions, and takes the shells along.
  template <class Move>
  void carry(bool predict, Move move) {
    for_each<note_core>();
    move();
    for_each<follow_core>(predict);
  }

  /// `evaluate` gives the atoms their forces at the drifted positions. Both are false after a
  /// fault.
  bool relax(ShellGoal goal, const std::function<bool()>& evaluate) {
    if (!model_.relaxes_shells) return evaluate();
    ConjugateGradients search(true, first_length_);
    Progress progress;
    while (evaluate()) {
      const trace::Stage stage("relax shells");
      Gradient* gradients = descent_.fit(state_.topology.shells.count);
      for_each<weigh_shell>(gradients);
      const std::optional<Survey> here = descent_.survey();
      if (!here) break;
      if (is_relaxed(*here, goal, progress)) {
        for_each<pass_force_to_core>();
        ++totals_.relaxations;
        totals_.passes += progress.passes;
        totals_.most_passes = greater(totals_.most_passes, progress.passes);
        return true;
      }
      if (progress.passes == (goal.in_step ? 100U : 1000U)) {
        for_each<blame_shell>(gradients, here->longest_step);
        break;
      }
      for_each<move_shell>(gradients, search.next(*here), goal.in_step);
    }
    return false;
  }

 private:
  struct Progress {
    uint64_t passes = 0;
    uint64_t idle = 0;  ///< passes since the residual last halved
    double residual = infinity;
    double wanted = 0;
  };

  bool is_relaxed(const Survey& here, ShellGoal goal, Progress& progress) {
    const double residual = sqrt(here.slopes.squares) / model_.shells;
    const double tolerance = model_.settings.shell_relaxation.tolerance;
    if (++progress.passes == 1) {
      // A parabola magnifies errors up to seven times. If each step removed less than that, they
      // would grow to the tolerance, however good the prediction could be.
      progress.wanted = lesser(tolerance, goal.in_step ? residual / 7 : goal.tighter);
    }
    ++progress.idle;
    if (residual < progress.residual / 2) {
      progress.residual = residual;
      progress.idle = 0;
    }
    if (residual <= progress.wanted) return true;
    if (progress.idle < 5) return false;
    if (residual <= tolerance) return true;
    const double noise = model_.settings.precision == Precision::mixed ? 3e-5 : 1e-10;  // Å
    if (here.longest_step < noise) ++totals_.ended_by_noise;
    return here.longest_step < noise;
  }

  template <auto Stage, class... Args>
  void for_each(const Args&... args) {
    if (model_.relaxes_shells)
      space_.executor.template for_each<Stage>(state_.topology.shells.count, state_, args...);
  }

  Workspace<Executor>& space_;
  const Model& model_;
  const State& state_;
  RelaxationTotals& totals_;
  Descent<Executor> descent_;
  double first_length_ = 0.6;  ///< neighbours stiffen some modes beyond the spring
};

}  // namespace tercet::md
