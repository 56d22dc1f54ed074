#pragma once

#include <vector>

#include "transport/geometry/stack_solid.hpp"

namespace tercet::transport {

/// A vertex of a polygon in the (r, z) plane.
struct Corner {
  double r, z;
};

/// The sides of a polygon that are surfaces once it is turned about the z axis.
std::vector<Edge> edges_of(const std::vector<Corner>& outline);

/// A polygon that does not cross itself, cut at the z of every corner. They come in rising z.
std::vector<Section> sections_of(const std::vector<Corner>& outline);

}  // namespace tercet::transport
