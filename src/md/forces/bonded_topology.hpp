#pragma once

#include <span>

#include "md/topology.hpp"

namespace tercet::md {

/// Adds the bonded terms of a molecule, and its 1-4 pairs and exclusions.
void add_bonded_terms(Topology& topology, const Molecule& molecule, uint32_t first_site,
                      bool has_mesh, std::span<SiteRecord> sites);

}  // namespace tercet::md
