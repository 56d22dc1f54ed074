// What a simulation tells of itself, in the units of units.hpp.
#pragma once

#include <functional>
#include <vector>

#include "core/errors.hpp"
#include "md/settings.hpp"

namespace tercet::md {

/// An energy U and its virial, the sum of r dU/dr.
struct Contribution {
  double energy = 0;
  double virial = 0;
};

inline Contribution operator+(Contribution a, Contribution b) {
  return {a.energy + b.energy, a.virial + b.virial};
}

/// The thermodynamic state after a step.
struct Sample {
  uint64_t step = 0;
  double time = 0;
  double timestep = 0;
  Contribution vdw;      ///< with 1-4 terms and the tail correction
  Contribution coulomb;  ///< with 1-4 terms and `coul` bonds
  Contribution bonds, angles, dihedrals, inversions;
  double constraint_virial = 0;
  double body_virial =
      0;               ///< what turns the virial of rigid bodies' atoms into that of their centres
  double kinetic = 0;  ///< of translation: free atoms, and the centres of rigid bodies
  double rotational = 0;
  double temperature = 0;
  double rotational_temperature = 0;
  double bath_energy = 0;  ///< what the thermostat and barostat add to the conserved energy
  Mat3d pressure{};        ///< with its kinetic part
  Mat3d cell{};
  std::vector<double> mean_square_displacement;  ///< for each type, since `reset_displacements`
  Contribution metal, tersoff, three_body, four_body;
  Contribution shells, tethers, external;
  double pmf_virial = 0;
  double shell_temperature = 0;  ///< of the shells' motion about their cores

  /// Of all terms of the force field.
  [[nodiscard]] Contribution total() const {
    return vdw + coulomb + bonds + angles + dihedrals + inversions + metal + tersoff + three_body +
           four_body + shells + tethers + external;
  }
  [[nodiscard]] double potential() const { return total().energy; }
  [[nodiscard]] double virial() const {
    return total().virial + constraint_virial + body_virial + pmf_virial;
  }
  [[nodiscard]] double conserved() const {
    return potential() + kinetic + rotational + bath_energy;
  }
  [[nodiscard]] double volume() const { return abs(determinant(cell)); }
};

/// The atoms after a step, in the force field's order. Of several ranks, each has its block.
struct Frame {
  uint64_t step = 0;
  double time = 0;
  double timestep = 0;
  Mat3d cell{};
  Bath bath;
  std::vector<Vec3d> positions;  ///< wrapped into the cell along its periodic directions
  std::vector<Vec3d> velocities;
  std::vector<Vec3d> forces;
  std::vector<double> displacements;  ///< distances moved since `reset_displacements`
  uint32_t first_atom = 0;
};

/// A frame that is still on the device. Any thread may call this, once, while the run goes on.
using PendingFrame = std::function<Frame()>;

/// Counts of pairs by distance, excluded and frozen pairs among them.
struct PairHistogram {
  uint64_t frames = 0;
  double volume_sum = 0;  ///< over the frames
  /// Each pair of atoms counts once, at `type_pair(a, b) * bins + bin`.
  std::vector<uint64_t> counts;
};

/// Numbers the unordered pairs of types: (0, 0), (0, 1), (1, 1), (0, 2) and so on.
TERCET_INLINE constexpr uint32_t type_pair(uint32_t a, uint32_t b) {
  const uint32_t high = greater(a, b);
  return high * (high + 1) / 2 + lesser(a, b);
}

struct DegreesOfFreedom {
  int64_t total = 0;
  int64_t rotational = 0;
  int64_t body_translational = 0;
};

}  // namespace tercet::md
