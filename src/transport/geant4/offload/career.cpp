#include "transport/geant4/offload/career.hpp"

#include <G4ProcessManager.hh>
#include <G4RegionStore.hh>
#include <G4RichTrajectory.hh>
#include <G4SmoothTrajectory.hh>
#include <G4Trajectory.hh>
#include <G4VSensitiveDetector.hh>
#include <algorithm>
#include <utility>

#include "transport/geant4/offload/private_members.hpp"

namespace tercet::transport {
namespace {

namespace member = member_of_geant4;

/// For the values of /tracking/storeTrajectory.
G4VTrajectory* new_trajectory(int kind, const G4Track& track) {
  if (kind == 2) return new G4SmoothTrajectory(&track);
  if (kind == 3 || kind == 4) return new G4RichTrajectory(&track);
  return new G4Trajectory(&track);
}

void store(G4TrajectoryContainer& all, G4VTrajectory* trajectory, bool resumed) {
  for (std::size_t i = resumed ? all.size() : 0; i-- > 0;) {
    if (all[i]->GetTrackID() != trajectory->GetTrackID()) continue;
    all[i]->MergeTrajectory(trajectory);
    delete trajectory;
    return;
  }
  all.insert(trajectory);
}

}  // namespace

Career::Career()
    : events_(G4EventManager::GetEventManager()),
      tracking_(events_->GetTrackingManager()),
      stepping_(tracking_->GetSteppingManager()),
      step_(stepping_->GetStep()),
      regional_actions_(std::ranges::any_of(*G4RegionStore::GetInstance(),
                                            &G4Region::GetRegionalSteppingAction)) {}

bool Career::aborted() const { return member::abort_requested(*events_); }

int Career::next_track_id() const { return ++member::last_track_id(*events_); }

bool Career::is_urgent_by_default(const G4Track& track) const {
  const auto allows = [](const auto& rules, auto key) {
    const auto rule = rules.find(key);
    return rule == rules.end() || rule->second.first == fUrgent;
  };
  G4StackManager& stack = *events_->GetStackManager();
  return allows(member::rules_by_particle(stack), track.GetParticleDefinition()) &&
         allows(member::rules_by_status(stack), track.GetTrackStatus());
}

void Career::clear_for_error() const {
  member::stepped(*stepping_) = nullptr;
  for (G4StepPoint* point : {step_->GetPreStepPoint(), step_->GetPostStepPoint()}) {
    if (!point->GetTouchableHandle()) point->SetTouchableHandle(new G4TouchableHistory);
  }
}

void Career::begin(G4Track& track) const {
  resumed_ = track.GetCurrentStepNumber() > 0;
  member::tracked(*tracking_) = member::stepped(*stepping_) = &track;
  G4VTrajectory*& trajectory = member::trajectory(*tracking_) = nullptr;
  if (G4UserTrackingAction* action = tracking_->GetUserTrackingAction())
    action->PreUserTrackingAction(&track);
  if (tracking_->GetStoreTrajectory() == 0) {
    delete std::exchange(trajectory, nullptr);
  } else if (trajectory == nullptr) {
    trajectory = new_trajectory(tracking_->GetStoreTrajectory(), track);
  }
  track.SetStep(step_);
}

void Career::deliver_step() const {
  const G4StepPoint& start = *step_->GetPreStepPoint();
  member::stepped_volume(*stepping_) = start.GetPhysicalVolume();
  const G4StepStatus ending = member::step_status(*stepping_) =
      step_->GetPostStepPoint()->GetStepStatus();
  const auto born = static_cast<int>(step_->GetNumberOfSecondariesInCurrentStep());
  member::born_at_rest(*stepping_) = ending == fAtRestDoItProc ? born : 0;
  member::born_along(*stepping_) = 0;
  member::born_at_end(*stepping_) = ending == fAtRestDoItProc ? 0 : born;
  if (G4VSensitiveDetector* detector = start.GetSensitiveDetector()) detector->Hit(step_);
  if (G4UserSteppingAction* action = stepping_->GetUserAction()) action->UserSteppingAction(step_);
  if (regional_actions_) {
    const G4Region& region = *start.GetPhysicalVolume()->GetLogicalVolume()->GetRegion();
    if (G4UserSteppingAction* action = region.GetRegionalSteppingAction())
      action->UserSteppingAction(step_);
  }
  if (has_trajectory()) tracking_->GimmeTrajectory()->AppendStep(step_);
}

void Career::go_on(G4Track& track) const {
  G4StepPoint& end = *step_->GetPostStepPoint();
  const G4StepStatus status = end.GetStepStatus();
  const G4VProcess* limiter = end.GetProcessDefinedStep();
  track.SetTouchableHandle(track.GetNextTouchableHandle());
  stepping_->SetInitialStep(&track);
  end.SetStepStatus(status);
  end.SetProcessDefinedStep(limiter);

  G4ProcessManager& processes = *track.GetDefinition()->GetProcessManager();
  stepping_->GetProcessNumber();
  processes.StartTracking(&track);
  while (is_alive(track) && !aborted()) {
    track.IncrementCurrentStepNumber();
    stepping_->Stepping();
    if (has_trajectory()) tracking_->GimmeTrajectory()->AppendStep(step_);
  }
  processes.EndTracking();
}

void Career::end(G4Track& track) const {
  if (aborted()) track.SetTrackStatus(fKillTrackAndSecondaries);
  if (G4UserTrackingAction* action = tracking_->GetUserTrackingAction())
    action->PostUserTrackingAction(&track);
  if (G4VTrajectory* trajectory = std::exchange(member::trajectory(*tracking_), nullptr)) {
    G4TrajectoryContainer*& all = member::trajectories(*events_);
    if (all == nullptr)
      events_->GetNonconstCurrentEvent()->SetTrajectoryContainer(all = new G4TrajectoryContainer);
    store(*all, trajectory, resumed_);
  }
  if (track.GetTrackStatus() != fKillTrackAndSecondaries) return;
  for (const G4Track* secondary : secondaries()) delete secondary;
  secondaries().clear();
}

void Career::dispose(G4Track* track) const {
  const G4TrackStatus status = track->GetTrackStatus();
  if (status == fStopAndKill || status == fKillTrackAndSecondaries) {
    delete track;
  } else {
    events_->GetStackManager()->PushOneTrack(track);
  }
  if (!secondaries().empty()) events_->StackTracks(&secondaries());
}

void Career::leave_to_geant4(G4Track* track) const {
  stepping_->SetInitialStep(track);
  begin(*track);
  if (is_alive(*track)) go_on(*track);
  end(*track);
  dispose(track);
}

}  // namespace tercet::transport
