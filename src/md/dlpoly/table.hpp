#pragma once

#include <filesystem>

#include "md/system.hpp"

namespace tercet::md::dlpoly {

/// Fills the table of each tabulated pair of `field`, and returns the distance that they reach.
/// `energy_unit` is FIELD's, in internal units. Throws InputError.
double read_table(const std::filesystem::path& path, ForceField& field, double energy_unit);

}  // namespace tercet::md::dlpoly
