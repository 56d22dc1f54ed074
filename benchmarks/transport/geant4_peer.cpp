#include "geant4_peer.hpp"

#include <G4Event.hh>
#include <G4FieldManager.hh>
#include <G4LogicalVolumeStore.hh>
#include <G4RandomDirection.hh>
#include <G4RunManager.hh>
#include <G4Step.hh>
#include <G4TransportationManager.hh>
#include <G4UniformMagField.hh>
#include <G4UserEventAction.hh>
#include <G4UserSteppingAction.hh>
#include <G4VUserPrimaryGeneratorAction.hh>
#include <utility>
#include <vector>

#include "core/stopwatch.hpp"
#include "transport/geant4/processes.hpp"
#include "transport/geant4/session.hpp"
#include "transport/geant4/vectors.hpp"

namespace tercet::transport {
namespace {

/// The gun, and the deposit in each logical volume.
class Application final : public G4VUserPrimaryGeneratorAction,
                          public G4UserSteppingAction,
                          public G4UserEventAction {
 public:
  void start(const Gun& gun, bool primaries_only) {
    gun_ = gun;
    primaries_only_ = primaries_only;
    exits_.clear();
    steps_ = 0;
    sums_.assign(slot(*G4LogicalVolumeStore::GetInstance()->back()) + 1, {});
  }

  void GeneratePrimaries(G4Event* event) override {
    auto* particle = new G4PrimaryParticle(definition_of(gun_.particle));
    particle->SetKineticEnergy(gun_.energy);
    particle->SetMomentumDirection(gun_.direction ? to_geant4(*gun_.direction).unit()
                                                  : G4RandomDirection());
    auto* vertex = new G4PrimaryVertex(to_geant4(gun_.position), 0);
    vertex->SetPrimary(particle);
    event->AddPrimaryVertex(vertex);
  }

  void UserSteppingAction(const G4Step* step) override {
    ++steps_;
    const G4LogicalVolume& volume =
        *step->GetPreStepPoint()->GetPhysicalVolume()->GetLogicalVolume();
    sums_[slot(volume)].event += step->GetTotalEnergyDeposit();
    if (!primaries_only_) return;
    G4Track& track = *step->GetTrack();
    if (track.GetParentID() != 0) {
      track.SetTrackStatus(fKillTrackAndSecondaries);
    } else if (track.GetNextVolume() == nullptr) {
      exits_.push_back({from_geant4(track.GetPosition()), from_geant4(track.GetMomentumDirection()),
                        track.GetKineticEnergy()});
    }
  }

  void EndOfEventAction(const G4Event* /*event*/) override {
    for (Sums& sums : sums_) sums = {0, sums.first + sums.event, sums.second + square(sums.event)};
  }

  [[nodiscard]] PeerResults results(double events) const {
    PeerResults results{.exits = exits_, .steps = steps_ / events};
    for (const G4LogicalVolume* volume : *G4LogicalVolumeStore::GetInstance()) {
      const Sums& sums = sums_[slot(*volume)];
      const double mean = sums.first / events;
      const double variance = std::max(sums.second / events - mean * mean, 0.0);
      results.deposit += mean;
      results.volumes[volume->GetName()] = {mean, std::sqrt(variance / std::max(events - 1, 1.0))};
    }
    return results;
  }

 private:
  struct Sums {
    double event, first, second;
  };
  static std::size_t slot(const G4LogicalVolume& volume) {
    return static_cast<std::size_t>(volume.GetInstanceID());
  }

  Gun gun_;
  bool primaries_only_ = false;
  std::vector<Exit> exits_;
  double steps_ = 0;
  std::vector<Sums> sums_;
};

Application& install(G4RunManager& manager) {
  auto* application = new Application;
  manager.SetUserAction(static_cast<G4VUserPrimaryGeneratorAction*>(application));
  manager.SetUserAction(static_cast<G4UserSteppingAction*>(application));
  manager.SetUserAction(static_cast<G4UserEventAction*>(application));
  return *application;
}

class FunctionField final : public G4MagneticField {
 public:
  explicit FunctionField(FieldFunction function) : function_(std::move(function)) {}

  void GetFieldValue(const double* point, double* field) const override {
    const Vec3d value = CLHEP::tesla * function_({point[0], point[1], point[2]});
    for (int axis = 0; axis < 3; ++axis) field[axis] = value[axis];
  }

 private:
  FieldFunction function_;
};

G4MagneticField* new_field(Vec3d tesla, const FieldFunction& function) {
  if (function) return new FunctionField(function);
  return norm(tesla) > 0 ? new G4UniformMagField(to_geant4(tesla) * CLHEP::tesla) : nullptr;
}

void set_field(G4MagneticField* field) {
  G4FieldManager& manager = *G4TransportationManager::GetTransportationManager()->GetFieldManager();
  if (field != nullptr) manager.CreateChordFinder(field);
  manager.SetDetectorField(field);
}

}  // namespace

PeerResults run_geant4(const Settings& settings, const PeerOptions& options) {
  const Hush hush;
  G4RunManager& manager = *G4RunManager::GetRunManager();
  static Application& application = install(manager);
  application.start(settings.gun, options.primaries_only);
  set_field(new_field(settings.field, options.field));
  G4Random::setTheSeed(static_cast<long>(settings.seed));
  const Stopwatch clock;
  manager.BeamOn(static_cast<int>(settings.events));
  const double seconds = clock.seconds();
  PeerResults results = application.results(settings.events);
  results.seconds = seconds;
  return results;
}

}  // namespace tercet::transport
