#pragma once

#include <string>
#include <vector>

#include "transport/geometry/geometry.hpp"

class G4LogicalVolume;
class G4Material;
class G4MaterialCutsCouple;
class G4VPhysicalVolume;

namespace tercet::transport {

/// What a label stands for. The first are those of G4LogicalVolumeStore, in its order. A
/// parameterisation that changes a volume's material adds one for each other material.
struct LabelOrigin {
  G4LogicalVolume* volume;
  G4Material* material;
  bool placed = false;
  std::string obstacle;  ///< why it cannot be navigated, if it cannot

  /// Once the physics tables are built.
  [[nodiscard]] const G4MaterialCutsCouple* couple() const;
};

struct PlacementOrigin {
  G4VPhysicalVolume* volume;
  int copy;
};

struct ImportedGeometry {
  Geometry geometry;  ///< without couples
  std::vector<LabelOrigin> labels;
  std::vector<PlacementOrigin> placements;
};

/// What becomes of a volume that cannot be navigated.
enum class Obstacles : uint8_t {
  refuse,
  box,  ///< an empty box around it takes its place, and its label says why
};

ImportedGeometry import_geometry(const G4VPhysicalVolume& world,
                                 Obstacles obstacles = Obstacles::refuse);

/// Gives a parameterised volume the position of one of its copies.
void move_to_copy(G4VPhysicalVolume& placement, int copy);

}  // namespace tercet::transport
