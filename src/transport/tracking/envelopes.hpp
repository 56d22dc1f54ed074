#pragma once

#include <vector>

#include "transport/geometry/geometry.hpp"
#include "transport/physics/physics.hpp"
#include "transport/tracking/woodcock.hpp"

namespace tercet::transport {

/// Where and at which energies photons hop. See WoodcockView for the arrays.
struct Envelopes {
  std::vector<uint32_t> envelope_of;
  std::vector<float> bounds;
  std::vector<uint32_t> labels;  ///< of each envelope

  [[nodiscard]] WoodcockView view(Memory& memory) const;
};

/// The work of a hop, in crossings of a boundary.
inline constexpr double usual_hop_cost = 0.8;

/// Takes the outermost volumes in which hops are less work than crossings, for photons of 2 MeV.
/// That follows from the geometry and the materials alone, never from timings. None holds a volume
/// whose label is among the `walled`, which every photon has to be seen to enter.
Envelopes choose_envelopes(const Geometry& geometry, const Physics& physics,
                           double hop_cost = usual_hop_cost, const std::vector<bool>& walled = {});

}  // namespace tercet::transport
