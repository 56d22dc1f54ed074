#pragma once

#include "md/backend.hpp"

namespace tercet::md {

/// Throws InputError for a cell or a mesh that the engine cannot take.
void check_geometry(const Configuration& configuration, const Interactions& interactions);

/// Throws InputError if the run would not fit in its device's memory.
void check_memory(const Blueprint& blueprint);

}  // namespace tercet::md
