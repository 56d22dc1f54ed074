#pragma once

#include <G4Navigator.hh>
#include <G4StepPoint.hh>
#include <G4TouchableHandle.hh>

#include "transport/geant4/offload/offload.hpp"

namespace tercet::transport {

inline constexpr Place nowhere{{Node::none, Node::none, Node::none, Node::none}};

/// A placed volume, as one thread of Geant4 knows it.
struct Site {
  Place place{};
  G4TouchableHandle touchable;  ///< with no volume outside the world
  G4Material* material = nullptr;
  const G4MaterialCutsCouple* couple = nullptr;
  G4VSensitiveDetector* detector = nullptr;
  bool watched = false;
  bool copied = false;  ///< whether it is, or is in, a replica or a parameterised volume
  bool boxed = false;   ///< whether it stands for a volume that cannot be navigated

  void put_in(G4StepPoint& point) const {
    point.SetTouchableHandle(touchable);
    point.SetMaterial(material);
    point.SetMaterialCutsCouple(couple);
    point.SetSensitiveDetector(detector);
  }
};

/// Builds touchables from the path of placements, since a position on a boundary would leave the
/// volume in doubt. Recent ones are kept.
class Sites {
 public:
  explicit Sites(const Offload& offload);

  /// Good until the next call.
  const Site& at(const Place& place) {
    uint32_t hash = place.nodes[0];
    for (std::size_t i = 1; i < place.nodes.size(); ++i)
      hash += (hash + place.nodes[i]) * 0x3779b0U;
    Site& site = recent_[hash % kept];
    if (!site.touchable || !site.place.is(place)) site = build(place);
    return site;
  }

  /// Where Geant4 finds a track, for one that has entered the box around such a volume.
  Site locate(const G4ThreeVector& position, const G4ThreeVector& direction);

  [[nodiscard]] const Navigator& navigator() const { return navigator_; }

 private:
  static constexpr uint32_t kept = 1U << 15U;

  [[nodiscard]] Site build(const Place& place) const;

  const Offload* offload_;
  HostMemory memory_;
  Navigator navigator_;
  G4Navigator theirs_;
  std::vector<Site> recent_;
};

/// Geant4 has one object for all copies of a volume. This makes each the copy in `touchable`, for
/// code that asks the volume and not the touchable.
void select_copies(const G4TouchableHistory& touchable);

}  // namespace tercet::transport
