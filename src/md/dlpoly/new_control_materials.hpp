#pragma once

#include "md/dlpoly/control.hpp"
#include "md/dlpoly/keyed_values.hpp"

namespace tercet::md::dlpoly {

/// The new-style keys of metals, shells, minimisers and radiation damage.
void read_materials(KeyedValues& values, Control& control);

}  // namespace tercet::md::dlpoly
