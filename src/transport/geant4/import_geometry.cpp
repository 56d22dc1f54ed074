#include "transport/geant4/import_geometry.hpp"

#include <fmt/format.h>

#include <G4LogicalVolumeStore.hh>
#include <G4VDivisionParameterisation.hh>
#include <G4VPVParameterisation.hh>
#include <G4VPhysicalVolume.hh>
#include <G4VSolid.hh>
#include <G4VisExtent.hh>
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

/// Geant4 11.4's divisions share one matrix, and each call turns it further instead of setting it.
void reset_division(G4VPhysicalVolume& placement) {
  const auto* rule =
      dynamic_cast<const G4VDivisionParameterisation*>(placement.GetParameterisation());
  if (rule != nullptr && placement.GetRotation() != nullptr)
    *placement.GetRotation() = G4RotationMatrix();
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
  explicit Importer(Obstacles obstacles) : obstacles_(obstacles) {
    for (G4LogicalVolume* volume : *G4LogicalVolumeStore::GetInstance()) {
      if (volume->GetMaterial() == nullptr && obstacles == Obstacles::refuse) {
        throw InputError(fmt::format("volume '{}' has no material", name_of(*volume)));
      }
      label_of(*volume, volume->GetMaterial());
    }
  }

  ImportedGeometry import(G4LogicalVolume& world) && {
    const uint32_t label = label_of(world, world.GetMaterial());
    volume(label, solid_of(label));
    result_.geometry.close();
    return std::move(result_);
  }

 private:
  SolidStore& store() { return result_.geometry.solids(); }

  uint32_t label_of(G4LogicalVolume& logical, G4Material* material) {
    const auto [entry, added] =
        labels_.try_emplace({&logical, material}, static_cast<uint32_t>(labels_.size()));
    if (added) result_.labels.push_back({&logical, material});
    return entry->second;
  }

  Solid convert(const G4VSolid& solid, uint32_t label) {
    try {
      return import_solid(solid, store());
    } catch (const InputError& error) {
      if (obstacles_ == Obstacles::refuse) throw;
      result_.labels[label].obstacle = error.what();
    }
    const G4VisExtent extent = solid.GetExtent();
    const Bounds box{{extent.GetXmin(), extent.GetYmin(), extent.GetZmin()},
                     {extent.GetXmax(), extent.GetYmax(), extent.GetZmax()}};
    return store().boolean(placed(store().operand(store().box(0.5 * box.size())), {box.centre()}));
  }

  Solid solid_of(uint32_t label) {
    const G4VSolid* solid = result_.labels[label].volume->GetSolid();
    if (const auto known = solids_.find(solid); known != solids_.end()) return known->second;
    const Solid converted = convert(*solid, label);
    if (result_.labels[label].obstacle.empty()) solids_.emplace(solid, converted);
    return converted;
  }

  /// The Volume for a label in one shape.
  uint32_t volume(uint32_t label, const Solid& solid) {
    const std::tuple key{label, solid.id.shape, solid.id.index};
    if (const auto known = volumes_.find(key); known != volumes_.end()) return known->second;
    const G4LogicalVolume& logical = *result_.labels[label].volume;
    std::vector<Daughter> daughters;
    std::vector<PlacementOrigin> origins;
    for (std::size_t i = 0; i < logical.GetNoDaughters(); ++i) {
      if (!result_.labels[label].obstacle.empty()) break;
      G4VPhysicalVolume& placement = *logical.GetDaughter(i);
      for (int copy = 0, copies = count_copies(placement); copy < copies; ++copy) {
        daughters.push_back(place_copy(placement, solid, copy));
        origins.push_back({&placement, placement.IsReplicated() ? copy : placement.GetCopyNo()});
      }
    }
    result_.labels[label].placed = true;
    result_.placements.insert(result_.placements.end(), origins.begin(), origins.end());
    return volumes_[key] = result_.geometry.add_volume(solid, label, daughters);
  }

  int count_copies(const G4VPhysicalVolume& placement) {
    const int copies = std::max(placement.GetMultiplicity(), 0);
    placements_ += static_cast<std::size_t>(copies);
    if (placements_ <= max_placements) return copies;
    throw InputError(fmt::format("the copies of '{}' take the geometry past {} placements",
                                 name_of(*placement.GetLogicalVolume()), max_placements));
  }

  Daughter place_copy(G4VPhysicalVolume& placement, const Solid& mother, int copy) {
    G4LogicalVolume& logical = *placement.GetLogicalVolume();
    G4VPVParameterisation* rule = placement.GetParameterisation();
    // A nested rule's material depends on the copy numbers of the mothers too.
    const bool own_material = rule != nullptr && !rule->IsNested();
    const uint32_t label = label_of(
        logical, own_material ? rule->ComputeMaterial(copy, &placement) : logical.GetMaterial());
    if (!placement.IsReplicated()) return {volume(label, solid_of(label)), frame_of(placement)};

    ReplicaCell cell{};
    if (rule != nullptr) {
      G4VSolid& solid = *rule->ComputeSolid(copy, &placement);
      solid.ComputeDimensions(rule, copy, &placement);
      move_to_copy(placement, copy);
      cell = {convert(solid, label), frame_of(placement)};
      reset_division(placement);
      if (rule->IsNested()) result_.labels[label].obstacle = "its parameterisation is nested";
    } else {
      cell = replica_cell(store(), mother, replication_of(placement), copy);
    }
    cell.frame.shift = cell.frame.shift + off_the_seam;
    return {volume(label, cell.solid), cell.frame};
  }

  Obstacles obstacles_;
  ImportedGeometry result_;
  std::map<std::pair<const G4LogicalVolume*, const G4Material*>, uint32_t> labels_;
  std::map<const G4VSolid*, Solid> solids_;
  std::map<std::tuple<uint32_t, Shape, uint32_t>, uint32_t> volumes_;
  std::size_t placements_ = 0;
};

}  // namespace

ImportedGeometry import_geometry(const G4VPhysicalVolume& world, Obstacles obstacles) {
  return Importer(obstacles).import(*world.GetLogicalVolume());
}

void move_to_copy(G4VPhysicalVolume& placement, int copy) {
  reset_division(placement);
  placement.GetParameterisation()->ComputeTransformation(copy, &placement);
}

}  // namespace tercet::transport
