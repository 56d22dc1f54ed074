#pragma once

#include <map>
#include <string>

#include "transport/scoring/results.hpp"

namespace tercet::transport {

struct PeerResults {
  std::map<std::string, Estimate> volumes;
  double steps = 0;  ///< per event
  double seconds = 0;
};

/// Geant4's own tracking, on one thread, in the detector that `load_gdml` last read.
PeerResults run_geant4(const Settings& settings);

}  // namespace tercet::transport
