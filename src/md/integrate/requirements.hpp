// What shells, PMF constraints, impacts and the boundary thermostat need of a system.
#pragma once

#include "md/model.hpp"

namespace tercet::md {

/// Before the model is built. Throws InputError.
void check_shells_and_pmf(const System& system);

/// Once it has its atoms. Also adds warnings, and bounds a variable timestep for adiabatic shells.
void check_dynamics(Model& model, const Cell& cell);

}  // namespace tercet::md
