// The external fields that act on each atom by itself. As in DL_POLY, only walls have an energy.
// None has a virial: the pressure is what the walls bear.
#pragma once

#include "md/integrate/rigid_bodies.hpp"
#include "md/local_terms.hpp"
#include "md/restraints/field_work.hpp"

namespace tercet::md {

struct Push {
  double energy;
  Vec3d force;
};

/// For an atom at `depth` along z beyond a harmonic wall.
TERCET_INLINE Push wall_push(double stiffness, double depth) {
  return {stiffness / 2 * square(depth), {0, 0, -stiffness * depth}};
}

/// How far z is outside an interval, with its sign.
TERCET_INLINE double excess(double z, double low, double high) { return z - clamped(z, low, high); }

/// A (R0 - r)^-n. As in DL_POLY, an atom that has got outside counts as 0.1 Å inside.
TERCET_INLINE Push sphere_push(const std::array<double, 6>& p, Vec3d position) {
  const double r = norm(position);
  if (r <= p[3] || r == 0) return {};
  const double gap = r < p[1] ? p[1] - r : 0.1;
  const double energy = p[0] * std::pow(gap, -p[2]);
  return {energy, -p[2] * energy / (gap * r) * position};
}

TERCET_INLINE void note_atom_velocity(const State& state, const FieldWork& work, uint32_t atom) {
  work.velocities[atom] = state.site(atom).mass > 0 ? work.velocity(state, atom) : Vec3d{};
}

TERCET_INLINE void note_member_velocities(const State& state, const FieldWork& work,
                                          uint32_t index) {
  const BodyState& body = state.bodies[index];
  const Vec3d rate = angular_velocity(state.body_records[index], body);
  for_each_member(state, index, body.axes, [&](uint32_t atom, Vec3d arm) {
    work.velocities[atom] = body.velocity + cross(rate, arm);
  });
}

/// A massless shell moves with its core.
TERCET_INLINE Vec3d carrier_velocity(const State& state, const FieldWork& work, uint32_t atom) {
  const SiteRecord& site = state.site(atom);
  return work
      .velocities[site.mass > 0 ? atom : relative(state, atom, static_cast<uint32_t>(site.core))];
}

TERCET_INLINE Push push_of(const State& state, const FieldWork& work, uint32_t atom) {
  const auto& p = work.field.parameters;
  const Vec3d strength{p[0], p[1], p[2]};
  const BareSite& site = work.site(state, atom);
  const Vec3d r = state.cell().wrapped(state.positions[atom]);
  switch (work.field.form) {
    case FieldForm::electric: return {0, site.charge * strength};
    case FieldForm::oscillating_electric:
      return {0, site.charge * std::sin(2 * pi * p[3] * state.globals->time) * strength};
    case FieldForm::magnetic:
      return {0, site.charge * cross(carrier_velocity(state, work, atom), strength)};
    case FieldForm::gravity: return {0, site.mass * strength};
    case FieldForm::oscillating_shear:
      return {0, {p[0] * std::cos(2 * pi * p[1] * r.z / state.cell().edges.z.z), 0, 0}};
    case FieldForm::sphere: return sphere_push(p, r);
    case FieldForm::wall: return wall_push(p[0], p[2] * (r.z - p[1]) > 0 ? r.z - p[1] : 0);
    case FieldForm::restrained_inside:
      return wall_push(p[2], work.in_range(0, state.ids[atom]) ? excess(r.z, p[3], p[4]) : 0);
    case FieldForm::restrained_outside:
      if (!work.in_range(0, state.ids[atom]) || excess(r.z, p[3], p[4]) != 0) return {};
      return wall_push(p[2], r.z - (2 * r.z < p[3] + p[4] ? p[3] : p[4]));
    default: return {};
  }
}

template <class Real>
TERCET_INLINE Tally push_atom(const State& state, const ForceSum<Real>& sum, const FieldWork& work,
                              uint32_t atom) {
  if (state.site(atom).frozen) return {};
  const Push push = push_of(state, work, atom);
  sum.add(state, atom, push.force);
  return {push.energy, {}};
}

}  // namespace tercet::md
