#pragma once

#include <G4EventManager.hh>
#include <G4UserStackingAction.hh>
#include <functional>
#include <optional>

#include "transport/geant4/offload/private_members.hpp"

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
    member_of_geant4::default_class(*stackManager) = fUrgent;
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

  /// Each waiting stack has just moved up by one. That is undone while the flush leaves Geant4 more
  /// to do in this stage.
  void NewStage() override {
    const int waiting = 1 + member_of_geant4::extra_stacks(*stackManager);
    for (int rank = waiting; rank > 0; --rank)
      stackManager->TransferStackedTracks(stack(rank - 1), stack(rank));
    flush_();
    if (stackManager->GetNUrgentTrack() > 0) return;
    for (int rank = 1; rank <= waiting; ++rank)
      stackManager->TransferStackedTracks(stack(rank), stack(rank - 1));
    users_->NewStage();
  }

  void PrepareNewEvent() override { users_->PrepareNewEvent(); }

 private:
  static G4ClassificationOfNewTrack stack(int rank) {
    if (rank < 2) return rank == 0 ? fUrgent : fWaiting;
    return static_cast<G4ClassificationOfNewTrack>(fWaiting_1 + rank - 2);
  }

  G4UserStackingAction* users_;
  std::function<void()> flush_;
  std::optional<G4ClassificationOfNewTrack> decided_;
};

}  // namespace tercet::transport
