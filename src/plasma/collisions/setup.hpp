#pragma once

#include "plasma/model.hpp"

namespace tercet::plasma {

/// Of CollisionTables::excess. A run that follows a small perturbation leaves out the collisions of
/// f_ref itself.
std::size_t excess_size(const Case& given, const Grid& grid);

/// Sets the model's `collision_rates` and `excess`.
void tabulate_collisions(const Case& given, Model& model);

}  // namespace tercet::plasma
