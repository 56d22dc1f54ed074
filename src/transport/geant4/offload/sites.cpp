#include "transport/geant4/offload/sites.hpp"

#include <G4ReplicaNavigation.hh>
#include <G4TransportationManager.hh>
#include <G4VPVParameterisation.hh>
#include <utility>

namespace tercet::transport {
namespace {

void select_shape(G4VPhysicalVolume& volume, int copy) {
  G4VPVParameterisation* rule = volume.GetParameterisation();
  G4VSolid* solid = rule->ComputeSolid(copy, &volume);
  solid->ComputeDimensions(rule, copy, &volume);
  volume.GetLogicalVolume()->SetSolid(solid);
  if (!rule->IsNested())
    volume.GetLogicalVolume()->UpdateMaterial(rule->ComputeMaterial(copy, &volume));
}

}  // namespace

Sites::Sites(const Offload& offload)
    : offload_(&offload), navigator_(offload.model.geometry.navigator(memory_)), recent_(kept) {
  theirs_.SetWorldVolume(G4TransportationManager::GetTransportationManager()
                             ->GetNavigatorForTracking()
                             ->GetWorldVolume());
}

Site Sites::build(const Place& place) const {
  G4NavigationHistory history;
  history.SetFirstEntry(place.outside() ? nullptr : theirs_.GetWorldVolume());
  Site site{.place = place};
  if (!place.outside()) {
    for (const uint32_t placement : path_to(navigator_, place)) {
      const auto [volume, copy] = offload_->placements[placement];
      if (volume->VolumeType() == kReplica)
        G4ReplicaNavigation().ComputeTransformation(copy, volume);
      if (volume->VolumeType() == kParameterised) move_to_copy(*volume, copy);
      history.NewLevel(volume, volume->VolumeType(), copy);
      site.copied = site.copied || volume->IsReplicated();
    }
    const uint32_t label = navigator_.volume_at(place).label;
    const LabelOrigin& origin = offload_->labels[label];
    site.material = origin.material;
    site.couple = origin.couple();
    site.detector = origin.volume->GetSensitiveDetector();
    site.watched = offload_->recording.roles[label].watched;
    site.boxed = !origin.obstacle.empty();
  }
  site.touchable = new G4TouchableHistory(history);
  return site;
}

Site Sites::locate(const G4ThreeVector& position, const G4ThreeVector& direction) {
  G4VPhysicalVolume* volume = theirs_.LocateGlobalPointAndSetup(position, &direction, false, false);
  if (volume == nullptr) return build(nowhere);
  const G4LogicalVolume& logical = *volume->GetLogicalVolume();
  return {.touchable = theirs_.CreateTouchableHistory(),
          .material = logical.GetMaterial(),
          .couple = logical.GetRegion()->FindCouple(logical.GetMaterial()),
          .detector = logical.GetSensitiveDetector()};
}

void select_copies(const G4TouchableHistory& touchable) {
  const G4NavigationHistory& history = *touchable.GetHistory();
  for (int level = 1; std::cmp_less_equal(level, history.GetDepth()); ++level) {
    const EVolume type = history.GetVolumeType(level);
    if (type != kNormal) history.GetVolume(level)->SetCopyNo(history.GetReplicaNo(level));
    if (type == kParameterised)
      select_shape(*history.GetVolume(level), history.GetReplicaNo(level));
  }
}

}  // namespace tercet::transport
