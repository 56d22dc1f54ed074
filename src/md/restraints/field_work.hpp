// What the stages of the external fields share.
#pragma once

#include "md/forces/force_sum.hpp"
#include "md/restraints/restraints.hpp"

namespace tercet::md {

/// Over a range of atoms.
struct Moments {
  double mass;
  Vec3d arms;  ///< from the first atom, weighted by mass
};

struct PistonSums {
  double mass, momentum, force;  ///< along x
};

/// What a field has to know of all ranks' atoms.
struct FieldSums {
  std::array<Vec3d, 2> leaders;  ///< the position of each range's first atom
  std::array<Moments, 2> moments;
  PistonSums piston;
  Vec3d spurious_force;
};

struct FieldWork {
  ExternalField field;
  const BareSite* sites;
  uint64_t first_step;
  FieldSums* sums;
  Vec3d* velocities;  ///< of all atoms, for a magnetic field

  [[nodiscard]] TERCET_INLINE const BareSite& site(const State& state, uint32_t atom) const {
    return sites[state.site_of[atom]];
  }

  /// Whether an id is in the first or the second of the ranges that the parameters begin with.
  [[nodiscard]] TERCET_INLINE bool in_range(std::size_t range, uint32_t id) const {
    return id >= field.parameters[2 * range] && id <= field.parameters[2 * range + 1];
  }

  /// Within a step, the velocity that has had half a kick.
  [[nodiscard]] TERCET_INLINE Vec3d& velocity(const State& state, uint32_t atom) const {
    return (state.globals->step > first_step ? state.drifted_velocities : state.velocities)[atom];
  }
};

}  // namespace tercet::md
