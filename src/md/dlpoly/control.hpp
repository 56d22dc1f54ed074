// CONTROL, in either style.
#pragma once

#include "md/dlpoly/config.hpp"
#include "md/dlpoly/job.hpp"
#include "md/dlpoly/mixing.hpp"

namespace tercet::md::dlpoly {

enum class Restart : uint8_t { clean, keep_velocities, rescale_velocities, continued };

/// What CONTROL says, in internal units, before FIELD and CONFIG are known.
struct Control {
  std::string title;
  bool new_style = false;
  FileNames files;
  /// `start`, `rdf` and whatever follows from `coulomb_precision` are not set yet, the grid is not
  /// rounded, and a cutoff that is not given is 0.
  Settings settings;
  Schedule schedule;
  Restart restart = Restart::clean;
  AtomOrder atom_order = AtomOrder::by_index;
  bool vdw = true;
  MixingRule mixing = MixingRule::none;
  bool embedding_by_root = false;
  bool coulomb_off = false;  ///< by choice, not by omission
  std::optional<double> coulomb_precision;
  std::array<uint32_t, 3> nfold{1, 1, 1};
  /// Files and lines, for the errors that show only beside the other files.
  std::string cutoff_place, coulomb_place, ensemble_place, impact_place, boundary_place;
  std::vector<std::string> warnings;
};

/// Throws InputError. `steps`, if given, takes the place of the file's.
Control read_control(const std::filesystem::path& path, std::optional<uint64_t> steps = {});

}  // namespace tercet::md::dlpoly
