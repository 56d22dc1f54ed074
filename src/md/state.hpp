// What changes during a run. All of it lives on the device, the scalars too, so that a step needs
// nothing from the host.
#pragma once

#include "core/device/cooperation.hpp"
#include "md/cell.hpp"
#include "md/results.hpp"
#include "md/topology.hpp"
#include "md/units.hpp"

namespace tercet::md {

/// An energy, and the sum of r ⊗ f: the pressure tensor that it gives, times the volume.
struct Tally {
  double energy;
  Mat3d stress;

  [[nodiscard]] TERCET_INLINE Contribution contribution() const { return {energy, -trace(stress)}; }
};

/// The same for pairs, which have two kinds of energy.
struct PairTally {
  Contribution vdw, coulomb;
  Mat3d stress;
};

struct ForceTallies {
  PairTally pairs, special_pairs;
  Tally mesh, bonds, angles, dihedrals, inversions;
  Tally metal, tersoff, three_body, four_body;
  Tally shells, tethers, external;

  /// Without the tail correction.
  [[nodiscard]] double energy() const {
    double sum = (pairs.vdw + pairs.coulomb + special_pairs.vdw + special_pairs.coulomb).energy;
    for (const Tally& term : {mesh, bonds, angles, dihedrals, inversions, metal, tersoff,
                              three_body, four_body, shells, tethers, external})
      sum += term.energy;
    return sum;
  }
};

struct Tallies : ForceTallies {
  Mat3d triangles, constraints, bodies, pmf;

  [[nodiscard]] TERCET_INLINE Mat3d constraint_stress() const {
    return triangles + constraints + pmf;
  }
  [[nodiscard]] TERCET_INLINE Mat3d stress() const {
    return pairs.stress + special_pairs.stress + mesh.stress + bonds.stress + angles.stress +
           dihedrals.stress + inversions.stress + constraint_stress() + bodies + metal.stress +
           tersoff.stress + three_body.stress + four_body.stress + shells.stress + tethers.stress +
           external.stress;
  }
};

struct Motion {
  Mat3d translation;  ///< the sum of m v ⊗ v
  double rotation;    ///< twice the energy
  double power;       ///< of the forces
  Vec3d momentum;

  [[nodiscard]] TERCET_INLINE double twice_energy() const { return trace(translation) + rotation; }
};

/// A change to all velocities: v becomes (v - shift) map.
struct Adjustment {
  Vec3d shift{};
  Mat3d map = scalar_matrix(1);
  double spin_factor = 1;
};

/// In the order in which a step can meet them, so that the first is the cause.
enum class Fault : uint8_t {
  bad_cell,
  long_move,
  high_speed,
  constraint,
  pmf,
  list_outrun,
  list_full,
  one_four,
  bond_table,
  metal_distance,
  metal_density,
  crowded,
  mesh_overflow,
  force_overflow,
  lost_shell,
  unrelaxed_shell
};

inline constexpr uint64_t no_fault = ~uint64_t{0};

struct FaultRecord {
  uint32_t steps_taken;
  Fault fault;
  uint32_t atom;  ///< its id

  [[nodiscard]] TERCET_INLINE uint64_t packed() const {
    return uint64_t{steps_taken} << 40U | static_cast<uint64_t>(fault) << 32U | atom;
  }
  static FaultRecord unpack(uint64_t bits) {
    return {static_cast<uint32_t>(bits >> 40U), static_cast<Fault>(bits >> 32U & 0xffU),
            static_cast<uint32_t>(bits)};
  }
};

/// What the thermostat and barostat act on.
struct Thermodynamics {
  Cell cell;
  Bath bath;
  Motion motion;
};

/// The stress of the constraints, as the barostat takes it to be.
struct AssumedStress {
  Mat3d stress{};
  Mat3d residual{};       ///< by which the last drift disagreed
  double relaxation = 1;  ///< the share of a residual that would have removed it
};

/// What the boundary thermostat has found in this step, and does to its layer as a whole.
struct LayerControl {
  double friction;
  Vec3d momentum;  ///< of the whole system, before
  Vec3d drift, wanted_drift;
  double factor;
};

struct Globals {
  uint64_t step;
  double time;
  double timestep;
  Thermodynamics now;
  Thermodynamics before;  ///< as the step began
  Adjustment adjustment;
  Mat3d stretch;  ///< of positions in this step
  Tallies tallies;
  AssumedStress assumed;
  Vec3d spurious_force;                ///< on each atom, to be taken off
  Vec3d spin_centre, spin_rate;        ///< of the whole system, to be taken off
  std::array<uint64_t, 2> move_times;  ///< bits of the times to the least and the most move
  LayerControl layer;
  double noted_energy;  ///< twice a kinetic energy, from one stage to a later one

  Cell list_cell;     ///< when the pair list was built; zero if there is no list
  double list_slack;  ///< how far an atom may be from where it was then
  uint32_t rebuild;
  uint64_t list_builds;

  uint32_t steps_taken;  ///< since the host last looked
  uint64_t fault;        ///< the earliest FaultRecord
};

/// How fast a relaxed shell moves about its core, and how fast that changes.
struct Trend {
  Vec3d rate, bend;
};

/// What conjugate gradients keep for an atom. Only the trend outlasts a step.
struct Search {
  Vec3d direction;
  Vec3d last_step;  ///< of steepest descent, where the direction was chosen
  Trend trend;
};

/// The atoms and rigid bodies that a rank moves, in the force field's order. In the first four
/// arrays they are followed by ghosts: copies of other ranks' atoms.
struct Residents {
  uint32_t atoms = 0;
  uint32_t body_count = 0;
  uint32_t* ids = nullptr;  ///< places in the force field's order
  uint32_t* site_of = nullptr;
  Vec3d* positions = nullptr;  ///< never wrapped
  Vec3d* listed = nullptr;     ///< the positions when the pair list was built
  Vec3d* velocities = nullptr;
  Vec3d* forces = nullptr;
  /// The same arrays as without "drifted", unless constraints need the values before the drift.
  Vec3d* drifted_positions = nullptr;
  Vec3d* drifted_velocities = nullptr;
  Vec3d* origins = nullptr;    ///< of displacements, as fractions of the cell
  Vec3d* offsets = nullptr;    ///< in the frames of the atoms' bodies; null if the model has none
  Search* searches = nullptr;  ///< null unless the model relaxes shells or is minimised
  BodyRecord* body_records = nullptr;
  BodyState* bodies = nullptr;
};

/// The argument of every stage.
struct State : Residents {
  LocalTopology topology{};
  uint32_t all_atoms = 0;
  double cutoff = 0;        ///< of the pairs
  double given_cutoff = 0;  ///< which bounds all else, wherever tuning has put that
  Globals* globals = nullptr;
  double* held_sum = nullptr;  ///< this rank's part of a sum; null if it is alone

  [[nodiscard]] TERCET_INLINE const SiteRecord& site(uint32_t atom) const {
    return topology.sites[site_of[atom]];
  }
  [[nodiscard]] TERCET_INLINE const Cell& cell() const { return globals->now.cell; }
  /// From atom `from` to the nearest image of atom `to`.
  [[nodiscard]] TERCET_INLINE Vec3d between(uint32_t from, uint32_t to) const {
    return cell().wrapped(positions[to] - positions[from]);
  }
  TERCET_INLINE void report(Fault fault, uint32_t atom) const {
    atomic_min(globals->fault, FaultRecord{globals->steps_taken, fault, ids[atom]}.packed());
  }
  /// For a fault of no atom in particular.
  TERCET_INLINE void report(Fault fault) const {
    atomic_min(globals->fault, FaultRecord{globals->steps_taken, fault, 0}.packed());
  }
};

/// No sound step moves an atom this far.
TERCET_INLINE double longest_move(double cutoff) { return cutoff / 2; }

/// A variable timestep keeps any move short, so there only the speed shows a collapse.
TERCET_INLINE void check_move(const State& state, Vec3d velocity, uint32_t atom) {
  const double squared = dot(velocity, velocity);
  if (!(squared * square(state.globals->timestep) < square(longest_move(state.given_cutoff)))) {
    state.report(Fault::long_move, atom);
  } else if (squared > square(speed_of_light)) {
    state.report(Fault::high_speed, atom);
  }
}

}  // namespace tercet::md
