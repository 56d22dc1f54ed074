// How a system is simulated, in the units of units.hpp.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/device/device.hpp"
#include "core/precision.hpp"
#include "md/matrix.hpp"

namespace tercet::md {

enum class CoulombMethod : uint8_t {
  none,
  direct,
  distance_dependent,
  force_shifted,
  reaction_field,
  spme
};

inline constexpr int max_spline_order = 20;
inline constexpr uint32_t max_mesh_size = 4096;  ///< along an edge
inline constexpr uint32_t max_mesh_points = INT32_MAX;

struct Electrostatics {
  CoulombMethod method = CoulombMethod::none;
  double dielectric = 1;
  double alpha = 0;  ///< Ewald's splitting, or the damping of a shifted or reaction field
  std::array<uint32_t, 3> grid{};
  int spline_order = 8;
};

struct Interactions {
  double cutoff = 0;
  double vdw_cutoff = 0;  ///< no more than `cutoff`
  bool vdw_force_shift = false;
  Electrostatics electrostatics;
  /// Exclusions and 1-4 terms between two cores hold between their shells too.
  bool extended_exclusion = false;
};

enum class EnsembleKind : uint8_t { nve, nvt, npt, nst };
enum class Coupling : uint8_t { none, evans, berendsen, hoover, mtk, langevin, andersen };

/// What an NST barostat may change.
enum class CellFreedom : uint8_t {
  all,
  height,          ///< z alone, at constant area
  lengths,         ///< x, y and z, with no shear
  lengths_tied_xy  ///< the same, with x and y scaled alike
};

struct Ensemble {
  EnsembleKind kind = EnsembleKind::nve;
  Coupling coupling = Coupling::none;
  double temperature = 0;
  Mat3d pressure{};
  double thermostat_time = 0;
  double barostat_time = 0;
  double thermostat_friction = 0;  ///< Langevin
  double barostat_friction = 0;    ///< Langevin
  double softness = 0;             ///< Andersen: the share of a velocity that survives a collision
  CellFreedom freedom = CellFreedom::all;
  double surface_tension = 0;  ///< in the xy plane, if x and y are free and shear is not
  bool fixed_centre_of_mass = true;

  [[nodiscard]] TERCET_INLINE bool has_barostat() const {
    return kind == EnsembleKind::npt || kind == EnsembleKind::nst;
  }

  /// At every step, as in DL_POLY. The others keep whatever frozen atoms give them.
  [[nodiscard]] TERCET_INLINE bool removes_momentum() const {
    return fixed_centre_of_mass &&
           (has_barostat() || coupling == Coupling::berendsen || coupling == Coupling::langevin ||
            coupling == Coupling::andersen);
  }
};

/// Keeps the longest move of an atom in one step between two distances.
struct VariableTimestep {
  double least_move = 0.03;
  double most_move = 0.10;
  double longest = infinity;
};

/// Each action follows the steps s <= `steps` for which `steps` - s is a multiple of its interval.
/// An interval of 0 is never.
struct Equilibration {
  uint64_t steps = 0;
  uint64_t rescale_interval = 0;
  uint64_t redraw_interval = 0;
  double force_cap = 0;        ///< the largest force on an atom; 0 for no limit
  uint64_t zero_interval = 0;  ///< of zero-temperature dynamics
};

enum class Criterion : uint8_t { force, energy, distance };

/// By conjugate gradients: at step 0, or else at intervals during equilibration.
struct Minimisation {
  Criterion criterion{};
  double tolerance = 0;
  uint64_t interval = 0;   ///< 0 for step 0 alone
  double step_length = 0;  ///< 0 for automatic
};

/// Of massless shells, at each evaluation of the forces.
struct ShellRelaxation {
  double tolerance = 1;    ///< of the root of the summed squares of their forces, over their number
  double step_length = 0;  ///< 0 for automatic
};

/// Gives one atom a kinetic energy.
struct Impact {
  uint32_t atom = 0;
  uint64_t step = 0;
  double energy = 0;
  Vec3d direction{1, 1, 1};  ///< of any length but 0
};

enum class BoundaryCoupling : uint8_t { langevin_and_direct, langevin, gaussian, direct };

/// DL_POLY's pseudo thermostat, for the atoms near the faces of the cell.
struct BoundaryThermostat {
  BoundaryCoupling coupling{};
  double width = 2;
  double temperature = 0;
};

/// The variables of the thermostat and barostat.
struct Bath {
  double friction = 0;           ///< χ
  double friction_integral = 0;  ///< of χ over time
  Mat3d strain_rate{};           ///< η
};

enum class Velocities : uint8_t { draw, keep, rescale };

/// Where a run begins. All but `velocities` are zero unless it continues another.
struct Start {
  Velocities velocities = Velocities::draw;
  uint64_t step = 0;
  double time = 0;
  Bath bath;
  std::vector<Vec3d> tether_anchors;  ///< as fractions of the cell, if an earlier run set them
};

struct RdfSettings {
  uint32_t bins = 0;  ///< from 0 to the cutoff; 0 if the distribution is not wanted
};

/// What changes the speed and not the accuracy, beside the skin.
struct Tuning {
  /// The pair list is kept for a multiple of so many steps, which spares a GPU the launches that
  /// would rebuild it in the others. If an atom outruns it, steps are retaken with a shorter one.
  uint32_t list_lifetime = 1;
  double coulomb_reach = 1;     ///< SPME's real-space cutoff over `cutoff`: see `rebalanced`
  unsigned pair_threads = 128;  ///< in a block: 32, 64 or 128
  LaunchShape loops;
};

struct Settings {
  Interactions interactions;
  Ensemble ensemble;
  double timestep = 0;
  std::optional<VariableTimestep> variable_timestep;
  uint64_t last_step = 0;
  Start start;
  Equilibration equilibration;
  double constraint_tolerance = 1e-6;
  uint32_t constraint_iterations = 250;
  uint64_t seed = 0;
  RdfSettings rdf;
  Precision precision = Precision::full;
  double skin = 0;  ///< of the pair list, which changes only speed and rounding; 0 for automatic
  Tuning tuning;
  ShellRelaxation shell_relaxation;
  std::optional<Minimisation> minimisation;
  std::optional<Impact> impact;
  std::optional<BoundaryThermostat> boundary_thermostat;
};

}  // namespace tercet::md
