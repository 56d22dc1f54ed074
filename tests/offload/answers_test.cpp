// Whatever an application does, it gets the answers that Geant4 alone would give it.
#include <G4Box.hh>
#include <G4FieldManager.hh>
#include <G4MagneticField.hh>
#include <G4NistManager.hh>
#include <G4PSFlatSurfaceCurrent.hh>
#include <G4PVParameterised.hh>
#include <G4Positron.hh>
#include <G4ProductionCuts.hh>
#include <G4Region.hh>
#include <G4RunManager.hh>
#include <G4StepLimiterPhysics.hh>
#include <G4TransportationManager.hh>
#include <G4TwistedBox.hh>
#include <G4UniformMagField.hh>
#include <G4UserLimits.hh>
#include <G4VPVParameterisation.hh>
#include <G4VProcess.hh>

#include "application.hpp"

namespace tercet::test {
namespace {

using OffloadAnswers = Application;

const std::string& name_at(const G4Step& step) {
  return step.GetPreStepPoint()->GetPhysicalVolume()->GetName();
}

void set_field(G4FieldManager& manager, G4MagneticField* field) {
  manager.SetDetectorField(field);
  manager.CreateChordFinder(field);
}

G4FieldManager& global_fields() {
  return *G4TransportationManager::GetTransportationManager()->GetFieldManager();
}

/// Scores the deposit's first two moments across the beam, which a field changes.
void score_spread(Application& test) {
  test.sample = Sample(3);
  test.on_hit = [&test](const G4Step& step) {
    const G4ThreeVector& at = step.GetPostStepPoint()->GetPosition();
    test.sample.add(0, step.GetTotalEnergyDeposit());
    test.sample.add(1, step.GetTotalEnergyDeposit() * at.y());
    test.sample.add(2, step.GetTotalEnergyDeposit() * at.perp());
  };
}

TEST_F(OffloadAnswers, WithCutsThatChangeBetweenRuns) {
  sample = Sample(2);
  on_track = [&](const G4Track& track) {
    sample.add(track.GetDefinition()->GetPDGCharge() == 0 ? 0 : 1, 1);
  };
  const Sample usual = expect_geant4s(300);
  command("/run/setCut 0.05 mm");
  EXPECT_FALSE(agree(expect_geant4s(300), usual));
}

TEST_F(OffloadAnswers, ForTheTimeThatStepsTake) {
  sample = Sample(8);
  on_step = [&](const G4Step& step) {
    if (name_at(step) == "world") return;
    const G4StepPoint& start = *step.GetPreStepPoint();
    const std::size_t first = start.GetCharge() == 0 ? 0 : 4;
    sample.add(first, step.GetStepLength());
    sample.add(first + 1, step.GetDeltaTime() * start.GetVelocity());
    sample.add(first + 2, step.GetDeltaTime());
    sample.add(first + 3, step.GetTotalEnergyDeposit() * step.GetPostStepPoint()->GetGlobalTime());
  };
  expect_geant4s(1500);
}

TEST_F(OffloadAnswers, InARegionOnly) {
  world = [] {
    G4VPhysicalVolume* top = calorimeter();
    auto* region = new G4Region("lead");
    region->AddRootLogicalVolume(&volume_named("absorber"));
    region->SetProductionCuts(new G4ProductionCuts);
    region->GetProductionCuts()->SetProductionCut(0.3 * mm);
    return top;
  };
  options.regions = {"lead"};
  sensitive = {"strip", "absorber"};
  score_layers();
  uint64_t in_lead = 0;
  on_step = [&](const G4Step& step) { in_lead += name_at(step) == "absorber" ? 1 : 0; };
  run(20);
  EXPECT_GT(totals().delivered, 1000U);
  EXPECT_LE(totals().delivered, in_lead);
  EXPECT_GT(totals().handed_back, 100U);
  expect_geant4s(500);
}

TEST_F(OffloadAnswers, WithASolidThatIsNotSupported) {
  world = [] {
    G4VPhysicalVolume* top = calorimeter();
    place(new G4LogicalVolume(new G4TwistedBox("twisted", 60 * deg, 20, 6, 8),
                              G4Material::GetMaterial("G4_Pb"), "twisted"),
          top->GetLogicalVolume(), {0, 0, -20});
    return top;
  };
  gun.position = {3, 0, -50};
  sensitive = {"strip", "twisted"};
  sample = Sample(2);
  on_hit = [&](const G4Step& step) {
    sample.add(name_at(step) == "strip" ? 0 : 1, step.GetTotalEnergyDeposit());
  };
  expect_geant4s(400);
  EXPECT_GE(totals().handed_back, 400U);
}

TEST_F(OffloadAnswers, WithMaterialsAndSizesThatVaryByCopy) {
  struct Plates : G4VPVParameterisation {
    void ComputeTransformation(int copy, G4VPhysicalVolume* plate) const override {
      plate->SetTranslation({0, 0, 20.0 * copy - 70});
    }
    using G4VPVParameterisation::ComputeDimensions;
    void ComputeDimensions(G4Box& plate, int copy,
                           const G4VPhysicalVolume* /*volume*/) const override {
      plate.SetZHalfLength(2 + copy);
    }
    G4Material* ComputeMaterial(int copy, G4VPhysicalVolume* /*volume*/,
                                const G4VTouchable* /*mother*/) override {
      return G4NistManager::Instance()->FindOrBuildMaterial(copy % 2 == 0 ? "G4_Pb" : "G4_Al");
    }
  };
  world = [] {
    G4LogicalVolume* top = box("world", "G4_AIR", {400, 400, 600});
    G4LogicalVolume* stack = box("stack", "G4_AIR", {160, 160, 160});
    new G4PVParameterised("plate", box("plate", "G4_Pb", {160, 160, 1}), stack, kZAxis, layers,
                          new Plates);
    place(stack, top, {0, 0, 80});
    return place(top, nullptr);
  };
  sensitive = {"plate"};
  score_layers();
  on_step = [](const G4Step& step) {
    if (name_at(step) != "plate") return;
    ASSERT_EQ(step.GetPreStepPoint()->GetMaterial()->GetName(),
              layer_of(step) % 2 == 0 ? "G4_Pb" : "G4_Al");
  };
  expect_geant4s(500);
}

TEST_F(OffloadAnswers, WithUserLimits) {
  world = [] {
    G4VPhysicalVolume* top = calorimeter();
    volume_named("strip").SetUserLimits(new G4UserLimits(2 * mm));
    return top;
  };
  change_physics = [](G4VModularPhysicsList& list) {
    list.RegisterPhysics(new G4StepLimiterPhysics);
  };
  score_layers();
  on_step = [](const G4Step& step) {
    if (name_at(step) != "strip" || step.GetPreStepPoint()->GetCharge() == 0) return;
    ASSERT_LE(step.GetStepLength(), 2 * mm);
  };
  expect_geant4s(300);
}

/// Counts the neutrons that a nuclear process makes.
void score_neutrons(Application& test, const char* process) {
  test.hadronic = true;
  test.sample = Sample(1);
  test.classify = [&test, process](const G4Track& track) {
    if (track.GetDefinition()->GetParticleName() != "neutron") return fUrgent;
    if (track.GetCreatorProcess()->GetProcessName() == process) test.sample.add(0, 1);
    return fKill;
  };
}

TEST_F(OffloadAnswers, WithGammaNuclearInteractions) {
  score_neutrons(*this, "photonNuclear");
  gun.particle = "gamma";
  gun.energy = 13.5 * MeV;
  gun.weights.assign(300, 1);
  EXPECT_GT(expect_geant4s(100).mean(0), 5);
  EXPECT_GT(totals().nuclear, 500U);
}

TEST_F(OffloadAnswers, WithElectroNuclearInteractions) {
  // They are rare, so the showers are cut off at their first generation.
  world = [] {
    G4LogicalVolume* top = box("world", "G4_Galactic", {1000, 1000, 1000});
    place(box("water", "G4_WATER", {900, 900, 100}), top, {0, 0, 50});
    return place(top, nullptr);
  };
  hadronic = true;
  gun.energy = 20 * GeV;
  gun.weights.assign(2000, 1);
  sample = Sample(1);
  classify = [](const G4Track& track) { return track.GetParentID() == 0 ? fUrgent : fKill; };
  on_step = [&](const G4Step& step) {
    const G4VProcess& process = *step.GetPostStepPoint()->GetProcessDefinedStep();
    if (process.GetProcessName() == "electronNuclear") sample.add(0, 1);
  };
  run(0);
  command("/run/setCut 100 m");
  expect_geant4s(200);
  EXPECT_GT(totals().nuclear, 30U);
}

TEST_F(OffloadAnswers, WhenAnActionKillsOrTurnsTracks) {
  score_layers();
  bool meddles = false;
  on_step = [&](const G4Step& step) {
    G4Track& track = *step.GetTrack();
    if (!meddles || !step.IsLastStepInVolume() || name_at(step) != "absorber") return;
    if (layer_of(step) == 3 && track.GetDefinition()->GetPDGCharge() == 0)
      track.SetTrackStatus(fStopAndKill);
    if (layer_of(step) == 0 && track.GetParentID() == 0) {
      track.SetKineticEnergy(track.GetKineticEnergy() / 2);
      step.GetPostStepPoint()->SetKineticEnergy(track.GetKineticEnergy());
    }
  };
  const Sample plain = run(500);
  meddles = true;
  EXPECT_FALSE(agree(expect_geant4s(500), plain));
}

TEST_F(OffloadAnswers, WithAStackingActionThatKillsAndPostpones) {
  sample = Sample(2);
  std::size_t stage = 0;
  classify = [](const G4Track& track) {
    if (track.GetDefinition()->GetPDGEncoding() == -11) return fWaiting;
    return track.GetKineticEnergy() < 0.3 * MeV ? fKill : fUrgent;
  };
  on_stage = [&] { stage = 1; };
  after_event = [&](const G4Event& /*event*/) { stage = 0; };
  on_hit = [&](const G4Step& step) { sample.add(stage, step.GetTotalEnergyDeposit()); };
  expect_geant4s(600);
}

TEST_F(OffloadAnswers, WithSeveralWaitingStacks) {
  sample = Sample(3);
  std::size_t stage = 0;
  classify = [&](const G4Track& track) {
    const int code = track.GetDefinition()->GetPDGEncoding();
    if (stage > 0 || track.GetParentID() == 0 || code == 22) return fUrgent;
    return code == 11 ? fWaiting : fWaiting_1;
  };
  on_stage = [&] { ++stage; };
  after_event = [&](const G4Event& /*event*/) { stage = 0; };
  on_track = [&](const G4Track& /*track*/) { sample.add(std::min<std::size_t>(stage, 2), 1); };
  G4RunManager::GetRunManager()->SetNumberOfAdditionalWaitingStacks(1);
  expect_geant4s(500);
}

TEST_F(OffloadAnswers, WhenTheStackChangesOrKillsTracks) {
  score_layers();
  classify = [](const G4Track& track) {
    if (track.GetDefinition()->GetPDGEncoding() == 22)
      const_cast<G4Track&>(track).SetKineticEnergy(0.7 * track.GetKineticEnergy());
    return G4EventManager::GetEventManager()->GetStackManager()->GetDefaultClassification();
  };
  const Sample changed = expect_geant4s(500);
  G4RunManager::GetRunManager()->SetDefaultClassification(G4Positron::Definition(), fKill);
  EXPECT_FALSE(agree(expect_geant4s(500), changed));
}

TEST_F(OffloadAnswers, WhenAnActionChangesWeights) {
  score_layers();
  on_step = [](const G4Step& step) {
    if (step.GetTrack()->GetCurrentStepNumber() == 2) step.GetPostStepPoint()->SetWeight(0.5);
    if (step.GetTrack()->GetCurrentStepNumber() == 4) step.GetTrack()->SetWeight(100);
  };
  expect_geant4s(500);
}

TEST_F(OffloadAnswers, ForWhereTracksEndOutsideTheDetectors) {
  sample = Sample(3);
  on_hit = [](const G4Step& /*step*/) {};
  after_track = [&](const G4Track& track) {
    ASSERT_EQ(track.GetMaterial(), track.GetVolume()->GetLogicalVolume()->GetMaterial());
    const std::string& name = track.GetVolume()->GetName();
    sample.add(name == "world" ? 0 : 1 + static_cast<std::size_t>(name == "absorber"), 1);
  };
  expect_geant4s(500);
}

TEST_F(OffloadAnswers, ForGeant4sSurfaceScorer) {
  struct Current : G4PSFlatSurfaceCurrent {
    using G4PSFlatSurfaceCurrent::G4PSFlatSurfaceCurrent;
    using G4PSFlatSurfaceCurrent::IsSelectedSurface;
  } current("current", fCurrent_InOut);
  sensitive = {"absorber"};
  sample = Sample(2);
  on_hit = [&](const G4Step& step) {
    auto* solid = dynamic_cast<G4Box*>(volume_named("absorber").GetSolid());
    const int way = current.IsSelectedSurface(const_cast<G4Step*>(&step), solid);
    if (way > 0) sample.add(way == fCurrent_In ? 0 : 1, 1);
  };
  expect_geant4s(500);
}

TEST_F(OffloadAnswers, ForWhatAnActionAsksTheSteppingManager) {
  sample = Sample(3);
  on_step = [&](const G4Step& step) {
    G4SteppingManager& manager =
        *G4EventManager::GetEventManager()->GetTrackingManager()->GetSteppingManager();
    ASSERT_EQ(manager.GetfCurrentVolume(), step.GetPreStepPoint()->GetPhysicalVolume());
    sample.add(0, manager.GetfN2ndariesAtRestDoIt());
    sample.add(1, manager.GetfN2ndariesPostStepDoIt());
    for (const G4Track* secondary : *step.GetSecondaryInCurrentStep())
      sample.add(2, secondary->GetCreatorModelName() == "model_Bremsstrahlung" ? 1 : 0);
  };
  expect_geant4s(300);
}

TEST_F(OffloadAnswers, ThroughASmallMagnetInALargeHall) {
  struct Dipole : G4MagneticField {
    void GetFieldValue(const double* at, double* field) const override {
      const bool inside = std::max({std::abs(at[0]), std::abs(at[1]), std::abs(at[2] - 2000)}) < 50;
      field[0] = inside ? tesla : 0;
      field[1] = field[2] = 0;
    }
  };
  world = [] { return place(box("world", "G4_Galactic", {1e4, 1e4, 1e4}), nullptr); };
  add_fields = [] { set_field(global_fields(), new Dipole); };
  gun.energy = 1 * GeV;
  double turned = 0;
  after_track = [&](const G4Track& track) { turned = track.GetMomentumDirection().y(); };
  run(1);
  // Geant4's own steps can miss it. The sine of the angle is B L / p.
  EXPECT_NEAR(turned, -0.02996, 0.0005);
}

TEST_F(OffloadAnswers, InAFieldOfOneVolume) {
  add_fields = [] {
    auto* manager = new G4FieldManager;
    set_field(*manager, new G4UniformMagField(G4ThreeVector(3 * tesla, 0, 0)));
    volume_named("gap").SetFieldManager(manager, true);
  };
  score_spread(*this);
  EXPECT_LT(expect_geant4s(500).mean(1), -50);
  EXPECT_EQ(totals().field_error, 0);
}

/// The field near the axis of a ring of current, 5 cm in radius.
struct Coil : G4MagneticField {
  void GetFieldValue(const double* at, double* field) const override {
    const double u = (at[2] - 60) / 50;
    field[2] = 8 * tesla * std::pow(1 + u * u, -1.5);
    const double outwards = 1.5 * field[2] * u / (1 + u * u) / 50;
    field[0] = outwards * at[0];
    field[1] = outwards * at[1];
  }
};

TEST_F(OffloadAnswers, InASampledField) {
  add_fields = [] { set_field(global_fields(), new Coil); };
  gun.direction = {0.4, 0, 1};
  score_spread(*this);
  const Sample ours = expect_geant4s(600);
  EXPECT_GT(std::abs(ours.mean(1)), 10 * std::sqrt(ours.variance(1)));
  EXPECT_GT(totals().field_error, 0);
  EXPECT_LT(totals().field_error, 0.03 * tesla);
}

TEST_F(OffloadAnswers, WhenALooperIsHandedBack) {
  world = [] { return place(box("world", "G4_Galactic", {400, 400, 400}), nullptr); };
  add_fields = [] {
    set_field(global_fields(), new G4UniformMagField(G4ThreeVector(1 * tesla, 0, 0)));
  };
  gun.energy = 5 * MeV;
  int ended = 0;
  after_track = [&](const G4Track& /*track*/) { ++ended; };
  on_step = [](const G4Step& step) {
    if (step.GetTrack()->GetCurrentStepNumber() > 5010)
      step.GetTrack()->SetTrackStatus(fStopAndKill);
  };
  run(1);
  EXPECT_EQ(ended, 1);
  EXPECT_EQ(totals().handed_back, 1);
}

/// Scores strips by layer and by time, and applies Birks' law to whatever is not a cell's sum.
class OffloadCells : public Application {
 protected:
  static constexpr std::size_t bins = 4;
  static constexpr double birks = 2 * mm / MeV;

  OffloadCells() {
    options.hits = OffloadOptions::Hits::cells;
    options.time_bins = bins;
    options.time_bin_width = 0.15 * ns;
    gun.weights = {1, 1, 2};
    sample = Sample(layers + bins + 4);
    on_hit = [this](const G4Step& step) {
      double energy = step.GetTotalEnergyDeposit();
      if (options.birks && !is_cell_sum(step) && energy > 0)
        energy /= 1 + birks * energy / step.GetStepLength();
      energy *= step.GetPreStepPoint()->GetWeight();
      const double bin = step.GetPostStepPoint()->GetGlobalTime() / options.time_bin_width;
      const int strip = step.GetPreStepPoint()->GetTouchable()->GetCopyNumber();
      sample.add(static_cast<std::size_t>(layer_of(step)), energy);
      sample.add(layers + std::min(static_cast<std::size_t>(bin), bins - 1), energy);
      sample.add(layers + bins + static_cast<std::size_t>(strip), energy);
    };
  }
};

TEST_F(OffloadCells, AreGeant4sSums) {
  expect_geant4s(300);
  EXPECT_LE(totals().delivered, bins * layers * 4 * 2 * 300);
}

TEST_F(OffloadCells, FollowBirksLaw) {
  options.birks = true;
  run(0);
  const auto quench = [](double constant) {
    volume_named("strip").GetMaterial()->GetIonisation()->SetBirksConstant(constant);
  };
  quench(0);
  const Sample unquenched = run(300);
  quench(birks);
  EXPECT_FALSE(agree(expect_geant4s(300), unquenched));
}

TEST_F(OffloadCells, MissNothingOutsideTheRegion) {
  world = [] {
    G4VPhysicalVolume* top = calorimeter();
    (new G4Region("gaps"))->AddRootLogicalVolume(&volume_named("gap"));
    return top;
  };
  options.regions = {"gaps"};
  options.hit_buffer = 20;
  expect_geant4s(200);
  EXPECT_GT(totals().handed_back, 200U);
}

}  // namespace
}  // namespace tercet::test
