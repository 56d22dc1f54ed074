#include "geant4_peer.hpp"

#include <G4FieldManager.hh>
#include <G4LogicalVolumeStore.hh>
#include <G4ParticleGun.hh>
#include <G4RandomDirection.hh>
#include <G4RunManager.hh>
#include <G4Step.hh>
#include <G4TransportationManager.hh>
#include <G4UniformMagField.hh>
#include <G4UserEventAction.hh>
#include <G4UserSteppingAction.hh>
#include <G4VUserPrimaryGeneratorAction.hh>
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
  void start(const Gun& gun) {
    gun_ = gun;
    steps_ = 0;
    sums_.assign(slot(*G4LogicalVolumeStore::GetInstance()->back()) + 1, {});
  }

  void GeneratePrimaries(G4Event* event) override {
    G4ParticleGun gun(definition_of(gun_.particle));
    gun.SetParticleEnergy(gun_.energy);
    gun.SetParticlePosition(to_geant4(gun_.position));
    gun.SetParticleMomentumDirection(gun_.direction ? to_geant4(*gun_.direction)
                                                    : G4RandomDirection());
    gun.GeneratePrimaryVertex(event);
  }

  void UserSteppingAction(const G4Step* step) override {
    ++steps_;
    const G4LogicalVolume& volume =
        *step->GetPreStepPoint()->GetPhysicalVolume()->GetLogicalVolume();
    sums_[slot(volume)].event += step->GetTotalEnergyDeposit();
  }

  void EndOfEventAction(const G4Event* /*event*/) override {
    for (Sums& sums : sums_) sums = {0, sums.first + sums.event, sums.second + square(sums.event)};
  }

  [[nodiscard]] PeerResults results(double events) const {
    PeerResults results{.steps = steps_ / events};
    for (const G4LogicalVolume* volume : *G4LogicalVolumeStore::GetInstance()) {
      const Sums& sums = sums_[slot(*volume)];
      const double mean = sums.first / events;
      const double variance = std::max(sums.second / events - mean * mean, 0.0);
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

void set_field(Vec3d tesla) {
  G4FieldManager& manager = *G4TransportationManager::GetTransportationManager()->GetFieldManager();
  auto* field = norm(tesla) > 0 ? new G4UniformMagField(to_geant4(tesla) * CLHEP::tesla) : nullptr;
  if (field != nullptr) manager.CreateChordFinder(field);
  manager.SetDetectorField(field);
}

}  // namespace

PeerResults run_geant4(const Settings& settings) {
  const Hush hush;
  G4RunManager& manager = *G4RunManager::GetRunManager();
  static Application& application = install(manager);
  application.start(settings.gun);
  set_field(settings.field);
  G4Random::setTheSeed(static_cast<long>(settings.seed));
  const Stopwatch clock;
  manager.BeamOn(static_cast<int>(settings.events));
  const double seconds = clock.seconds();
  PeerResults results = application.results(settings.events);
  results.seconds = seconds;
  return results;
}

}  // namespace tercet::transport
