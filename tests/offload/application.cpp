#include "application.hpp"

#include <FTFP_BERT.hh>
#include <G4Box.hh>
#include <G4EmStandardPhysics.hh>
#include <G4LogicalVolumeStore.hh>
#include <G4NistManager.hh>
#include <G4PVPlacement.hh>
#include <G4PVReplica.hh>
#include <G4RunManager.hh>
#include <G4SDManager.hh>
#include <G4UImanager.hh>
#include <G4UserEventAction.hh>
#include <G4UserRunAction.hh>
#include <G4VExceptionHandler.hh>
#include <G4VUserDetectorConstruction.hh>
#include <G4VUserPrimaryGeneratorAction.hh>

namespace tercet::test {
namespace {

class Thrower : public G4VExceptionHandler {
  G4bool Notify(const char* /*origin*/, const char* /*code*/, G4ExceptionSeverity severity,
                const char* text) override {
    if (severity != JustWarning) throw Fatal(text);
    return false;
  }
};

/// Geant4 deletes each action by itself, so each has an object of its own.
struct Hook {
  Application* test;
};

struct Hits : G4VSensitiveDetector, Hook {
  explicit Hits(Hook hook) : G4VSensitiveDetector("hits"), Hook(hook) {}
  G4bool ProcessHits(G4Step* step, G4TouchableHistory* /*readout*/) override {
    test->on_hit(*step);
    return true;
  }
};

struct Detector : G4VUserDetectorConstruction, Hook {
  G4VPhysicalVolume* Construct() override { return test->world(); }
  void ConstructSDandField() override {
    if (test->add_fields) test->add_fields();
    if (!test->on_hit) return;
    auto* hits = new Hits(*this);
    G4SDManager::GetSDMpointer()->AddNewDetector(hits);
    for (const char* name : test->sensitive) SetSensitiveDetector(name, hits);
  }
};

struct Gun : G4VUserPrimaryGeneratorAction, Hook {
  void GeneratePrimaries(G4Event* event) override {
    auto* vertex = new G4PrimaryVertex(test->gun.position, 0);
    for (const double weight : test->gun.weights) {
      auto* primary = new G4PrimaryParticle(
          G4ParticleTable::GetParticleTable()->FindParticle(test->gun.particle));
      primary->SetKineticEnergy(test->gun.energy);
      primary->SetMomentumDirection(test->gun.direction.unit());
      primary->SetWeight(weight);
      vertex->SetPrimary(primary);
    }
    event->AddPrimaryVertex(vertex);
  }
};

struct Events : G4UserEventAction, Hook {
  void EndOfEventAction(const G4Event* event) override {
    if (test->after_event) test->after_event(*event);
    test->sample.end_event();
  }
};

struct Steps : G4UserSteppingAction, Hook {
  void UserSteppingAction(const G4Step* step) override { test->on_step(*step); }
};

struct Tracks : G4UserTrackingAction, Hook {
  void PreUserTrackingAction(const G4Track* track) override {
    if (test->on_track) test->on_track(*track);
  }
  void PostUserTrackingAction(const G4Track* track) override {
    if (test->after_track) test->after_track(*track);
  }
};

struct Stack : G4UserStackingAction, Hook {
  G4ClassificationOfNewTrack ClassifyNewTrack(const G4Track* track) override {
    return test->classify(*track);
  }
  void NewStage() override {
    if (test->on_stage) test->on_stage();
  }
};

/// Takes the offload's tracking manager away for a run, so that one process can have both kinds.
struct Runs : G4UserRunAction {
  explicit Runs(const Application::Tracking& chosen) : tracking(&chosen) {}
  void BeginOfRunAction(const G4Run* /*run*/) override {
    if (*tracking == Application::Tracking::offloaded) return;
    for (const char* name : {"e-", "e+", "gamma"})
      G4ParticleTable::GetParticleTable()->FindParticle(name)->SetTrackingManager(nullptr);
  }
  const Application::Tracking* tracking;
};

template <class Action>
Action* hooked(Application* test) {
  auto* action = new Action;
  action->test = test;
  return action;
}

}  // namespace

G4LogicalVolume* box(const char* name, const char* material, const G4ThreeVector& size) {
  return new G4LogicalVolume(new G4Box(name, size.x() / 2, size.y() / 2, size.z() / 2),
                             G4NistManager::Instance()->FindOrBuildMaterial(material), name);
}

G4VPhysicalVolume* place(G4LogicalVolume* volume, G4LogicalVolume* mother,
                         const G4ThreeVector& position, int copy) {
  return new G4PVPlacement(nullptr, position, volume, volume->GetName(), mother, false, copy);
}

G4LogicalVolume& volume_named(const char* name) {
  return *G4LogicalVolumeStore::GetInstance()->GetVolume(name);
}

void command(const char* text) { ASSERT_EQ(G4UImanager::GetUIpointer()->ApplyCommand(text), 0); }

G4VPhysicalVolume* calorimeter() {
  const char* plastic = "G4_PLASTIC_SC_VINYLTOLUENE";
  G4LogicalVolume* world = box("world", "G4_AIR", {400, 400, 600});
  G4LogicalVolume* stack = box("stack", "G4_AIR", {160, 160, layers * 20});
  G4LogicalVolume* layer = box("layer", "G4_AIR", {160, 160, 20});
  G4LogicalVolume* gap = box("gap", plastic, {160, 160, 16});
  new G4PVReplica("strip", box("strip", plastic, {40, 160, 16}), gap, kXAxis, 4, 40);
  place(box("absorber", "G4_Pb", {160, 160, 4}), layer, {0, 0, -8}, 7);
  place(gap, layer, {0, 0, 2}, 11);
  new G4PVReplica("layer", layer, stack, kZAxis, layers, 20);
  place(stack, world, {0, 0, layers * 10}, 3);
  return place(world, nullptr);
}

int layer_of(const G4Step& step) {
  const G4VTouchable& touchable = *step.GetPreStepPoint()->GetTouchable();
  return touchable.GetReplicaNumber(touchable.GetHistoryDepth() - 2);
}

void Sample::end_event() {
  for (std::size_t i = 0; i < size(); ++i) {
    sums_[i] += event_[i];
    squares_[i] += event_[i] * event_[i];
    event_[i] = 0;
  }
  ++events_;
}

double Sample::variance(std::size_t index) const {
  return std::max(squares_.at(index) / events_ - mean(index) * mean(index), 0.) / (events_ - 1);
}

testing::AssertionResult agree(const Sample& ours, const Sample& theirs) {
  if (theirs.size() == 0) return testing::AssertionFailure() << "nothing was scored";
  for (std::size_t i = 0; i < theirs.size(); ++i) {
    const double error = std::sqrt(ours.variance(i) + theirs.variance(i));
    if (std::abs(ours.mean(i) - theirs.mean(i)) < 4 * error + 0.01 * std::abs(theirs.mean(i)))
      continue;
    return testing::AssertionFailure() << "quantity " << i << " is " << ours.mean(i) << " and not "
                                       << theirs.mean(i) << " +- " << error;
  }
  return testing::AssertionSuccess();
}

void Application::SetUp() {
  ASSERT_EQ(G4RunManager::GetRunManager(), nullptr)
      << "each test needs a process of its own: use ctest, or --gtest_filter";
  manager_ = new G4RunManager;
  new Thrower;
}

void Application::start() {
  manager_->SetUserInitialization(hooked<Detector>(this));
  G4VModularPhysicsList* physics = hadronic ? new FTFP_BERT(0) : new G4VModularPhysicsList;
  if (!hadronic) physics->RegisterPhysics(new G4EmStandardPhysics(0));
  auto* offload = new OffloadPhysics(options);
  physics->RegisterPhysics(offload);
  offload_ = offload;
  if (change_physics) change_physics(*physics);
  manager_->SetUserInitialization(physics);
  manager_->SetUserAction(hooked<Gun>(this));
  manager_->SetUserAction(hooked<Events>(this));
  manager_->SetUserAction(new Runs(tracking_));
  if (on_step) manager_->SetUserAction(hooked<Steps>(this));
  if (on_track || after_track) manager_->SetUserAction(hooked<Tracks>(this));
  if (classify) manager_->SetUserAction(hooked<Stack>(this));
  manager_->Initialize();
}

Sample Application::run(int events, Tracking tracking, long seed) {
  if (offload_ == nullptr) start();
  tracking_ = tracking;
  sample = Sample(sample.size());
  G4Random::setTheSeed(seed);
  manager_->BeamOn(events);
  return sample;
}

Sample Application::expect_geant4s(int events) {
  const Sample ours = run(events);
  const uint64_t offloaded = totals().offloaded;
  EXPECT_GT(offloaded, 0U);
  EXPECT_TRUE(agree(ours, run(events, Tracking::geant4)));
  EXPECT_EQ(totals().offloaded, offloaded);
  return ours;
}

std::string Application::refusal() {
  try {
    run(1);
  } catch (const Fatal& error) {
    return error.what();
  }
  return "";
}

void Application::score_layers() {
  sample = Sample(layers + 1);
  on_hit = [this](const G4Step& step) {
    const double energy = step.GetTotalEnergyDeposit() * step.GetPreStepPoint()->GetWeight();
    sample.add(static_cast<std::size_t>(layer_of(step)), energy);
    sample.add(layers, energy);
  };
}

}  // namespace tercet::test
