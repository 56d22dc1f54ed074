#pragma once

#include <G4VEmModel.hh>

namespace tercet::transport {

/// Where a Geant4 model writes what becomes of the incoming particle.
template <class Change>
Change& change_of(G4VEmModel& model) {
  struct Heir : G4VEmModel {
    using G4VEmModel::pParticleChange;
  };
  return dynamic_cast<Change&>(*(model.*(&Heir::pParticleChange)));
}

/// From the z axis, without the rounding of a cosine.
inline double polar_angle(const G4ThreeVector& direction) {
  return std::atan2(direction.perp(), direction.z());
}

}  // namespace tercet::transport
