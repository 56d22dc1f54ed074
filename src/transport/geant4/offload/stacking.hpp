#pragma once

#include <G4EventManager.hh>
#include <G4UserStackingAction.hh>
#include <functional>
#include <optional>

namespace tercet::transport {

/// Stands between Geant4's stack and the user's stacking action for as long as it lives. A stage
/// then ends only when its offloaded tracks have, and no track is classified twice.
class Stacking final : public G4UserStackingAction {
 public:
  /// `flush` delivers all that is offloaded.
  Stacking(G4UserStackingAction& users, std::function<void()> flush)
      : users_(&users), flush_(std::move(flush)) {
    G4EventManager::GetEventManager()->GetStackManager()->SetUserStackingAction(this);
  }
  Stacking(const Stacking&) = delete;
  Stacking& operator=(const Stacking&) = delete;
  ~Stacking() override { stackManager->SetUserStackingAction(users_); }

  /// Asks the user about a replayed secondary. Unless it is urgent, the stack takes it.
  bool is_urgent(G4Track* track) {
    const G4ClassificationOfNewTrack verdict = users_->ClassifyNewTrack(track);
    if (verdict == fUrgent) return true;
    decided_ = verdict;
    stackManager->PushOneTrack(track);
    decided_.reset();
    return false;
  }

  G4ClassificationOfNewTrack ClassifyNewTrack(const G4Track* track) override {
    return decided_ ? *decided_ : users_->ClassifyNewTrack(track);
  }

  /// The waiting tracks have just been made urgent. They wait again if the flush leaves Geant4 more
  /// to do in this stage.
  void NewStage() override {
    stackManager->TransferStackedTracks(fUrgent, fWaiting);
    flush_();
    if (stackManager->GetNUrgentTrack() > 0) return;
    stackManager->TransferStackedTracks(fWaiting, fUrgent);
    users_->NewStage();
  }

  void PrepareNewEvent() override { users_->PrepareNewEvent(); }

 private:
  G4UserStackingAction* users_;
  std::function<void()> flush_;
  std::optional<G4ClassificationOfNewTrack> decided_;
};

}  // namespace tercet::transport
