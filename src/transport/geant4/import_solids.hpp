#pragma once

#include <G4AffineTransform.hh>

#include "transport/geometry/solid_store.hpp"

class G4VSolid;

namespace tercet::transport {

/// A solid that we cannot navigate is an InputError that names it and its type.
Solid import_solid(const G4VSolid& solid, SolidStore& store);

/// From Geant4's transform of an inner frame to the outer one.
Transform import_transform(const G4AffineTransform& inner_to_outer);

}  // namespace tercet::transport
