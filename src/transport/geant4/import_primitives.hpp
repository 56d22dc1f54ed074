#pragma once

#include <optional>

#include "transport/geometry/solid_store.hpp"

class G4VSolid;

namespace tercet::transport {

/// Nothing for a solid that is made of others, or that is not supported.
std::optional<Solid> import_primitive(const G4VSolid& solid, SolidStore& store);

}  // namespace tercet::transport
