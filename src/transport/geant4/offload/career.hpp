#pragma once

#include <G4EventManager.hh>
#include <G4Step.hh>

namespace tercet::transport {

/// What Geant4's event and tracking managers do for a track, which they leave to any other tracking
/// manager. It uses their own step and secondaries, where user actions look for those.
class Career {
 public:
  Career();

  [[nodiscard]] G4Step& step() const { return *step_; }
  [[nodiscard]] G4TrackVector& secondaries() const { return *step_->GetfSecondary(); }
  [[nodiscard]] bool has_trajectory() const { return tracking_->GimmeTrajectory() != nullptr; }
  [[nodiscard]] bool aborted() const;
  [[nodiscard]] int next_track_id() const;
  /// As G4StackManager::SetDefaultClassification has it.
  [[nodiscard]] bool is_urgent_by_default(const G4Track& track) const;

  /// For a track whose step is set up.
  void begin(G4Track& track) const;
  /// Shows the step to the sensitive detector, the stepping actions and the trajectory.
  void deliver_step() const;
  /// Geant4 steps the track to its end, from the end of the last step if there was one.
  void go_on(G4Track& track) const;
  /// The secondaries are deleted if the track's status asks for that.
  void end(G4Track& track) const;
  /// Deletes the track or stacks it again, and stacks the secondaries that are left.
  void dispose(G4Track* track) const;

  /// Geant4 prints the track and the step with a fatal error, and crashes if they are not sound.
  void clear_for_error() const;

  /// All of the above, for a track that is not offloaded.
  void leave_to_geant4(G4Track* track) const;

 private:
  G4EventManager* events_;
  G4TrackingManager* tracking_;
  G4SteppingManager* stepping_;
  G4Step* step_;
  bool regional_actions_;
  mutable bool resumed_ = false;  ///< whether the current track had been suspended
};

inline bool is_alive(const G4Track& track) {
  return track.GetTrackStatus() == fAlive || track.GetTrackStatus() == fStopButAlive;
}

}  // namespace tercet::transport
