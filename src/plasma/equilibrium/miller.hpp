#pragma once

#include "plasma/equilibrium/surfaces.hpp"

namespace tercet::plasma {

/// Surfaces that are Miller's local equilibrium at r = a/2, force balance included, and continue
/// it smoothly from the axis to r = a. Throws InputError if they cross.
FluxSurfaces miller_surfaces(const Case::Equilibrium& given);

}  // namespace tercet::plasma
