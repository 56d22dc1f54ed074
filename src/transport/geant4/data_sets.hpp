#pragma once

#include <filesystem>
#include <vector>

namespace tercet::transport {

/// Points Geant4 at its data, so that no environment has to be activated. A variable that the user
/// has set is kept. Returns the sets' folders, or throws with the name of the variable to set.
std::vector<std::filesystem::path> find_data_sets();

/// Unsets the variables that were set, which would mislead a Geant4 that the process starts.
void forget_data_sets();

}  // namespace tercet::transport
