#pragma once

#include "geant4_peer.hpp"

namespace tercet::transport {

/// Fires the gun as `run` does, and lists the primaries that leave the world.
std::vector<Exit> exits_of(const Model& model, const Settings& settings, const Device& device);

}  // namespace tercet::transport
