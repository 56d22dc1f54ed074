#pragma once

#include <set>

#include "transport/geometry/geometry.hpp"

class G4LogicalVolume;
class G4VPhysicalVolume;

namespace tercet::transport {

struct ImportedGeometry {
  Geometry geometry;  ///< labelled by position in G4LogicalVolumeStore, and without couples
  std::set<const G4LogicalVolume*> placed;
};

ImportedGeometry import_geometry(const G4VPhysicalVolume& world);

}  // namespace tercet::transport
