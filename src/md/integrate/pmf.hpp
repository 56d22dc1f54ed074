// PMF constraints, on the distance d between two weighted centres. The force on a member is its
// weight times that on its centre. They take turns with the bond constraints of their members.
#pragma once

#include "md/integrate/rigid_bodies.hpp"
#include "md/integrate/shake.hpp"

namespace tercet::md {

struct PmfScratch {
  static constexpr uint32_t lanes = 32;
  std::array<Vec3d, lanes> parts;  ///< of a sum that a team shares
  Mat3d stress;
};

struct PmfWork {
  ShakeWork bonds;
  PmfShape shape;
  PmfScratch* scratch;
};

/// One copy of the constraint. All of the team make each call, and get the same result.
class PmfCopy {
 public:
  TERCET_INLINE PmfCopy(const PmfWork& work, Team team, uint32_t index)
      : work_(work),
        state_(work.bonds.state),
        team_(team),
        members_(&state_.topology.pmf_members[index * work.shape.members]),
        scratch_(work.scratch[index]),
        group_(state_.topology.pmf_groups[index]) {}

  TERCET_INLINE void shake() {
    const ShakeWork& bonds = work_.bonds;
    const double length = work_.shape.length;
    const double dt = state_.globals->timestep;
    const Vec3d direction = separation(state_.positions, state_.globals->before.cell);
    double total = 0;
    aim_shake(bonds, group_, team_);
    converge(CorrectLength{bonds}, [&] {
      const Vec3d now = separation(state_.drifted_positions, state_.cell());
      const double gap = (square(length) - dot(now, now)) / 2;
      const double multiplier = gap / (work_.shape.mobility * dot(now, direction));
      total += multiplier;
      push(state_.drifted_positions, multiplier * direction);
      return !(abs(gap) < bonds.tolerance * length);
    });
    finish_shake(bonds, group_, team_);
    push(state_.drifted_velocities, total / dt * direction);
    if (team_.rank == 0) scratch_.stress = 2 * total / square(dt) * outer(direction, direction);
  }

  TERCET_INLINE void rattle() {
    const ShakeWork& bonds = work_.bonds;
    const Vec3d direction = separation(state_.positions, state_.cell());
    aim_rattle(bonds, group_, team_);
    converge(CorrectVelocity{bonds}, [&] {
      const double closing =
          -dot(direction, weighted([&](uint32_t k) { return state_.velocities[atom(k)]; }));
      push(state_.velocities,
           closing / (work_.shape.mobility * dot(direction, direction)) * direction);
      return !is_steady(bonds, closing, work_.shape.length);
    });
  }

 private:
  [[nodiscard]] TERCET_INLINE uint32_t atom(uint32_t k) const { return members_[k].atoms[0]; }

  template <class Value>
  [[nodiscard]] TERCET_INLINE Vec3d weighted(Value value) const {
    const uint32_t lanes = lesser(team_.size, uint32_t{PmfScratch::lanes});
    if (team_.rank < lanes) {
      Vec3d part{};
      for (uint32_t k = team_.rank; k < work_.shape.members; k += lanes)
        part = part + members_[k].weight * value(k);
      scratch_.parts[team_.rank] = part;
    }
    team_.wait();
    Vec3d sum{};
    for (uint32_t lane = 0; lane < lanes; ++lane) sum = sum + scratch_.parts[lane];
    team_.wait();
    return sum;
  }

  /// From the first centre to the second. A member is taken at its image nearest to the first
  /// member of its unit.
  [[nodiscard]] TERCET_INLINE Vec3d separation(const Vec3d* positions, const Cell& cell) {
    const uint32_t second = work_.shape.in_first_unit;
    const Vec3d within = weighted([&](uint32_t k) {
      const Vec3d arm = cell.wrapped(positions[atom(k)] - positions[atom(k < second ? 0 : second)]);
      // Any further, and the centre would jump as the member changed its image.
      if (largest_of(absolute(each_times(cell.periodic, arm * cell.inverse))) > 0.49)
        blamed_ = lesser(blamed_, atom(k));
      return arm;
    });
    return cell.wrapped(positions[atom(second)] - positions[atom(0)] + within);
  }

  /// Gives an impulse to the second centre's entries in `array`, and its opposite to the first's.
  TERCET_INLINE void push(Vec3d* array, Vec3d impulse) const {
    for (uint32_t k = team_.rank; k < work_.shape.members; k += team_.size)
      array[atom(k)] =
          array[atom(k)] + members_[k].weight * state_.site(atom(k)).inverse_mass * impulse;
    team_.wait();
  }

  /// Each of the two corrects, and says whether it had to.
  template <class Bond, class Centres>
  TERCET_INLINE void converge(Bond bond, Centres centres) {
    bool unmet = true;
    for (uint32_t iteration = 0; unmet && iteration <= work_.bonds.iterations; ++iteration) {
      unmet = sweep(work_.bonds, group_, team_, bond);
      unmet = centres() || unmet;
    }
    if (unmet) blamed_ = lesser(blamed_, atom(0));
    if (blamed_ != no_atom) state_.report(Fault::pmf, blamed_);
  }

  const PmfWork& work_;
  const State& state_;
  Team team_;
  const PmfMember* members_;
  PmfScratch& scratch_;
  Slice group_;
  uint32_t blamed_ = no_atom;
};

template <bool Positions>
TERCET_INLINE void solve_large_pmf(const PmfWork& work, Team team, uint32_t index) {
  PmfCopy copy(work, team, index);
  Positions ? copy.shake() : copy.rattle();
}

template <bool Positions>
TERCET_INLINE void solve_small_pmf(const PmfWork& work, uint32_t index) {
  solve_large_pmf<Positions>(work, Team{}, index);
}

TERCET_INLINE Mat3d pmf_stress(const State& /*state*/, const PmfScratch* scratch, uint32_t index) {
  return scratch[index].stress;
}

TERCET_INLINE void note_pmf_stress(const State& state, const PmfScratch* /*scratch*/,
                                   const Mat3d& stress) {
  state.globals->tallies.pmf = stress;
}

}  // namespace tercet::md
