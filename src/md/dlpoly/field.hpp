#pragma once

#include "md/dlpoly/job.hpp"

namespace tercet::md::dlpoly {

/// Longer names of atoms are cut to this.
inline constexpr std::size_t max_name_length = 8;

struct Field {
  std::string title;
  EnergyUnit energy_unit = EnergyUnit::internal;
  ForceField force_field;  ///< with empty tables, and no mixed pairs
  std::vector<std::array<uint32_t, 2>> rdf_pairs;
  std::vector<std::size_t> nummols_lines;  ///< one for each molecule
  std::vector<std::string> warnings;
};

/// Throws InputError, before allocating, if the molecules have more than `most_sites` in all.
Field read_field(const std::filesystem::path& path, std::optional<Dialect> dialect = {},
                 std::size_t most_sites = max_atoms);

}  // namespace tercet::md::dlpoly
