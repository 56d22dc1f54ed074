#include "md/analysis/atom_kinds.hpp"

namespace tercet::md {

std::vector<AtomKind> kinds_of(const ForceField& field, comm::Share atoms) {
  std::vector<AtomKind> kinds;
  kinds.reserve(atoms.count);
  uint64_t begin = 0;
  for (const Molecule& molecule : field.molecules) {
    std::vector<AtomKind> pattern;
    pattern.reserve(molecule.sites.size());
    for (const Site& site : molecule.sites)
      pattern.push_back({static_cast<uint16_t>(site.type), site.frozen});
    for (const Shell& spring : molecule.shells) pattern[spring.shell].shell = true;
    const uint64_t end = begin + molecule.copies * pattern.size();
    for (uint64_t atom = greater(begin, atoms.first); atom < lesser(end, atoms.end()); ++atom)
      kinds.push_back(pattern[(atom - begin) % pattern.size()]);
    begin = end;
  }
  return kinds;
}

}  // namespace tercet::md
