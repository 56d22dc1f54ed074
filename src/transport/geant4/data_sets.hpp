#pragma once

namespace tercet::transport {

/// Points Geant4 at its data, so that no environment has to be activated. A variable that the user
/// has set is kept. Throws, naming the variable to set, if a data set cannot be found.
void find_data_sets();

}  // namespace tercet::transport
