// A run as DL_POLY's input files describe it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "md/settings.hpp"
#include "md/system.hpp"

namespace tercet::md::dlpoly {

/// Decides the few places where DL_POLY Classic and 4/5 give one text different meanings.
enum class Dialect : uint8_t { modern, classic };

enum class EnergyUnit : uint8_t { internal, ev, kcal, kj, kelvin, kev };

/// In internal units.
double size_of(EnergyUnit unit);

/// As CONTROL gives them: a relative path is not yet joined to a folder.
struct FileNames {
  std::filesystem::path field = "FIELD", config = "CONFIG", table = "TABLE", revold = "REVOLD";
  std::filesystem::path output = "OUTPUT", statis = "STATIS", history = "HISTORY";
  std::filesystem::path revcon = "REVCON", revive = "REVIVE", rdf = "RDFDAT", zdensity = "ZDNDAT";
  std::filesystem::path metal_table = "TABEAM", reference = "REFERENCE", msd = "MSDTMP";
  std::filesystem::path bond_table = "TABBND", angle_table = "TABANG";
  std::filesystem::path dihedral_table = "TABDIH", inversion_table = "TABINV";
};

struct TrajectorySchedule {
  uint64_t start = 0;
  uint64_t interval = 1;
  int key = 0;  ///< 0 positions, 1 with velocities, 2 with forces too, 3 compressed
};

struct DistributionSchedule {
  uint64_t interval = 1;
  bool print = false;
  double bin_size = 0.05;
};

/// Of an analysis that compares the atoms with a lattice, or with where they started.
struct SurveySchedule {
  uint64_t start = 0;
  uint64_t interval = 1;
  double distance = 0;  ///< in Å, where the analysis has one
};

/// Velocity autocorrelations begin every `interval` steps, and run for `length` steps.
struct CorrelationSchedule {
  uint64_t interval = 1;
  uint64_t length = 0;
  bool print = true;
  bool averaged = true;
};

/// What is written, and when. Intervals are in steps, and 0 is never.
struct Schedule {
  uint64_t print_interval = 0;
  uint64_t statis_interval = 0;
  uint64_t dump_interval = 1000;
  uint64_t stack_size = 100;
  bool record_equilibration = false;
  bool statis_yaml = false;
  bool rdf_yaml = false;
  bool output_to_screen = false;
  std::optional<TrajectorySchedule> trajectory;
  std::optional<DistributionSchedule> rdf, zdensity;
  std::vector<std::array<uint32_t, 2>> rdf_pairs;  ///< of types, each with a <= b
  double seconds_allowed = infinity;               ///< job time less close time
  std::optional<SurveySchedule> defects, displacements, msd;
  bool second_reference = false;  ///< defects are also sought against REFERENCE1
  std::optional<CorrelationSchedule> vaf;
};

struct Job {
  std::filesystem::path folder, control;
  FileNames files;
  std::vector<std::filesystem::path> inputs;  ///< every file that was read
  std::string control_title, field_title, config_title;
  EnergyUnit energy_unit = EnergyUnit::internal;
  System system;
  Settings settings;
  Schedule schedule;
  /// A bare `restart`. `settings.start` then has the step and time of CONFIG's second line, if any.
  bool continues = false;
  std::array<uint32_t, 3> nfold{1, 1, 1};
  /// `nfold` with no steps, in a cell too small for the cutoff: only the replica can be written.
  bool replicates_only = false;
  std::vector<std::size_t> nummols_lines;  ///< in FIELD, one for each molecule
  std::vector<std::string> warnings;
  comm::Group ranks;  ///< each has its block of the configuration
};

struct JobRequest {
  std::filesystem::path folder = ".";         ///< the base of relative input paths
  std::filesystem::path control = "CONTROL";  ///< relative to `folder`
  std::optional<Dialect> dialect;  ///< if not given: modern, with warnings where it matters
  std::optional<uint64_t> steps;   ///< in place of CONTROL's
  comm::Group ranks;               ///< that all read the job
};

/// Reads and checks CONTROL, FIELD, CONFIG and TABLE. Throws InputError.
Job read_job(const JobRequest& request);

}  // namespace tercet::md::dlpoly
