// Stages for the terms within molecules. Each adds one term's forces and returns its tally.
#pragma once

#include "md/forces/bonded_forms.hpp"
#include "md/forces/bonded_tables.hpp"
#include "md/forces/geometry.hpp"
#include "md/forces/pair_forms.hpp"

namespace tercet::md {

template <class Real>
TERCET_INLINE Tally bond(const State& state, const ForceSum<Real>& sum, uint32_t index) {
  const auto [atoms, kind] = state.topology.bonds[index];
  const auto& [form, parameters] = state.topology.bond_kinds[kind];
  const Vec3d arm = state.between(atoms[0], atoms[1]);
  const double r = norm(arm);
  const bool has_table = form == BondForm::table;
  if (has_table && r > end_of_table(parameters)) state.report(Fault::bond_table, atoms[0]);
  const Dual1 x = Dual1::variable(r);
  const Dual1 u = has_table ? tabulated(state.topology.bonded_tables, parameters, x)
                            : bond_energy(form, parameters, x);
  return {u.value,
          apply(state, sum, atoms[0], Pull{atoms[1], arm, u.slope[0] * inverse_or_zero(r) * arm})};
}

template <class Real>
TERCET_INLINE Tally angle(const State& state, const ForceSum<Real>& sum, uint32_t index) {
  const auto [atoms, kind_index] = state.topology.angles[index];
  const TermKind<AngleForm>& kind = state.topology.angle_kinds[kind_index];
  Pull first{atoms[0], state.between(atoms[1], atoms[0]), {}};
  Pull second{atoms[2], state.between(atoms[1], atoms[2]), {}};
  const double energy = bend(first, second, [&](Dual<3> angle, Dual<3> r1, Dual<3> r2) {
    if (kind.form == AngleForm::table)
      return tabulated(state.topology.bonded_tables, kind.parameters, angle);
    return angle_energy(kind.form, kind.parameters, angle, r1, r2);
  });
  return {energy, apply(state, sum, atoms[1], first, second)};
}

/// The gradients are those of Blondel and Karplus, which stay finite at cis and trans.
template <class Real>
TERCET_INLINE Tally dihedral(const State& state, const ForceSum<Real>& sum, uint32_t index) {
  const auto [atoms, kind] = state.topology.dihedrals[index];
  const auto& [form, parameters] = state.topology.dihedral_kinds[kind];
  const Vec3d first = state.between(atoms[0], atoms[1]);
  const Vec3d axis = state.between(atoms[1], atoms[2]);
  const Vec3d last = state.between(atoms[2], atoms[3]);
  const Vec3d m = cross(first, axis);
  const Vec3d n = cross(axis, last);
  const double length = norm(axis);
  const Dual1 x = Dual1::variable(std::atan2(length * dot(first, n), dot(m, n)));
  const Dual1 u = form == DihedralForm::table
                      ? tabulated(state.topology.bonded_tables, parameters, x)
                      : dihedral_energy(form, parameters, x);
  const Vec3d on_first = -u.slope[0] * length * inverse_or_zero(dot(m, m)) * m;
  const Vec3d on_last = u.slope[0] * length * inverse_or_zero(dot(n, n)) * n;
  const Vec3d on_third =
      1 / square(length) * (dot(first, axis) * on_first - dot(last, axis) * on_last) - on_last;
  return {u.value, apply(state, sum, atoms[1], Pull{atoms[0], -first, on_first},
                         Pull{atoms[2], axis, on_third}, Pull{atoms[3], axis + last, on_last})};
}

template <class Real>
TERCET_INLINE Tally inversion(const State& state, const ForceSum<Real>& sum, uint32_t index) {
  const auto [atoms, kind_index] = state.topology.inversions[index];
  const TermKind<InversionForm>& kind = state.topology.inversion_kinds[kind_index];
  const auto energy_at = [&](Dual1 x) {
    // DL_POLY adds up a table's values at the three angles, where other forms take the mean.
    return kind.form == InversionForm::table
               ? 3 * tabulated(state.topology.bonded_tables, kind.parameters, x)
               : inversion_energy(kind.form, kind.parameters, x);
  };
  std::array<Pull, 3> pulls{};
  for (std::size_t k = 0; k < 3; ++k)
    pulls[k] = {atoms[k + 1], state.between(atoms[0], atoms[k + 1]), {}};
  double energy = 0;
  if (kind.form == InversionForm::calcite) {
    const Height h =
        height_above(pulls[0].arm, pulls[1].arm - pulls[0].arm, pulls[2].arm - pulls[0].arm);
    const Dual1 u = energy_at(Dual1::variable(h.value));
    energy = u.value;
    pulls[0].gradient = u.slope[0] * (h.by_a - h.by_b - h.by_c);
    pulls[1].gradient = u.slope[0] * h.by_b;
    pulls[2].gradient = u.slope[0] * h.by_c;
  } else {
    energy = invert(pulls, energy_at);
  }
  return {energy, apply(state, sum, atoms[0], pulls[0], pulls[1], pulls[2])};
}

/// Takes off what the mesh counts for an excluded pair of unit charges: erf(αr) / r.
template <class Real>
TERCET_INLINE PairValue<double> mesh_exclusion(const Coulomb<Real>& coulomb, double alpha,
                                               double squared) {
  if (sizeof(Real) == 4 && squared < coulomb.range_squared) {
    const auto fit = coulomb.template polynomials<CoulombKernel::any>(static_cast<Real>(squared));
    return {fit.energy, fit.force};
  }
  const double z2 = alpha * alpha * squared;
  const double peak = 2 * std::numbers::inv_sqrtpi * alpha;
  if (z2 < 1e-3) {
    return {-peak * polynomial(z2, 1, -1. / 3, 1. / 10, -1. / 42),
            -peak * alpha * alpha * polynomial(z2, 2. / 3, -2. / 5, 1. / 7, -1. / 27)};
  }
  const double inverse = inverse_root(squared);
  const double energy = -std::erf(alpha * squared * inverse) * inverse;
  return {energy, (energy + peak * exp(-z2)) * inverse * inverse};
}

/// 1-4 pairs, `coul` bonds and exclusions from the mesh. `alpha` is Ewald's, or 0 with no mesh.
template <class Real>
TERCET_INLINE PairTally special_pair(const State& state, const ForceSum<Real>& sum,
                                     const PairForms<Real>& forms, double alpha, uint32_t index) {
  const auto [atoms, kind_index] = state.topology.special_pairs[index];
  const SpecialPairKind& kind = state.topology.special_pair_kinds[kind_index];
  const SiteRecord& a = state.site(atoms[0]);
  const SiteRecord& b = state.site(atoms[1]);
  const Vec3d arm = state.between(atoms[0], atoms[1]);
  const double squared = dot(arm, arm);
  const bool in_range = squared < square(state.given_cutoff);
  if (kind.one_four && !in_range) state.report(Fault::one_four, atoms[0]);

  const Real inverse = inverse_root(static_cast<Real>(squared));
  const Distance<Real> r{static_cast<Real>(squared), inverse, inverse * inverse};
  PairValue<double> vdw{};
  if (kind.vdw_scale != 0) {
    const PairValue<Real> full = forms.any[a.type * forms.types + b.type](r, forms.splines);
    vdw = {kind.vdw_scale * full.energy, kind.vdw_scale * full.force};
  }
  PairValue<double> unit =
      kind.excluded_from_mesh ? mesh_exclusion(forms.coulomb, alpha, squared) : PairValue<double>{};
  if (kind.coulomb_scale != 0 && in_range &&
      (alpha > 0 || r.squared < forms.coulomb.range_squared)) {
    const PairValue<Real> full = alpha > 0 ? PairValue<Real>{inverse, cube(inverse)}
                                           : forms.coulomb.template at<CoulombKernel::any>(r);
    unit = {unit.energy + kind.coulomb_scale * full.energy,
            unit.force + kind.coulomb_scale * full.force};
  }
  const double charges = a.charge * b.charge;
  return {
      {vdw.energy, -vdw.force * squared},
      {charges * unit.energy, -charges * unit.force * squared},
      apply(state, sum, atoms[0], Pull{atoms[1], arm, -(vdw.force + charges * unit.force) * arm})};
}

}  // namespace tercet::md
