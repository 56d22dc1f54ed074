#pragma once

#include <map>
#include <vector>

#include "transport/geometry/bounds.hpp"

class G4LogicalVolume;
class G4VSolid;

namespace tercet::transport {

/// Finds overlaps with nothing but Geant4's G4VSolid::Inside. It does not look into replicas,
/// divisions or parameterised volumes.
class OverlapFinder {
 public:
  explicit OverlapFinder(const G4LogicalVolume& world);

  /// Whether two siblings hold a point, or a daughter holds it outside its mother.
  [[nodiscard]] bool overlap_at(Vec3d point) const;

 private:
  struct Part {
    Transform frame;
    uint32_t volume;
  };
  struct Whole {
    const G4VSolid* solid;
    Bounds reach;  ///< of the solid and of all that is placed in it
    std::vector<Part> parts;
  };

  uint32_t add(const G4LogicalVolume& volume);
  [[nodiscard]] bool overlap_in(const Whole& mother, Vec3d point, bool outside) const;

  std::map<const G4LogicalVolume*, uint32_t> known_;
  std::vector<Whole> volumes_;  ///< the world comes last
};

}  // namespace tercet::transport
