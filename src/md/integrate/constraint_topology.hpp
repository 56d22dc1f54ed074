#pragma once

#include <span>

#include "md/topology.hpp"

namespace tercet::md {

/// Adds the constraints of a molecule, as triangles where they are water-like and in
/// connected groups otherwise. Returns the degrees of freedom that all copies lose.
int64_t add_constraints(Topology& topology, const Molecule& molecule, uint32_t first_site,
                        std::span<SiteRecord> sites);

/// Of a molecule that has a PMF constraint.
PmfShape pmf_shape_of(const Molecule& molecule, std::span<const SiteRecord> sites);

}  // namespace tercet::md
