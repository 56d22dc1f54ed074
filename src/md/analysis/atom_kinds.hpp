#pragma once

#include <vector>

#include "core/comm/group.hpp"
#include "md/system.hpp"

namespace tercet::md {

/// What the analyses of frames need to know of an atom.
struct AtomKind {
  uint16_t type = 0;
  bool frozen = false;
  bool shell = false;
};

/// For a run of the atoms.
std::vector<AtomKind> kinds_of(const ForceField& field, comm::Share atoms);

}  // namespace tercet::md
