#pragma once

#include <filesystem>
#include <optional>

#include "core/comm/group.hpp"
#include "md/system.hpp"

namespace tercet::md::dlpoly {

/// What decides which atom of the force field a record of CONFIG is.
enum class AtomOrder : uint8_t {
  by_index,           ///< its index, if it has one
  by_index_if_valid,  ///< the same, unless the indices are out of range, repeated or misnamed
  as_written
};

/// The end of a REVCON's second line.
struct RunPosition {
  uint64_t step = 0;
  double timestep = 0;
  double time = 0;
};

struct Config {
  std::string title;
  /// The open edges of the cell are as the file has them, and may be zero.
  Configuration configuration;
  bool has_velocities = false;
  std::optional<RunPosition> position;
  std::vector<std::string> warnings;
};

/// The shortest text of an atom: a letter, three digits, and the blanks and line ends between.
inline constexpr std::size_t least_bytes_per_atom = 8;

/// Reads a CONFIG or REVCON that must hold the atoms of `field`. Throws InputError. Every
/// rank checks the whole file, and keeps only its block.
Config read_config(const std::filesystem::path& path, const ForceField& field, AtomOrder order,
                   bool keep_velocities, const comm::Group& ranks = {});

}  // namespace tercet::md::dlpoly
