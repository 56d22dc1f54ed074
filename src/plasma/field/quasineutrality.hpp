#pragma once

#include "plasma/model.hpp"

namespace tercet::plasma {

/// Sets the model's `bands` or `responses`, and `zonal_responses`, from its geometry and rings, by
/// inverting P phi + (n/T_e) (phi - <phi>) = delta n.
void invert_quasineutrality(const Case& given, Model& model);

}  // namespace tercet::plasma
