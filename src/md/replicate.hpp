#pragma once

#include "md/topology.hpp"

namespace tercet::md {

/// Appends a molecule's terms once for each of its copies, with sites turned into atoms.
template <class Record>
void replicate(std::vector<Record>& all, const std::vector<Record>& terms, const Molecule& molecule,
               uint32_t first_atom) {
  for (uint32_t copy = 0; copy < molecule.copies && !terms.empty(); ++copy) {
    const uint32_t first = first_atom + copy * static_cast<uint32_t>(molecule.sites.size());
    for (Record term : terms) {
      for (uint32_t& atom : term.atoms) atom += first;
      all.push_back(term);
    }
  }
}

template <class T>
uint32_t count_of(const std::vector<T>& array) {
  return static_cast<uint32_t>(array.size());
}

}  // namespace tercet::md
