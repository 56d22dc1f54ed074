// The sources that do not change: the drift of the local Maxwellian, and the heating.
#pragma once

#include "plasma/model.hpp"

namespace tercet::plasma {

inline bool has_drive(const Case& given) {
  return given.profiles.neoclassical_drive || given.is_flux_driven();
}

/// Sets the model's `drive`, `held_drift` and `heating`, from its geometry and Maxwellian.
void tabulate_drive(const Case& given, Model& model);

}  // namespace tercet::plasma
