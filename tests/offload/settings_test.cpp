// What offloaded tracks would not follow is refused by name.
#include <G4EmParameters.hh>
#include <G4EmStandardPhysics_option1.hh>
#include <G4EmStandardPhysics_option4.hh>
#include <G4ExceptionHandler.hh>
#include <G4FieldManager.hh>
#include <G4OpticalPhysics.hh>
#include <G4SDChargedFilter.hh>
#include <G4TransportationManager.hh>
#include <G4UniformMagField.hh>
#include <G4VSensitiveDetector.hh>
#include <csignal>
#include <cstdlib>

#include "application.hpp"

namespace tercet::test {
namespace {

using OffloadSettings = Application;

testing::AssertionResult mentions(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "'" << part << "' is not in '" << text << "'";
}

struct Setting {
  const char* name;
  const char* command;
};

class OffloadSetting : public Application, public testing::WithParamInterface<Setting> {};

TEST_P(OffloadSetting, IsRefusedByName) {
  change_physics = [](G4VModularPhysicsList& /*list*/) { command(GetParam().command); };
  EXPECT_TRUE(mentions(refusal(), std::string("  ") + GetParam().name + ": "));
}

INSTANTIATE_TEST_SUITE_P(
    , OffloadSetting,
    testing::Values(Setting{"ApplyCuts", "/process/em/applyCuts true"},
                    Setting{"Fluo", "/process/em/fluo true"},
                    Setting{"LateralDisplacement", "/process/msc/LateralDisplacement false"},
                    Setting{"LossFluctuation", "/process/eLoss/fluct false"},
                    Setting{"LowestElectronEnergy", "/process/em/lowestElectronEnergy 100 keV"},
                    Setting{"MscRangeFactor", "/process/msc/RangeFactor 0.2"},
                    Setting{"MscStepLimitType", "/process/msc/StepLimit Minimal"},
                    Setting{"StepFunction", "/process/eLoss/StepFunction 0.1 0.05 mm"}),
    [](const auto& setting) { return setting.param.name; });

TEST_F(OffloadSettings, OptionOneIsRefused) {
  change_physics = [](G4VModularPhysicsList& list) {
    list.ReplacePhysics(new G4EmStandardPhysics_option1(0));
  };
  EXPECT_TRUE(mentions(refusal(), "ApplyCuts"));
}

TEST_F(OffloadSettings, OptionFourIsRefused) {
  change_physics = [](G4VModularPhysicsList& list) {
    list.ReplacePhysics(new G4EmStandardPhysics_option4(0));
  };
  EXPECT_TRUE(mentions(refusal(), "GoudsmitSaunderson"));
}

TEST_F(OffloadSettings, OpticalProcessesAreRefused) {
  change_physics = [](G4VModularPhysicsList& list) { list.RegisterPhysics(new G4OpticalPhysics); };
  EXPECT_TRUE(mentions(refusal(), "Cerenkov"));
}

TEST_F(OffloadSettings, AnInactiveProcessIsRefused) {
  run(0);
  command("/process/inactivate eBrem");
  EXPECT_TRUE(mentions(refusal(), "eBrem: "));
}

TEST_F(OffloadSettings, ADifferenceCanBeAccepted) {
  change_physics = [](G4VModularPhysicsList& /*list*/) {
    command("/process/em/applyCuts true");
    command("/process/em/fluo true");
  };
  options.accept = {"Fluo"};
  setenv("TERCET_ACCEPT", "LPM, ApplyCuts", 1);
  EXPECT_EQ(refusal(), "");
  EXPECT_EQ(totals().offloaded, 1);
}

TEST_F(OffloadSettings, CellSumsRefuseASteppingAction) {
  options.hits = OffloadOptions::Hits::cells;
  on_step = [](const G4Step& /*step*/) {};
  EXPECT_TRUE(mentions(refusal(), "SteppingAction"));
}

TEST_F(OffloadSettings, CellSumsRefuseADetectorWithAFilter) {
  options.hits = OffloadOptions::Hits::cells;
  score_layers();
  run(0);
  volume_named("strip").GetSensitiveDetector()->SetFilter(new G4SDChargedFilter("charged"));
  EXPECT_TRUE(mentions(refusal(), "hits: this detector"));
}

TEST_F(OffloadSettings, MuonPairsAreRefused) {
  hadronic = true;
  change_physics = [](G4VModularPhysicsList& /*list*/) {
    command("/physics_lists/em/GammaToMuons true");
  };
  EXPECT_TRUE(mentions(refusal(), "GammaToMuPair"));
}

TEST_F(OffloadSettings, AFieldThatChangesWithinARunIsRefused) {
  auto* field = new G4UniformMagField(G4ThreeVector(tesla, 0, 0));
  add_fields = [&] {
    G4FieldManager& manager =
        *G4TransportationManager::GetTransportationManager()->GetFieldManager();
    manager.SetDetectorField(field);
    manager.CreateChordFinder(field);
  };
  after_event = [&](const G4Event& /*event*/) {
    field->SetFieldValue(-field->GetConstantFieldValue());
  };
  run(1);
  run(1);
  EXPECT_THROW(run(2), Fatal);
}

TEST_F(OffloadSettings, Geant4sOwnHandlerCanPrintARefusal) {
  options.regions = {"barrel"};
  new G4ExceptionHandler;
  EXPECT_EXIT(run(1), testing::KilledBySignal(SIGABRT), "no region 'barrel'");
}

TEST_F(OffloadSettings, AnExceptionOfTheApplicationReachesIt) {
  on_hit = [](const G4Step& /*step*/) { throw std::domain_error("mine"); };
  EXPECT_THROW(run(1), std::domain_error);
}

TEST_F(OffloadSettings, AnUnknownRegionIsRefused) {
  options.regions = {"barrel"};
  EXPECT_TRUE(mentions(refusal(), "no region 'barrel'"));
}

TEST_F(OffloadSettings, TheEnvironmentSwitchesItOff) {
  setenv("TERCET_OFFLOAD", "off", 1);
  score_layers();
  const double off = run(5).mean(layers);
  EXPECT_EQ(off, run(5, Tracking::geant4).mean(layers));
  EXPECT_EQ(totals().offloaded, 0);
}

TEST_F(OffloadSettings, AMistypedSwitchIsRefused) {
  setenv("TERCET_OFFLOAD", "of", 1);
  EXPECT_TRUE(mentions(refusal(), "found 'of'"));
}

}  // namespace
}  // namespace tercet::test
