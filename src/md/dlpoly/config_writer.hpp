// The layout of CONFIG and REVCON, in which every line has 72 characters and a newline.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "md/system.hpp"

namespace tercet::md::dlpoly {

/// Pads the last line of `out` to 72 characters and ends it.
void end_record(std::string& out);

/// A whole line in 3G20.10.
void append_vector(std::string& out, Vec3d vector);

/// Three whole lines in 3F20.10.
void append_cell(std::string& out, const Mat3d& cell);

struct ConfigFrame {
  std::string_view title;
  Boundary boundary = Boundary::cubic;
  Mat3d cell{};  ///< left out if there is no boundary
  std::span<const Vec3d> positions;
  std::span<const Vec3d> velocities;  ///< may be empty
  std::span<const Vec3d> forces;      ///< may be empty; written only with velocities
  uint64_t step = 0;
  double timestep = 0;
  double time = 0;
  /// If the arrays hold a block of the atoms: its first, and the number of all.
  uint32_t first_atom = 0;
  std::size_t atoms = positions.size();
  /// levcfg, which an empty block cannot show.
  int level = velocities.empty() ? 0 : 1 + static_cast<int>(!forces.empty());
};

/// The lines before the atoms. `out` must be empty.
void append_header(std::string& out, const ConfigFrame& frame);

void append_atom(std::string& out, const ConfigFrame& frame, uint32_t atom, std::string_view name);

/// Writes the atoms of `field` in order. Throws std::runtime_error if the file cannot be written.
void write_config(const std::filesystem::path& path, const ForceField& field,
                  const ConfigFrame& frame);

}  // namespace tercet::md::dlpoly
