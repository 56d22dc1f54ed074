// SHAKE and RATTLE, for any connected group of constraints.
#pragma once

#include "md/state.hpp"

namespace tercet::md {

struct ConstraintScratch {
  Vec3d direction;    ///< the bond before the drift, along which its force acts
  Vec3d image;        ///< takes the difference of the drifted positions to the nearest image
  double multiplier;  ///< mass times displacement, in units of the direction
};

struct ShakeWork {
  State state;
  ConstraintScratch* scratch;
  double tolerance;
  uint32_t iterations;
};

/// Solvers report a fault after their loops. With an atomic operation inside a loop that lanes
/// leave at different times, CUDA 13.0 can let those that have left overwrite the others'
/// registers.
inline constexpr uint32_t no_atom = ~0U;

/// Visits a group's constraints, a round at a time, and says whether any visit returned true.
template <class Visit>
TERCET_INLINE bool sweep(const ShakeWork& work, Slice group, Team team, Visit visit) {
  const LocalTopology& topology = work.state.topology;
  bool any = false;
  for (uint32_t r = group.first; r < group.first + group.count; ++r) {
    const Slice round = topology.rounds[r];
    for (uint32_t k = round.first + team.rank; k < round.first + round.count; k += team.size) {
      any = visit(topology.constraints[k], work.scratch[k]) || any;
    }
    any = team.any(any);
  }
  return any;
}

/// Sweeps until no constraint needs correcting.
template <class Correct>
TERCET_INLINE void converge(const ShakeWork& work, Slice group, Team team, Correct correct) {
  for (uint32_t iteration = 0; iteration < work.iterations; ++iteration) {
    if (!sweep(work, group, team, correct)) return;
  }
  uint32_t blamed = no_atom;
  sweep(work, group, team, [&](const ConstraintRecord& constraint, ConstraintScratch& scratch) {
    if (correct(constraint, scratch)) blamed = lesser(blamed, constraint.atoms[0]);
    return false;
  });
  if (blamed != no_atom) work.state.report(Fault::constraint, blamed);
}

/// Adds an impulse to the second atom's entry in `array`, and its opposite to the first's.
TERCET_INLINE void exchange(const State& state, const ConstraintRecord& constraint, Vec3d* array,
                            Vec3d impulse) {
  const auto [a, b] = constraint.atoms;
  array[a] = array[a] - state.site(a).inverse_mass * impulse;
  array[b] = array[b] + state.site(b).inverse_mass * impulse;
}

TERCET_INLINE double mobility(const State& state, const ConstraintRecord& constraint) {
  return state.site(constraint.atoms[0]).inverse_mass +
         state.site(constraint.atoms[1]).inverse_mass;
}

TERCET_INLINE void aim_shake(const ShakeWork& work, Slice group, Team team) {
  const State& state = work.state;
  sweep(work, group, team, [&](const ConstraintRecord& constraint, ConstraintScratch& scratch) {
    const Cell& before = state.globals->before.cell;
    const Vec3d apart = state.positions[constraint.atoms[1]] - state.positions[constraint.atoms[0]];
    const Vec3d cells = before.image_of(apart);
    scratch = {apart - cells * before.edges, cells * state.cell().edges, 0};
    return false;
  });
}

/// Corrects the length of a bond, and says whether it had to.
struct CorrectLength {
  const ShakeWork& work;

  TERCET_INLINE bool operator()(const ConstraintRecord& constraint,
                                ConstraintScratch& scratch) const {
    const State& state = work.state;
    const Vec3d bond = state.drifted_positions[constraint.atoms[1]] -
                       state.drifted_positions[constraint.atoms[0]] - scratch.image;
    const double gap = (square(constraint.length) - dot(bond, bond)) / 2;
    if (abs(gap) < work.tolerance * constraint.length) return false;
    const double multiplier = gap / (mobility(state, constraint) * dot(bond, scratch.direction));
    scratch.multiplier += multiplier;
    exchange(state, constraint, state.drifted_positions, multiplier * scratch.direction);
    return true;
  }
};

TERCET_INLINE void finish_shake(const ShakeWork& work, Slice group, Team team) {
  const State& state = work.state;
  sweep(work, group, team, [&](const ConstraintRecord& constraint, ConstraintScratch& scratch) {
    exchange(state, constraint, state.drifted_velocities,
             scratch.multiplier / state.globals->timestep * scratch.direction);
    return false;
  });
}

TERCET_INLINE void shake(const ShakeWork& work, Slice group, Team team) {
  aim_shake(work, group, team);
  converge(work, group, team, CorrectLength{work});
  finish_shake(work, group, team);
}

TERCET_INLINE void aim_rattle(const ShakeWork& work, Slice group, Team team) {
  sweep(work, group, team, [&](const ConstraintRecord& constraint, ConstraintScratch& scratch) {
    scratch.image = work.state.between(constraint.atoms[0], constraint.atoms[1]);
    return false;
  });
}

/// `closing` is a bond times the velocity at which it shortens.
TERCET_INLINE bool is_steady(const ShakeWork& work, double closing, double length) {
  return abs(closing) * greater(work.state.globals->timestep, 1e-3) < work.tolerance * length;
}

/// Likewise for the velocity along it.
struct CorrectVelocity {
  const ShakeWork& work;

  TERCET_INLINE bool operator()(const ConstraintRecord& constraint,
                                ConstraintScratch& scratch) const {
    const State& state = work.state;
    const Vec3d bond = scratch.image;
    const double closing =
        dot(bond, state.velocities[constraint.atoms[0]] - state.velocities[constraint.atoms[1]]);
    if (is_steady(work, closing, constraint.length)) return false;
    exchange(state, constraint, state.velocities,
             closing / (mobility(state, constraint) * dot(bond, bond)) * bond);
    return true;
  }
};

TERCET_INLINE void rattle(const ShakeWork& work, Slice group, Team team) {
  aim_rattle(work, group, team);
  converge(work, group, team, CorrectVelocity{work});
}

using GroupSolver = void (*)(const ShakeWork&, Slice, Team);

template <GroupSolver Solve>
TERCET_INLINE void solve_small_group(const ShakeWork& work, uint32_t index) {
  Solve(work, work.state.topology.small_groups[index], Team{});
}

template <GroupSolver Solve>
TERCET_INLINE void solve_large_group(const ShakeWork& work, Team team, uint32_t index) {
  Solve(work, work.state.topology.large_groups[index], team);
}

TERCET_INLINE Mat3d constraint_stress(const ShakeWork& work, uint32_t index) {
  const ConstraintScratch& scratch = work.scratch[index];
  return 2 * scratch.multiplier / square(work.state.globals->timestep) *
         outer(scratch.direction, scratch.direction);
}

TERCET_INLINE void note_constraint_stress(const ShakeWork& work, const Mat3d& stress) {
  work.state.globals->tallies.constraints = stress;
}

}  // namespace tercet::md
