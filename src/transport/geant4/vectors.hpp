#pragma once

#include <G4ThreeVector.hh>

#include "core/vec3.hpp"

namespace tercet::transport {

inline Vec3d from_geant4(const G4ThreeVector& v) { return {v.x(), v.y(), v.z()}; }
inline G4ThreeVector to_geant4(Vec3d v) { return {v.x, v.y, v.z}; }

}  // namespace tercet::transport
