#include "overlap_finder.hpp"

#include <G4LogicalVolume.hh>
#include <G4VPhysicalVolume.hh>
#include <G4VSolid.hh>

#include "transport/geant4/import_solids.hpp"
#include "transport/geant4/vectors.hpp"

namespace tercet::transport {

OverlapFinder::OverlapFinder(const G4LogicalVolume& world) { add(world); }

uint32_t OverlapFinder::add(const G4LogicalVolume& volume) {
  if (const auto known = known_.find(&volume); known != known_.end()) return known->second;
  G4ThreeVector low;
  G4ThreeVector high;
  volume.GetSolid()->BoundingLimits(low, high);
  Whole whole{volume.GetSolid(), {from_geant4(low), from_geant4(high)}, {}};
  for (std::size_t i = 0; i < volume.GetNoDaughters(); ++i) {
    const G4VPhysicalVolume& placement = *volume.GetDaughter(i);
    if (placement.IsReplicated()) continue;
    const Part part{import_transform({placement.GetRotation(), placement.GetTranslation()}),
                    add(*placement.GetLogicalVolume())};
    whole.reach.include(volumes_[part.volume].reach.seen_from_outside(part.frame));
    whole.parts.push_back(part);
  }
  volumes_.push_back(std::move(whole));
  return known_[&volume] = static_cast<uint32_t>(volumes_.size() - 1);
}

bool OverlapFinder::overlap_at(Vec3d point) const {
  const Whole& world = volumes_.back();
  return overlap_in(world, point, world.solid->Inside(to_geant4(point)) == kOutside);
}

bool OverlapFinder::overlap_in(const Whole& mother, Vec3d point, bool outside) const {
  int holders = 0;
  for (const Part& part : mother.parts) {
    const Whole& daughter = volumes_[part.volume];
    const Vec3d p = part.frame(point);
    if (largest_of(daughter.reach.low - p) > 0 || largest_of(p - daughter.reach.high) > 0) continue;
    const EInside where = daughter.solid->Inside(to_geant4(p));
    if (where == kInside && (outside || ++holders > 1)) return true;
    if (overlap_in(daughter, p, where == kOutside)) return true;
  }
  return false;
}

}  // namespace tercet::transport
