#pragma once

#include "transport/physics/physics.hpp"

class G4Element;

namespace tercet::transport {

/// Adds an element with its atomic data, as the live models hold it, and returns its number.
uint32_t import_element(const G4Element& element, Physics& physics);

}  // namespace tercet::transport
