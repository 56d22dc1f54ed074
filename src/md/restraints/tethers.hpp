#pragma once

#include "md/forces/bonded_forms.hpp"
#include "md/forces/geometry.hpp"
#include "md/restraints/restraints.hpp"

namespace tercet::md {

struct TetherWork {
  const Tether* tethers;
  const TetheredSite* sites;
  const Vec3d* anchors;
  bool follow_cell;
};

/// A tether is a bond of no length.
TERCET_INLINE Dual1 tether_energy(const Tether& tether, Dual1 r) {
  const auto& p = tether.parameters;
  if (tether.form == TetherForm::restrained) return restrained(p[0], p[1], r);
  return tether.form == TetherForm::quartic ? quartic(p[0], p[1], p[2], r) : p[0] / 2 * square(r);
}

template <class Real>
TERCET_INLINE Tally pull_to_anchor(const State& state, const ForceSum<Real>& sum,
                                   const TetherWork& work, uint32_t atom) {
  const TetheredSite& site = work.sites[state.site_of[atom]];
  if (site.tethers.count == 0) return {};
  const uint32_t copy = (state.ids[atom] - site.first_id) / site.id_stride;
  const Vec3d anchor = work.anchors[site.first_anchor + copy * site.anchor_stride];
  const Cell& cell = state.cell();
  const Vec3d arm =
      cell.wrapped(state.positions[atom] - (work.follow_cell ? anchor * cell.edges : anchor));
  const double r = norm(arm);
  Dual1 u = 0;
  for (uint32_t k = 0; k < site.tethers.count; ++k) {
    u = u + tether_energy(work.tethers[site.tethers.first + k], Dual1::variable(r));
  }
  const Vec3d force = -u.slope[0] * inverse_or_zero(r) * arm;
  sum.add(state, atom, force);
  return {u.value, outer(arm, force)};
}

}  // namespace tercet::md
