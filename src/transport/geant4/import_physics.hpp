#pragma once

#include <span>

#include "transport/physics/physics.hpp"

class G4MaterialCutsCouple;

namespace tercet::transport {

/// Reads the tables of the live physics list, for these couples in this order.
Physics import_physics(std::span<const G4MaterialCutsCouple* const> couples);

}  // namespace tercet::transport
