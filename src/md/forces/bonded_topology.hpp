#pragma once

#include <span>

#include "md/settings.hpp"
#include "md/topology.hpp"

namespace tercet::md {

/// Adds the bonded terms of a molecule, its shells, and its 1-4 pairs and exclusions.
void add_bonded_terms(Topology& topology, const ForceField& field, const Molecule& molecule,
                      uint32_t first_site, const Interactions& interactions,
                      std::span<SiteRecord> sites);

}  // namespace tercet::md
