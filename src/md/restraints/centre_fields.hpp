// The external fields that act on the centres of mass of ranges of atoms: zres and ushr. Each atom
// counts at its nearest image to the first of its range.
#pragma once

#include "md/forces/geometry.hpp"
#include "md/restraints/atom_fields.hpp"

namespace tercet::md {

TERCET_INLINE std::size_t range_count(const FieldWork& work) {
  return work.field.form == FieldForm::umbrella ? 2 : 1;
}

/// The ranks that lack a leader leave a zero, for the sum.
TERCET_INLINE void find_leaders(const State& state, const FieldWork& work) {
  work.sums->leaders = {};
  for (std::size_t range = 0; range < range_count(work); ++range) {
    const auto id = static_cast<uint32_t>(work.field.parameters[2 * range]);
    const uint32_t atom = count_below(state.atoms, id, [&](uint32_t k) { return state.ids[k]; });
    if (atom < state.atoms && state.ids[atom] == id) {
      work.sums->leaders[range] = state.positions[atom];
    }
  }
}

struct BothMoments {
  Moments first, second;
};

TERCET_INLINE BothMoments moments_of(const State& state, const FieldWork& work, uint32_t atom) {
  const auto of_range = [&](std::size_t range) {
    if (range >= range_count(work) || !work.in_range(range, state.ids[atom])) return Moments{};
    const double mass = work.site(state, atom).mass;
    return Moments{mass,
                   mass * state.cell().wrapped(state.positions[atom] - work.sums->leaders[range])};
  };
  return {of_range(0), of_range(1)};
}

TERCET_INLINE void note_moments(const State& /*state*/, const FieldWork& work,
                                const BothMoments& total) {
  work.sums->moments = {total.first, total.second};
}

/// Each atom takes its share, by mass, of the force. The first range's atoms share the tally too.
template <class Real>
TERCET_INLINE Tally push_centre(const State& state, const ForceSum<Real>& sum,
                                const FieldWork& work, uint32_t atom) {
  const std::size_t range = work.in_range(0, state.ids[atom]) ? 0 : 1;
  if (range >= range_count(work) || !work.in_range(range, state.ids[atom])) return {};
  const FieldSums& sums = *work.sums;
  const auto centre = [&](std::size_t k) {
    return sums.leaders[k] + 1 / sums.moments[k].mass * sums.moments[k].arms;
  };
  const auto& p = work.field.parameters;
  const double share = work.site(state, atom).mass / sums.moments[range].mass;
  if (work.field.form == FieldForm::restrained_centre) {
    const Push push = wall_push(p[2], excess(state.cell().wrapped(centre(0)).z, p[3], p[4]));
    sum.add(state, atom, share * push.force);
    return {share * push.energy, {}};
  }
  const Vec3d arm = state.cell().wrapped(centre(0) - centre(1));
  const double stretch = norm(arm) - p[5];
  const Vec3d force = -share * p[4] * stretch * inverse_or_zero(norm(arm)) * arm;
  sum.add(state, atom, range == 0 ? force : -force);
  return range == 0 ? Tally{share * p[4] / 2 * square(stretch), outer(arm, force)} : Tally{};
}

}  // namespace tercet::md
