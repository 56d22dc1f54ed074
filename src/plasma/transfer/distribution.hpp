#pragma once

#include "plasma/backend.hpp"
#include "plasma/transfer/earlier.hpp"

namespace tercet::plasma {

/// Writes the earlier delta f on this rank's share of the grid, for each species that both runs
/// have. The host holds the planes of one mu at a time.
void carry_distribution(const Earlier& earlier, const Case& given, const Geometry& geometry,
                        Backend& backend);

}  // namespace tercet::plasma
