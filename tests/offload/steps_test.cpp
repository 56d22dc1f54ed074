// What the application is shown of offloaded tracks.
#include <G4EventManager.hh>
#include <G4Navigator.hh>
#include <G4PhysicalConstants.hh>
#include <G4TransportationManager.hh>
#include <G4VProcess.hh>
#include <map>
#include <set>

#include "application.hpp"
#include "core/device/device.hpp"

namespace tercet::test {
namespace {

using OffloadSteps = Application;

/// With the rest mass that a positron will release.
double available(const G4ParticleDefinition& particle, double kinetic) {
  return kinetic + (particle.GetPDGEncoding() == -11 ? 2 * electron_mass_c2 : 0);
}

void expect_complete(const G4Step& step) {
  const G4StepPoint& start = *step.GetPreStepPoint();
  const G4StepPoint& end = *step.GetPostStepPoint();
  const G4Track& track = *step.GetTrack();
  ASSERT_EQ(track.GetStep(), &step);
  ASSERT_GT(track.GetTrackID(), track.GetParentID());
  ASSERT_EQ(track.GetPosition(), end.GetPosition());
  ASSERT_EQ(track.GetKineticEnergy(), end.GetKineticEnergy());
  ASSERT_NE(end.GetProcessDefinedStep(), nullptr);
  ASSERT_EQ(start.GetCharge(), track.GetDefinition()->GetPDGCharge());
  ASSERT_EQ(start.GetMaterial(), start.GetPhysicalVolume()->GetLogicalVolume()->GetMaterial());
  ASSERT_EQ(start.GetMaterialCutsCouple()->GetMaterial(), start.GetMaterial());
  ASSERT_NEAR(end.GetMomentumDirection().mag(), 1, 1e-10);
  ASSERT_EQ(step.GetStepLength() == 0, end.GetStepStatus() == fAtRestDoItProc);

  // As in Geant4, the clock runs at the first speed, along the part of the path that is straight.
  const double chord = step.GetDeltaPosition().mag();
  const double flown = step.GetDeltaTime() * start.GetVelocity();
  ASSERT_LE(chord, 1.001 * step.GetStepLength() + 1e-6);
  ASSERT_LE(flown, 1.001 * step.GetStepLength() + 1e-6);
  if (start.GetCharge() == 0) {
    ASSERT_NEAR(flown, chord, 1e-5 * chord + 1e-6);
  }

  const bool annihilates = end.GetProcessDefinedStep()->GetProcessName() == "annihil";
  double after = step.GetTotalEnergyDeposit() +
                 (annihilates ? 0 : available(*track.GetDefinition(), end.GetKineticEnergy()));
  for (const G4Track* secondary : *step.GetSecondaryInCurrentStep()) {
    after += available(*secondary->GetDefinition(), secondary->GetKineticEnergy());
    ASSERT_EQ(secondary->GetPosition(), end.GetPosition());
    ASSERT_EQ(secondary->GetCreatorProcess(), end.GetProcessDefinedStep());
  }
  ASSERT_NEAR(after, available(*track.GetDefinition(), start.GetKineticEnergy()), 1e-5);
}

TEST_F(OffloadSteps, AreCompleteInADetector) {
  gun.weights = {0.25, 0.25, 3};
  int hits = 0;
  on_hit = [&](const G4Step& step) {
    ++hits;
    if (HasFailure()) return;
    expect_complete(step);
    ASSERT_EQ(step.GetPreStepPoint()->GetWeight(),
              gun.weights.at(static_cast<std::size_t>(offloaded_ancestor() - 1)));
    ASSERT_EQ(step.GetTrack()->GetWeight(), step.GetPreStepPoint()->GetWeight());
    ASSERT_FALSE(is_cell_sum(step));
  };
  run(30);
  EXPECT_GT(hits, 10'000);
  EXPECT_EQ(totals().delivered, hits);
  EXPECT_EQ(totals().offloaded, 90);
  EXPECT_EQ(totals().on_gpu, choose_device(DeviceRequest::automatic).gpu ? 90 : 0);
}

TEST_F(OffloadSteps, HaveTheTouchablesThatGeant4Finds) {
  G4Navigator navigator;
  std::set<std::pair<int, int>> strips;
  const auto expect_at = [&](const G4VTouchable& ours, const G4ThreeVector& point) {
    navigator.SetWorldVolume(
        G4TransportationManager::GetTransportationManager()->GetWorldsIterator()[0]);
    navigator.LocateGlobalPointAndSetup(point, nullptr, false);
    const G4TouchableHandle theirs = navigator.CreateTouchableHistory();
    ASSERT_EQ(ours.GetHistoryDepth(), theirs->GetHistoryDepth());
    for (int depth = 0; depth <= ours.GetHistoryDepth(); ++depth) {
      ASSERT_EQ(ours.GetVolume(depth), theirs->GetVolume(depth));
      ASSERT_EQ(ours.GetCopyNumber(depth), theirs->GetCopyNumber(depth));
      ASSERT_LT((ours.GetTranslation(depth) - theirs->GetTranslation(depth)).mag(), 1e-9);
    }
  };
  on_hit = [&](const G4Step& step) {
    const G4StepPoint& start = *step.GetPreStepPoint();
    const G4StepPoint& end = *step.GetPostStepPoint();
    if (HasFailure() || step.GetStepLength() < 1e-3) return;
    ASSERT_EQ(start.GetPhysicalVolume()->GetCopyNo(), start.GetTouchable()->GetCopyNumber());
    strips.emplace(layer_of(step), start.GetTouchable()->GetCopyNumber());
    expect_at(*start.GetTouchable(), (start.GetPosition() + end.GetPosition()) / 2);
    ASSERT_EQ(end.GetStepStatus() == fGeomBoundary, end.GetTouchable() != start.GetTouchable());
    if (start.GetCharge() == 0 && end.GetStepStatus() == fGeomBoundary)
      expect_at(*end.GetTouchable(), end.GetPosition() + 1e-5 * end.GetMomentumDirection());
  };
  run(100);
  EXPECT_EQ(strips.size(), 4 * layers);
}

TEST_F(OffloadSteps, ComeInOrderWithTheirAncestry) {
  gun.weights = {1, 1, 1};
  std::map<int, int> primary_of;
  const G4Track* open = nullptr;
  G4StepPoint last;
  int number = 0;
  double length = 0;
  on_track = [&](const G4Track& track) {
    ASSERT_EQ(std::exchange(open, &track), nullptr);
    const int parent = track.GetParentID();
    const int primary = parent == 0 ? track.GetTrackID() : primary_of.at(parent);
    ASSERT_TRUE(primary_of.emplace(track.GetTrackID(), primary).second);
    ASSERT_EQ(offloaded_ancestor(), primary);
    last.SetPosition(track.GetPosition());
    last.SetKineticEnergy(track.GetKineticEnergy());
    last.SetGlobalTime(track.GetGlobalTime());
    length = number = 0;
  };
  on_step = [&](const G4Step& step) {
    if (HasFailure()) return;
    expect_complete(step);
    ASSERT_EQ(step.GetTrack(), open);
    ASSERT_EQ(open->GetCurrentStepNumber(), ++number);
    ASSERT_NEAR(open->GetTrackLength(), length += step.GetStepLength(), 1e-9);
    ASSERT_EQ(step.GetPreStepPoint()->GetPosition(), last.GetPosition());
    ASSERT_EQ(step.GetPreStepPoint()->GetKineticEnergy(), last.GetKineticEnergy());
    ASSERT_EQ(step.GetPreStepPoint()->GetGlobalTime(), last.GetGlobalTime());
    last = *step.GetPostStepPoint();
  };
  after_track = [&](const G4Track& track) {
    ASSERT_EQ(std::exchange(open, nullptr), &track);
    ASSERT_EQ(track.GetTrackStatus(), fStopAndKill);
    ASSERT_GT(number, 0);
  };
  after_event = [&](const G4Event& /*event*/) {
    ASSERT_GT(primary_of.size(), 100U);
    ASSERT_EQ(primary_of.rbegin()->first, primary_of.size());
    ASSERT_EQ(offloaded_ancestor(), 0);
    primary_of.clear();
  };
  run(20);
}

/// Checks in each event that all of the gun's energy is deposited or leaves.
class OffloadLedger : public Application {
 protected:
  OffloadLedger() {
    on_step = [this](const G4Step& step) {
      seen_ += step.GetTotalEnergyDeposit();
      const G4StepPoint& end = *step.GetPostStepPoint();
      if (end.GetStepStatus() == fWorldBoundary)
        seen_ += available(*step.GetTrack()->GetDefinition(), end.GetKineticEnergy());
    };
    after_event = [this](const G4Event& /*event*/) {
      ASSERT_NEAR(std::exchange(seen_, 0), gun.energy * static_cast<double>(gun.weights.size()),
                  1e-3);
    };
  }

 private:
  double seen_ = 0;
};

TEST_F(OffloadLedger, Balances) {
  gun.weights.assign(40, 1);
  run(5);
  EXPECT_EQ(totals().handed_back, 0);
}

TEST_F(OffloadLedger, BalancesWithATinyHitBuffer) {
  options.hit_buffer = 50;
  gun.weights.assign(10, 1);
  score_layers();
  expect_geant4s(40);
  EXPECT_GT(totals().offloaded, 400U);
  EXPECT_GT(totals().delivered, 10'000U);
}

// The showers that overflow the buffer are the better contained ones.
TEST_F(OffloadSteps, OfShowersThatOverflowAreNotDrawnAgain) {
  options.hit_buffer = 100;
  gun.particle = "gamma";
  gun.energy = 10 * MeV;
  gun.weights.assign(20, 1);
  sensitive = {"strip", "absorber"};
  score_layers();
  expect_geant4s(300);
  EXPECT_EQ(totals().handed_back, 0);
}

TEST_F(OffloadLedger, BalancesWithAHitBufferOfOne) {
  options.hit_buffer = 1;
  run(3);
  EXPECT_GT(totals().delivered, 3U);
}

TEST_F(OffloadSteps, RepeatWithTheSeed) {
  gun.weights.assign(30, 1);
  score_layers();
  const double first = run(4).mean(layers);
  EXPECT_NE(run(4, Tracking::offloaded, 2).mean(layers), first);
  EXPECT_EQ(run(4).mean(layers), first);
}

TEST_F(OffloadSteps, MakeOneTrajectoryForEachTrackThoughItIsSuspended) {
  int tracks = 0;
  on_track = [&](const G4Track& track) { tracks += track.GetCurrentStepNumber() == 0 ? 1 : 0; };
  int events = 0;
  after_event = [&](const G4Event& event) {
    ++events;
    const G4TrajectoryContainer& all = *event.GetTrajectoryContainer();
    ASSERT_EQ(all.size(), std::exchange(tracks, 0));
    for (const G4VTrajectory* trajectory : *all.GetVector())
      ASSERT_GE(trajectory->GetPointEntries(), 2);
  };
  on_step = [](const G4Step& step) {
    G4Track& track = *step.GetTrack();
    if (track.GetCurrentStepNumber() == 3 && track.GetTrackStatus() == fAlive)
      track.SetTrackStatus(fSuspend);
  };
  run(0);
  command("/tracking/storeTrajectory 1");
  run(5);
  EXPECT_EQ(events, 5);
}

TEST_F(OffloadSteps, StopWhenTheEventIsAborted) {
  gun.weights.assign(30, 1);
  int hits = 0;
  on_hit = [&](const G4Step& /*step*/) {
    if (++hits == 100) G4EventManager::GetEventManager()->AbortCurrentEvent();
  };
  after_event = [&](const G4Event& /*event*/) { EXPECT_LT(std::exchange(hits, 0), 200); };
  run(3);
  EXPECT_GE(totals().delivered, 300U);
}

}  // namespace
}  // namespace tercet::test
