// Constraints on a water-like triangle, solved exactly: SETTLE (Miyamoto and Kollman, J. Comput.
// Chem. 13 (1992) 952) for positions, and three linear equations for velocities.
#pragma once

#include "md/state.hpp"

namespace tercet::md {

/// Restores the triangle after the drift. Returns the stress of the forces that did so.
TERCET_INLINE Mat3d settle_positions(const State& state, uint32_t index) {
  const Globals& globals = *state.globals;
  const auto [atoms, kind_index] = state.topology.triangles[index];
  const TriangleKind kind = state.topology.triangle_kinds[kind_index];
  const std::array drifted{state.drifted_positions[atoms[0]], state.drifted_positions[atoms[1]],
                           state.drifted_positions[atoms[2]]};
  const Vec3d old_left =
      globals.before.cell.wrapped(state.positions[atoms[1]] - state.positions[atoms[0]]);
  const Vec3d old_right =
      globals.before.cell.wrapped(state.positions[atoms[2]] - state.positions[atoms[0]]);
  const Vec3d to_left = state.cell().wrapped(drifted[1] - drifted[0]);
  const Vec3d to_right = state.cell().wrapped(drifted[2] - drifted[0]);
  const Vec3d from_centre =
      -kind.base_mass / (kind.apex_mass + 2 * kind.base_mass) * (to_left + to_right);

  // A frame about the centre of mass, with z normal to the old triangle and the apex at x = 0.
  // The constraint forces lie in the old plane, so each atom keeps its z.
  const Vec3d z = normalized(cross(old_left, old_right));
  const Vec3d x = normalized(cross(from_centre, z));
  const Mat3d axes{x, cross(z, x), z};
  const Mat3d into = transposed(axes);
  const Vec3d b0 = old_left * into;
  const Vec3d c0 = old_right * into;
  const Vec3d a1 = from_centre * into;
  const Vec3d b1 = (from_centre + to_left) * into;
  const Vec3d c1 = (from_centre + to_right) * into;

  // Tilt the ideal triangle to those heights,
  const double sin_pitch = a1.z / kind.apex_to_centre;
  const double cos_pitch = sqrt(1 - square(sin_pitch));
  const double roll_height = (b1.z - c1.z) / (2 * cos_pitch);
  const double half_width = sqrt(square(kind.half_base) - square(roll_height));
  const double base_y = -kind.centre_to_base * cos_pitch;
  const Vec3d b2{-half_width, base_y - roll_height * sin_pitch, b1.z};
  const Vec3d c2{half_width, base_y + roll_height * sin_pitch, c1.z};
  // and turn it about z until the forces have no torque: p sin + q cos = t.
  const double p = b0.x * b2.x + b0.y * b2.y + c0.x * c2.x + c0.y * c2.y;
  const double q = cross(b0, b2).z + cross(c0, c2).z;
  const double t = cross(b0, b1).z + cross(c0, c1).z;
  const double root = sqrt(p * p + q * q - t * t);
  if (!(root > 0)) {
    state.report(Fault::constraint, atoms[0]);
    return {};
  }
  const double sine = (p * t - q * root) / (p * p + q * q);
  const double cosine = (q * t + p * root) / (p * p + q * q);
  const auto shift = [&](Vec3d to, Vec3d from) {
    return Vec3d{cosine * to.x - sine * to.y - from.x, sine * to.x + cosine * to.y - from.y, 0} *
           axes;
  };
  const std::array shifts{shift({0, kind.apex_to_centre * cos_pitch, 0}, a1), shift(b2, b1),
                          shift(c2, c1)};

  const double rate = 1 / globals.timestep;
  TERCET_UNROLL
  for (std::size_t k = 0; k < 3; ++k) {
    state.drifted_positions[atoms[k]] = drifted[k] + shifts[k];
    state.drifted_velocities[atoms[k]] = state.drifted_velocities[atoms[k]] + rate * shifts[k];
  }
  return 2 * kind.base_mass * rate * rate *
         (outer(old_left, shifts[1]) + outer(old_right, shifts[2]));
}

TERCET_INLINE void settle_velocities(const State& state, uint32_t index) {
  const auto [atoms, kind_index] = state.topology.triangles[index];
  const double apex = 1 / state.topology.triangle_kinds[kind_index].apex_mass;
  const double base = 1 / state.topology.triangle_kinds[kind_index].base_mass;
  const Vec3d left = state.between(atoms[0], atoms[1]);
  const Vec3d right = state.between(atoms[0], atoms[2]);
  const Vec3d across = right - left;
  const Vec3d a = state.velocities[atoms[0]];
  const Vec3d b = state.velocities[atoms[1]];
  const Vec3d c = state.velocities[atoms[2]];
  const double left_right = apex * dot(left, right);
  const double left_across = -base * dot(left, across);
  const double right_across = base * dot(right, across);
  const Mat3d coupling{{(apex + base) * dot(left, left), left_right, left_across},
                       {left_right, (apex + base) * dot(right, right), right_across},
                       {left_across, right_across, 2 * base * dot(across, across)}};
  const Vec3d impulse =
      Vec3d{dot(left, a - b), dot(right, a - c), dot(across, b - c)} * inverted(coupling);
  state.velocities[atoms[0]] = a - apex * (impulse.x * left + impulse.y * right);
  state.velocities[atoms[1]] = b + base * (impulse.x * left - impulse.z * across);
  state.velocities[atoms[2]] = c + base * (impulse.y * right + impulse.z * across);
}

}  // namespace tercet::md
