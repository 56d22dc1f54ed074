#pragma once

#include "md/model.hpp"

namespace tercet::md {

/// Adds the rigid bodies of all copies of a molecule, each with the shape that it has in the
/// configuration, and their masses and degrees of freedom.
void add_bodies(Model& model, const Molecule& molecule, uint32_t first_atom, Origin& origin);

}  // namespace tercet::md
