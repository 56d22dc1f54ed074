// Stages for the terms within molecules. Each adds one term's forces and returns its tally.
#pragma once

#include "md/forces/bonded_forms.hpp"
#include "md/forces/force_sum.hpp"
#include "md/forces/pair_forms.hpp"

namespace tercet::md {

/// The gradient of a term's energy by one atom, which lies at `arm` from the term's pivot atom.
struct Pull {
  uint32_t atom;
  Vec3d arm, gradient;
};

/// The pivot takes the force that balances the others. Returns the stress.
template <class Real, class... Pulls>
TERCET_INLINE Mat3d apply(const State& state, const ForceSum<Real>& sum, uint32_t pivot,
                          const Pulls&... pulls) {
  (sum.add(state, pulls.atom, -pulls.gradient), ...);
  sum.add(state, pivot, (pulls.gradient + ...));
  return (outer(pulls.arm, -pulls.gradient) + ...);
}

/// 1/x, or 0 for the straight or flat geometry in which a gradient has no direction.
TERCET_INLINE double inverse_or_zero(double x) { return x > 1e-100 ? 1 / x : 0; }

template <class Real>
TERCET_INLINE Tally bond(const State& state, const ForceSum<Real>& sum, uint32_t index) {
  const auto [atoms, kind] = state.topology.bonds[index];
  const auto& [form, parameters] = state.topology.bond_kinds[kind];
  const Vec3d arm = state.between(atoms[0], atoms[1]);
  const double r = norm(arm);
  const Dual1 u = bond_energy(form, parameters, Dual1::variable(r));
  return {u.value,
          apply(state, sum, atoms[0], Pull{atoms[1], arm, u.slope[0] * inverse_or_zero(r) * arm})};
}

template <class Real>
TERCET_INLINE Tally angle(const State& state, const ForceSum<Real>& sum, uint32_t index) {
  const auto [atoms, kind] = state.topology.angles[index];
  const auto& [form, parameters] = state.topology.angle_kinds[kind];
  const Vec3d a = state.between(atoms[1], atoms[0]);
  const Vec3d b = state.between(atoms[1], atoms[2]);
  const double ra = norm(a);
  const double rb = norm(b);
  const Vec3d normal = cross(a, b);
  const double area = norm(normal);
  const Dual<3> u =
      angle_energy(form, parameters, Dual<3>::variable(std::atan2(area, dot(a, b)), 0),
                   Dual<3>::variable(ra, 1), Dual<3>::variable(rb, 2));
  const Vec3d turn = u.slope[0] * inverse_or_zero(area) * normal;
  return {u.value, apply(state, sum, atoms[1],
                         Pull{atoms[0], a, 1 / (ra * ra) * cross(a, turn) + u.slope[1] / ra * a},
                         Pull{atoms[2], b, 1 / (rb * rb) * cross(turn, b) + u.slope[2] / rb * b})};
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
  const Dual1 u = dihedral_energy(form, parameters,
                                  Dual1::variable(std::atan2(length * dot(first, n), dot(m, n))));
  const Vec3d on_first = -u.slope[0] * length * inverse_or_zero(dot(m, m)) * m;
  const Vec3d on_last = u.slope[0] * length * inverse_or_zero(dot(n, n)) * n;
  const Vec3d on_third =
      1 / square(length) * (dot(first, axis) * on_first - dot(last, axis) * on_last) - on_last;
  return {u.value, apply(state, sum, atoms[1], Pull{atoms[0], -first, on_first},
                         Pull{atoms[2], axis, on_third}, Pull{atoms[3], axis + last, on_last})};
}

/// The height of `a` above the plane of `b` and `c`, with its gradients by the three.
struct Height {
  double value;
  Vec3d by_a, by_b, by_c;
};

TERCET_INLINE Height height_above(Vec3d a, Vec3d b, Vec3d c) {
  const Vec3d normal = cross(b, c);
  const double inverse_area = (dot(a, normal) < 0 ? -1 : 1) * inverse_or_zero(norm(normal));
  const Vec3d up = inverse_area * normal;
  const double height = dot(a, up);
  const Vec3d in_plane = inverse_area * (a - height * up);
  return {height, up, cross(c, in_plane), cross(in_plane, b)};
}

template <class Real>
TERCET_INLINE Tally inversion(const State& state, const ForceSum<Real>& sum, uint32_t index) {
  const auto [atoms, kind] = state.topology.inversions[index];
  const auto& [form, parameters] = state.topology.inversion_kinds[kind];
  std::array<Pull, 3> pulls{};
  for (std::size_t k = 0; k < 3; ++k)
    pulls[k] = {atoms[k + 1], state.between(atoms[0], atoms[k + 1]), {}};
  double energy = 0;
  if (form == InversionForm::calcite) {
    const Height h =
        height_above(pulls[0].arm, pulls[1].arm - pulls[0].arm, pulls[2].arm - pulls[0].arm);
    const Dual1 u = inversion_energy(form, parameters, Dual1::variable(h.value));
    energy = u.value;
    pulls[0].gradient = u.slope[0] * (h.by_a - h.by_b - h.by_c);
    pulls[1].gradient = u.slope[0] * h.by_b;
    pulls[2].gradient = u.slope[0] * h.by_c;
  } else {
    TERCET_UNROLL
    for (std::size_t k = 0; k < 3; ++k) {
      Pull& a = pulls[k];
      Pull& b = pulls[(k + 1) % 3];
      Pull& c = pulls[(k + 2) % 3];
      const Height h = height_above(a.arm, b.arm, c.arm);
      const double shadow = norm(a.arm - h.value * h.by_a);
      const Dual1 u =
          inversion_energy(form, parameters, Dual1::variable(std::atan2(h.value, shadow)));
      const double by_height = u.slope[0] / 3 * inverse_or_zero(shadow);
      energy += u.value / 3;
      a.gradient = a.gradient + by_height * (h.by_a - h.value / dot(a.arm, a.arm) * a.arm);
      b.gradient = b.gradient + by_height * h.by_b;
      c.gradient = c.gradient + by_height * h.by_c;
    }
  }
  return {energy, apply(state, sum, atoms[0], pulls[0], pulls[1], pulls[2])};
}

/// Takes off what the mesh counts for an excluded pair of unit charges: erf(αr) / r.
TERCET_INLINE PairValue<double> mesh_exclusion(double alpha, double squared) {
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
      kind.excluded_from_mesh ? mesh_exclusion(alpha, squared) : PairValue<double>{};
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
