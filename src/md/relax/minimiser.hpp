// Minimises the energy by conjugate gradients. The preconditioner is the inverse of the masses and
// moments of inertia, so the solvers of dynamics hold the constraints exactly. A rigid body keeps
// its translation with its first atom, and its rotation with its second.
#pragma once

#include "md/integrate/constraints.hpp"
#include "md/relax/relaxed_shells.hpp"

namespace tercet::md {

TERCET_INLINE void hold_cell(const State& state) {
  state.globals->before = state.globals->now;
  state.globals->stretch = scalar_matrix(1);
}

TERCET_INLINE void weigh_atom(const State& state, Gradient* gradients, uint32_t atom) {
  const double inverse_mass = state.site(atom).inverse_mass;
  const Vec3d force = state.forces[atom];
  gradients[atom] = {force, inverse_mass * force, 1, inverse_mass > 0 ? 1. : 0., atom};
}

TERCET_INLINE uint32_t member_of(const State& state, uint32_t body, uint32_t k) {
  return state.topology.body_members[state.topology.bodies[body].first + k].atoms[0];
}

TERCET_INLINE bool can_turn(const BodyRecord& record) {
  return largest_of(record.inverse_inertia) > 0;
}

TERCET_INLINE void weigh_body(const State& state, Gradient* gradients, uint32_t index) {
  const BodyRecord& record = state.body_records[index];
  const BodyState& body = state.bodies[index];
  if (record.mass > 0) {
    const uint32_t atom = member_of(state, index, 0);
    gradients[atom] = {body.force, 1 / record.mass * body.force,
                       1. / state.topology.bodies[index].count, 1, atom};
  }
  if (!can_turn(record)) return;
  double squares = 0;
  double longest = 0;
  for_each_member(state, index, body.axes, [&](uint32_t /*atom*/, Vec3d arm) {
    squares += dot(arm, arm);
    longest = greater(longest, norm(arm));
  });
  const uint32_t atom = member_of(state, index, 1);
  gradients[atom] = {body.torque, each_times(record.inverse_inertia, body.torque), 1 / squares,
                     longest, atom};
}

TERCET_INLINE void lend_step(const State& state, const Gradient* gradients, Vec3d* vectors,
                             double scale, uint32_t atom) {
  vectors[atom] = state.site(atom).mass > 0 ? scale * gradients[atom].step : Vec3d{};
}

TERCET_INLINE void take_step(const State& state, Gradient* gradients, const Vec3d* vectors,
                             double scale, uint32_t atom) {
  const double mass = state.site(atom).mass;
  if (mass == 0) return;
  gradients[atom].step = 1 / scale * vectors[atom];
  gradients[atom].force = mass / scale * vectors[atom];
}

TERCET_INLINE void move_atom(const State& state, const Gradient* gradients, const Stride& stride,
                             uint32_t atom) {
  if (state.site(atom).mass == 0) return;
  state.drifted_positions[atom] =
      state.positions[atom] + take_stride(state, gradients[atom], stride);
}

/// Turns axes about a vector in their own frame, by its length (Rodrigues).
TERCET_INLINE Mat3d turned(const Mat3d& axes, Vec3d turn) {
  const double angle = norm(turn);
  if (!(angle > 0)) return axes;
  const Vec3d n = 1 / angle * turn;
  const Mat3d across{{0, n.z, -n.y}, {-n.z, 0, n.x}, {n.y, -n.x, 0}};
  return axes +
         (std::sin(angle) * across + 2 * square(std::sin(angle / 2)) * (across * across)) * axes;
}

TERCET_INLINE void move_body(const State& state, const Gradient* gradients, const Stride& stride,
                             uint32_t index) {
  BodyState& body = state.bodies[index];
  body.centre = body.centre + take_stride(state, gradients[member_of(state, index, 0)], stride);
  if (can_turn(state.body_records[index]))
    body.axes =
        turned(body.axes, take_stride(state, gradients[member_of(state, index, 1)], stride));
  place_members(state, index);
}

template <class Executor>
class Minimiser {
 public:
  Minimiser(Workspace<Executor>& space, Constraints<Executor>& constraints,
            RelaxedShells<Executor>& shells, RelaxationLog& log)
      : space_(space),
        model_(space.model),
        state_(space.state),
        constraints_(constraints),
        shells_(shells),
        log_(log),
        descent_(space) {}

  /// `evaluate` gives atoms and bodies their forces at the drifted positions, and measures the
  /// energy. Both are false after a fault.
  bool run(const std::function<bool(ShellGoal)>& evaluate) {
    const Minimisation& asked = *model_.settings.minimisation;
    MinimisationReport report{.step = space_.globals().step};
    const uint32_t most_passes = report.step == 0 ? 10000 : 1000;
    const double mean_mass = model_.moving_mass / greater(model_.moving_atoms, 1U);
    ConjugateGradients search(
        false, asked.step_length * mean_mass > 0 ? asked.step_length * mean_mass : infinity);
    ShellGoal goal;
    uint32_t idle = 0;
    space_.executor.template once<hold_cell>(state_);
    shells_.carry(false, [&] { constraints_.hold_positions(false); });
    while (true) {
      if (!evaluate(goal)) return false;
      const trace::Stage stage("minimise");
      const std::optional<Survey> here = survey();
      if (!here) return false;
      idle = search.distance(*here) < noise() ? idle + 1 : 0;
      const bool stuck = idle == 30;
      judge(*here, search, stuck, report);
      if (report.converged || report.passes == most_passes || stuck) break;
      // What the shells leave undone has to be small beside the forces that steer.
      goal.tighter = 0.03 * sqrt(here->slopes.squares) / greater(model_.shells, 1U);
      move(search.next(*here));
    }
    report.lowest = report.energy < log_.totals.lowest_minimum;
    if (report.lowest) log_.totals.lowest_minimum = report.energy;
    log_.minimisations.push_back(report);
    return true;
  }

 private:
  /// In Å. Moves that stay below this follow rounding, or a jump of the forces at the cutoff.
  [[nodiscard]] double noise() const {
    return model_.settings.precision == Precision::mixed ? 3e-6 : 1e-12;
  }

  void judge(const Survey& here, const ConjugateGradients& search, bool stuck,
             MinimisationReport& report) const {
    const Minimisation& asked = *model_.settings.minimisation;
    const Globals globals = space_.globals();
    report.energy =
        globals.tallies.energy() + model_.tail_times_volume.energy / globals.now.cell.volume;
    if (++report.passes == 1) report.first_energy = report.energy;
    if (here.slopes.squares == 0) {
      report.reached = 0;
    } else if (asked.criterion == Criterion::force) {
      report.reached = sqrt(here.slopes.squares) / model_.moving_atoms;
    } else if (stuck || search.ends_line(here)) {
      report.reached = asked.criterion == Criterion::energy ? abs(search.fall(here) / report.energy)
                                                            : search.distance(here);
    }
    report.converged = report.reached <= asked.tolerance;
  }

  std::optional<Survey> survey() {
    Gradient* gradients = descent_.fit(state_.atoms);
    for_each<weigh_atom>(state_.atoms, gradients);
    for_each<weigh_body>(state_.body_count, gradients);
    const std::optional<Survey> free = descent_.survey();
    if (!free || !model_.has_constraints() || free->longest_step == 0) return free;
    // The solvers' tolerance is meant for velocities, so the steps are scaled to fast ones.
    const double scale = 100 / free->longest_step;
    space_.arrays.fit(vectors_, state_.atoms);
    for_each<lend_step>(state_.atoms, gradients, vectors_, scale);
    constraints_.project(vectors_);
    for_each<take_step>(state_.atoms, gradients, vectors_, scale);
    return descent_.survey();
  }

  void move(const Stride& stride) {
    shells_.carry(false, [&] {
      for_each<move_atom>(state_.atoms, descent_.gradients(), stride);
      for_each<move_body>(state_.body_count, descent_.gradients(), stride);
      constraints_.hold_positions(false);
    });
  }

  template <auto Stage, class... Args>
  void for_each(uint32_t count, const Args&... args) {
    space_.executor.template for_each<Stage>(count, state_, args...);
  }

  Workspace<Executor>& space_;
  const Model& model_;
  const State& state_;
  Constraints<Executor>& constraints_;
  RelaxedShells<Executor>& shells_;
  RelaxationLog& log_;
  Descent<Executor> descent_;
  Vec3d* vectors_ = nullptr;
};

}  // namespace tercet::md
