#pragma once

#include "plasma/equilibrium/eqdsk_file.hpp"

namespace tercet::plasma {

/// r is half a surface's width at the height of the axis, and a is the boundary's. R0 is the middle
/// of that width at r = a/2, and B0 the vacuum field there. Throws InputError.
FluxSurfaces eqdsk_surfaces(const EqdskFile& file, IonDrift drift);

}  // namespace tercet::plasma
