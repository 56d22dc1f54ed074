#pragma once

#include "core/comm/group.hpp"
#include "md/system.hpp"

namespace tercet::md {

/// The atoms that a rank reads and writes: about an equal share, of whole molecules.
inline comm::Share block_of(const ForceField& field, const comm::Group& ranks) {
  const auto start_of_molecule = [&](uint64_t atom) {
    uint64_t first = 0;
    for (const Molecule& molecule : field.molecules) {
      const uint64_t end = first + molecule.copies * molecule.sites.size();
      if (atom < end) return atom - (atom - first) % molecule.sites.size();
      first = end;
    }
    return first;
  };
  const comm::Share even = comm::share_of(atom_count(field), ranks.size(), ranks.rank());
  const uint64_t first = start_of_molecule(even.first);
  return {first, start_of_molecule(even.end()) - first};
}

}  // namespace tercet::md
