#include "transport/geant4/import_geometry.hpp"

#include <fmt/format.h>

#include <G4LogicalVolumeStore.hh>
#include <G4VDivisionParameterisation.hh>
#include <G4VPVParameterisation.hh>
#include <G4VPhysicalVolume.hh>
#include <G4VSolid.hh>
#include <map>
#include <tuple>

#include "core/errors.hpp"
#include "transport/geant4/import_solids.hpp"
#include "transport/geometry/replica.hpp"

namespace tercet::transport {
namespace {

/// A ray that lies in a face is in neither neighbour, and users aim along the seams and the axis of
/// replicas and divisions. So those are all moved together, by a tenth of Geant4's tolerance.
constexpr Vec3d off_the_seam{0.48e-10, 0.6e-10, 0.64e-10};

std::string_view name_of(const G4LogicalVolume& volume) { return volume.GetName(); }

Transform frame_of(const G4VPhysicalVolume& placement) {
  const Transform frame = import_transform({placement.GetRotation(), placement.GetTranslation()});
  if (norm(frame.shift) + norm(frame.vector({1, 1, 1})) < 1e15) return frame;
  throw InputError(fmt::format("volume '{}' has a position or rotation that is not finite",
                               name_of(*placement.GetLogicalVolume())));
}

Transform frame_of_copy(G4VPhysicalVolume& placement, const G4VPVParameterisation& rule, int copy) {
  rule.ComputeTransformation(copy, &placement);
  G4RotationMatrix* shared = placement.GetRotation();
  if (shared == nullptr || dynamic_cast<const G4VDivisionParameterisation*>(&rule) == nullptr) {
    return frame_of(placement);
  }
  // Geant4 11.4's divisions share one matrix, and each call turns it further instead of setting it.
  *shared = G4RotationMatrix();
  rule.ComputeTransformation(copy, &placement);
  const Transform frame = frame_of(placement);
  *shared = G4RotationMatrix();
  return frame;
}

Replication replication_of(const G4VPhysicalVolume& replica) {
  using Axis = Replication::Axis;
  static const std::map<EAxis, Axis> axes{{kXAxis, Axis::x},
                                          {kYAxis, Axis::y},
                                          {kZAxis, Axis::z},
                                          {kRho, Axis::radius},
                                          {kPhi, Axis::azimuth}};
  Replication replication{};
  EAxis axis = kUndefined;
  bool consuming = false;
  replica.GetReplicationData(axis, replication.count, replication.width, replication.offset,
                             consuming);
  if (!axes.contains(axis) || !(replication.width > 0)) {
    throw InputError(fmt::format("the replicas of '{}' need an axis and a positive width",
                                 name_of(*replica.GetLogicalVolume())));
  }
  replication.axis = axes.at(axis);
  return replication;
}

class Importer {
 public:
  Importer() {
    for (const G4LogicalVolume* volume : *G4LogicalVolumeStore::GetInstance()) {
      if (volume->GetMaterial() == nullptr) {
        throw InputError(fmt::format("volume '{}' has no material", name_of(*volume)));
      }
      labels_.emplace(volume, static_cast<uint32_t>(labels_.size()));
    }
  }

  ImportedGeometry import(const G4LogicalVolume& world) && {
    volume(world, solid_of(world));
    result_.geometry.close();
    return std::move(result_);
  }

 private:
  SolidStore& store() { return result_.geometry.solids(); }

  Solid solid_of(const G4LogicalVolume& logical) {
    const G4VSolid* solid = logical.GetSolid();
    if (!solids_.contains(solid)) solids_.emplace(solid, import_solid(*solid, store()));
    return solids_.at(solid);
  }

  /// The Volume for a logical volume in one shape.
  uint32_t volume(const G4LogicalVolume& logical, const Solid& solid) {
    const std::tuple key{&logical, solid.id.shape, solid.id.index};
    if (const auto known = volumes_.find(key); known != volumes_.end()) return known->second;
    std::vector<Daughter> daughters;
    for (std::size_t i = 0; i < logical.GetNoDaughters(); ++i) {
      add_copies(*logical.GetDaughter(i), solid, daughters);
    }
    result_.placed.insert(&logical);
    return volumes_[key] = result_.geometry.add_volume(solid, labels_.at(&logical), daughters);
  }

  void add_copies(G4VPhysicalVolume& placement, const Solid& mother,
                  std::vector<Daughter>& daughters) {
    const G4LogicalVolume& logical = *placement.GetLogicalVolume();
    const int copies = std::max(placement.GetMultiplicity(), 0);
    placements_ += static_cast<std::size_t>(copies);
    if (placements_ > max_placements) {
      throw InputError(fmt::format("the copies of '{}' take the geometry past {} placements",
                                   name_of(logical), max_placements));
    }
    for (int copy = 0; copy < copies; ++copy) {
      auto [solid, frame] = shape_of_copy(placement, mother, copy);
      if (placement.IsReplicated()) frame.shift = frame.shift + off_the_seam;
      daughters.push_back({volume(logical, solid), frame});
    }
  }

  ReplicaCell shape_of_copy(G4VPhysicalVolume& placement, const Solid& mother, int copy) {
    if (G4VPVParameterisation* rule = placement.GetParameterisation()) {
      G4VSolid& solid = *rule->ComputeSolid(copy, &placement);
      solid.ComputeDimensions(rule, copy, &placement);
      return {import_solid(solid, store()), frame_of_copy(placement, *rule, copy)};
    }
    if (placement.IsReplicated())
      return replica_cell(store(), mother, replication_of(placement), copy);
    return {solid_of(*placement.GetLogicalVolume()), frame_of(placement)};
  }

  ImportedGeometry result_;
  std::map<const G4LogicalVolume*, uint32_t> labels_;
  std::map<const G4VSolid*, Solid> solids_;
  std::map<std::tuple<const G4LogicalVolume*, Shape, uint32_t>, uint32_t> volumes_;
  std::size_t placements_ = 0;
};

}  // namespace

ImportedGeometry import_geometry(const G4VPhysicalVolume& world) {
  return Importer().import(*world.GetLogicalVolume());
}

}  // namespace tercet::transport
