#pragma once

#include <map>
#include <span>
#include <string>

class G4MaterialCutsCouple;

namespace tercet::transport {

/// What the application asks for and offloaded tracks would not follow, by the name under which a
/// user can accept it.
using Differences = std::map<std::string, std::string>;

/// Of the live physics list from G4EmStandardPhysics, in these couples.
Differences physics_differences(std::span<const G4MaterialCutsCouple* const> couples);

/// Whether the physics list has a process that obeys G4UserLimits, for one of our particles.
bool obeys_user_limits();

}  // namespace tercet::transport
