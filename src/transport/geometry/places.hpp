// Names for placed volumes, on the host.
#pragma once

#include <vector>

#include "transport/geometry/navigator.hpp"

namespace tercet::transport {

/// The placements that lead from the world to `place`, outermost first.
std::vector<uint32_t> path_to(const Navigator& navigator, Place place);

/// Numbers every place from 0, mothers before their daughters, without expanding the scenes.
struct PlaceNumbers {
  std::vector<uint64_t> of_node;  ///< a place's number is the sum over its nodes
  double count = 0;               ///< the numbers hold only if this is under 2^63
};

PlaceNumbers number_places(const Navigator& navigator);

}  // namespace tercet::transport
