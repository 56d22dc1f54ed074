#pragma once

#include <span>

#include "md/topology.hpp"

namespace tercet::md {

/// Adds the constraints of all copies of a molecule, as triangles where they are water-like and in
/// connected groups otherwise. Returns the degrees of freedom that they take.
int64_t add_constraints(Topology<Owned>& topology, const Molecule& molecule, uint32_t first_atom,
                        std::span<SiteRecord> sites);

}  // namespace tercet::md
