#pragma once

#include "md/dlpoly/job.hpp"

namespace tercet::md::dlpoly {

/// Longer names of atoms are cut to this.
inline constexpr std::size_t max_name_length = 8;

/// Which functions TABEAM has.
struct MetalTableKind {
  bool extended = false;  ///< a density depends on the types of both atoms
  bool two_bands = false;
};

struct Field {
  std::string title;
  EnergyUnit energy_unit = EnergyUnit::internal;
  /// With empty tables and no mixed pairs. A many-body length that defaults to a share of the
  /// cutoff is 0.
  ForceField force_field;
  MetalTableKind metal_table;
  std::string external_place;  ///< the file and line of the external field
  std::vector<std::array<uint32_t, 2>> rdf_pairs;
  std::vector<std::size_t> nummols_lines;  ///< one for each molecule
  std::vector<std::string> warnings;
};

/// Throws InputError, before allocating, if the molecules have more than `most_sites` in all.
Field read_field(const std::filesystem::path& path, std::optional<Dialect> dialect = {},
                 std::size_t most_sites = max_atoms);

}  // namespace tercet::md::dlpoly
