#pragma once

#include "plasma/model.hpp"

namespace tercet::plasma {

/// Of CollisionTables::excess. A run that follows a small perturbation leaves out the collisions of
/// f_ref itself.
std::size_t excess_size(const Case& given, const Grid& grid);

/// Sets the model's `collision_rates` and `excess`.
void tabulate_collisions(const Case& given, Model& model);

/// How many keep a step stable, if `least_time` is one over the operator's bound on its
/// eigenvalues. Both times are in 1/Omega_i. Throws InputError if they are too many.
int collision_passes(double longest_step, double least_time, bool follows_temperature);

/// The same refusal before any large array exists, from the bound at a sample of places.
void check_collision_passes(const Case& given, const Geometry& geometry);

}  // namespace tercet::plasma
