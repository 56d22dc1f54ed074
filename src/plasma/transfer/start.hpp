#pragma once

#include "plasma/backend.hpp"
#include "plasma/transfer/earlier.hpp"

namespace tercet::plasma {

/// Gives a new backend the earlier run's delta f, with the case's seed if it needs one.
void take_over(const Earlier& earlier, const Case& given, const Model& model, Backend& backend);

}  // namespace tercet::plasma
