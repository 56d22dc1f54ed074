#pragma once

#include <string>
#include <vector>

#include "transport/geometry/geometry.hpp"
#include "transport/physics/physics.hpp"
#include "transport/tracking/envelopes.hpp"

namespace tercet::transport {

/// A logical volume, as results name it.
struct Label {
  static constexpr uint32_t unplaced = ~0U;

  std::string name;
  uint32_t material = unplaced;
};

/// A detector and its physics. It does not change once it is built.
struct Model {
  Geometry geometry;
  Physics physics;
  Envelopes envelopes;
  std::vector<Label> labels;
  std::vector<std::string> materials;
  std::vector<int32_t> copy_numbers;  ///< by placement
  std::vector<std::string> warnings;  ///< about the input, for the user
  std::string geant4_version;
};

}  // namespace tercet::transport
