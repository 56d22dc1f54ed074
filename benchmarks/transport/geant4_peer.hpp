#pragma once

#include <map>
#include <string>
#include <vector>

#include "transport/scoring/results.hpp"

namespace tercet::transport {

/// A primary as it leaves the world.
struct Exit {
  Vec3d position, direction;
  double energy;
};

struct PeerOptions {
  FieldFunction field;          ///< in place of the settings' own
  bool primaries_only = false;  ///< kills the secondaries, and lists the exits
};

struct PeerResults {
  std::map<std::string, Estimate> volumes;
  std::vector<Exit> exits;
  double deposit = 0, steps = 0;  ///< per event
  double seconds = 0;
};

/// Geant4's own tracking, on one thread, in the detector that `load_gdml` last read.
PeerResults run_geant4(const Settings& settings, const PeerOptions& options = {});

}  // namespace tercet::transport
