#pragma once

#include <vector>

#include "md/system.hpp"

namespace tercet::md::output {

inline std::vector<uint64_t> atoms_by_type(const ForceField& field) {
  std::vector<uint64_t> counts(field.types.size());
  for (const Molecule& molecule : field.molecules) {
    for (const Site& site : molecule.sites) counts[site.type] += molecule.copies;
  }
  return counts;
}

}  // namespace tercet::md::output
