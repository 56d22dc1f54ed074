#pragma once

#include <array>

#include "transport/geant4/offload/career.hpp"
#include "transport/geant4/offload/sites.hpp"
#include "transport/geant4/offload/stacking.hpp"

class G4HadronicProcess;

namespace tercet::transport {

/// Plays finished showers to the application, track by track, in the order in which Geant4 would
/// have tracked them. If user code stops or changes a track, the rest of its story is dropped, with
/// those of the secondaries that it would have had, and Geant4 goes on from there.
class Replay {
 public:
  /// `stacking` may be null.
  Replay(const Offload& offload, Stacking* stacking, OffloadTotals& totals);

  /// Each takes over an offloaded track, with the records that start at its birth.
  void play_shower(G4Track* track, std::span<const Record> records);
  void play_hand_backs(G4Track* ancestor, std::span<const Record> records);

  /// A cell's sum, of showers like that of `ancestor`.
  void play_sum(const CellDeposit& sum, const G4Track& ancestor);

  [[nodiscard]] const Career& career() const { return career_; }
  [[nodiscard]] const Navigator& navigator() const { return sites_.navigator(); }

  /// See offloaded_ancestor.
  static int ancestor();

 private:
  static constexpr std::size_t causes = static_cast<std::size_t>(Cause::launch);

  struct Species {
    const G4ParticleDefinition* definition;
    std::array<const G4VProcess*, causes> processes;
    G4HadronicProcess* nuclear;

    [[nodiscard]] const G4VProcess* process(Cause cause) const {
      return processes[static_cast<std::size_t>(cause)];
    }
  };

  struct Pending {
    G4Track* track;
    const Record* birth;
  };

  static Species species_of(Particle particle);
  [[nodiscard]] const Species& species(Particle particle) const {
    return species_[static_cast<std::size_t>(particle)];
  }

  [[nodiscard]] std::span<const Record> story_of(const Record& birth) const {
    return stories_.subspan(birth.story.first, birth.story.count);
  }

  [[nodiscard]] G4Track* new_track(const Record& record, const G4Track& parent) const;
  void select(const Place& place, const G4TouchableHistory& touchable);
  void go_on(G4Track& track);
  void start(G4Track& track, const Place& place);
  void play_story(G4Track& track, std::span<const Record> story, const Species& parent);
  bool play_step(G4Track& track, const Record& record);
  void move_end(const Record& record);
  G4StepStatus enter(const Record& record);
  void interact_with_nucleus(G4Track& track, Particle particle);
  void queue_secondaries();

  const Offload* offload_;
  Stacking* stacking_;
  OffloadTotals* totals_;
  Career career_;
  Sites sites_;
  std::array<Species, particle_count> species_;

  std::span<const Record> stories_;  ///< of the current shower
  std::vector<Pending> pending_;
  std::vector<Pending> born_;  ///< of the current track

  Place selected_ = nowhere;  ///< whose copies Geant4's volumes are known to stand for

  /// Of the current track's last point.
  struct {
    Place place;
    bool watched, copied;
  } here_{};
};

}  // namespace tercet::transport
