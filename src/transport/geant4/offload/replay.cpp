#include "transport/geant4/offload/replay.hpp"

#include <G4EmSecondaryParticleType.hh>
#include <G4Geantino.hh>
#include <G4VSensitiveDetector.hh>
#include <algorithm>
#include <bit>
#include <utility>

#include "transport/geant4/offload/private_members.hpp"
#include "transport/geant4/processes.hpp"
#include "transport/geant4/vectors.hpp"

namespace tercet::transport {
namespace {

thread_local int current_ancestor = 0;

/// By Cause.
constexpr std::array creator_models{_EM,
                                    _EM,
                                    _DeltaElectron,
                                    _Bremsstrahlung,
                                    _Annihilation,
                                    _PhotoElectron,
                                    _ComptonElectron,
                                    _PairProduction};

/// Sets that for as long as it lives.
struct Lineage {
  explicit Lineage(const G4Track& ancestor) { current_ancestor = ancestor.GetTrackID(); }
  Lineage(const Lineage&) = delete;
  Lineage& operator=(const Lineage&) = delete;
  ~Lineage() { current_ancestor = 0; }
};

/// One step of Newton's rule takes its length from FP32's accuracy to FP64's.
G4ThreeVector direction_of(const Record& record) {
  const Vec3d direction = record.direction.as<double>();
  return to_geant4((1.5 - 0.5 * dot(direction, direction)) * direction);
}

/// What the rest of a story depends on, and user code can change.
struct Kinematics {
  explicit Kinematics(const G4Track& track)
      : values{track.GetKineticEnergy(),         track.GetGlobalTime(),
               track.GetPosition().x(),          track.GetPosition().y(),
               track.GetPosition().z(),          track.GetMomentumDirection().x(),
               track.GetMomentumDirection().y(), track.GetMomentumDirection().z()} {}
  explicit Kinematics(const Record& record) {
    const G4ThreeVector d = direction_of(record);
    const Vec3d p = record.position;
    values = {record.energy, record.time, p.x, p.y, p.z, d.x(), d.y(), d.z()};
  }

  /// Bit for bit, and with one branch.
  bool operator==(const Kinematics& other) const {
    uint64_t changed = 0;
    for (std::size_t i = 0; i < values.size(); ++i)
      changed |= std::bit_cast<uint64_t>(values[i]) ^ std::bit_cast<uint64_t>(other.values[i]);
    return changed == 0;
  }

  std::array<double, 8> values{};
};

/// Stories lie in the order in which their tracks ended, so each is a miss in the cache.
void prefetch(std::span<const Record> records) {
  const std::span bytes = std::as_bytes(records.first(std::min<std::size_t>(records.size(), 6)));
  for (std::size_t at = 0; at < bytes.size() + 32; at += 64) __builtin_prefetch(bytes.data() + at);
}

G4TrackStatus status_after(const Record& record) {
  if (record.entry == Entry::last_step) return fStopAndKill;
  return record.energy > 0 ? fAlive : fStopButAlive;
}

}  // namespace

int Replay::ancestor() { return current_ancestor; }

Replay::Species Replay::species_of(Particle particle) {
  Species species{.definition = definition_of(particle), .nuclear = nuclear_process(particle)};
  // In the order of Cause, between the first and the last.
  constexpr std::array names{"msc", "eIoni", "eBrem", "annihil", "phot", "compt", "conv", "Rayl"};
  for (std::size_t i = 0; i < names.size(); ++i)
    species.processes.at(i + 1) = process_if_any<G4VProcess>(particle, names.at(i));
  for (const G4VProcess* process : processes_of(particle)) {
    if (process->GetProcessType() == fTransportation) species.processes.front() = process;
  }
  species.processes.back() = species.nuclear;
  return species;
}

Replay::Replay(const Offload& offload, Stacking* stacking, OffloadTotals& totals)
    : offload_(&offload),
      stacking_(stacking),
      totals_(&totals),
      sites_(offload),
      species_{species_of(Particle::positron), species_of(Particle::electron),
               species_of(Particle::photon)} {}

G4Track* Replay::new_track(const Record& record, const G4Track& parent) const {
  auto* track = new G4Track(new G4DynamicParticle(species(record.particle).definition,
                                                  direction_of(record), record.energy),
                            record.time, to_geant4(record.position));
  track->SetParentID(parent.GetTrackID());
  track->SetWeight(parent.GetWeight());
  return track;
}

void Replay::select(const Place& place, const G4TouchableHistory& touchable) {
  if (!std::exchange(selected_, place).is(place)) select_copies(touchable);
}

void Replay::go_on(G4Track& track) {
  ++totals_->handed_back;
  career_.go_on(track);
}

void Replay::start(G4Track& track, const Place& place) {
  const Site& site = sites_.at(place);
  here_ = {place, site.watched, site.copied};
  selected_ = nowhere;
  if (site.copied) select(place, *site.touchable());
  track.SetTouchableHandle(site.touchable);
  track.SetNextTouchableHandle(site.touchable);
  track.SetOriginTouchableHandle(site.touchable);
  track.SetVertexPosition(track.GetPosition());
  track.SetVertexMomentumDirection(track.GetMomentumDirection());
  track.SetVertexKineticEnergy(track.GetKineticEnergy());
  track.SetLogicalVolumeAtVertex(track.GetVolume()->GetLogicalVolume());
  G4Step& step = career_.step();
  step.InitializeStep(&track);
  site.put_in(*step.GetPreStepPoint());
  site.put_in(*step.GetPostStepPoint());
}

void Replay::play_shower(G4Track* track, std::span<const Record> records) {
  const Lineage lineage(*track);
  stories_ = records.subspan(1);
  for (pending_ = {{track, records.data()}}; !pending_.empty();) {
    const auto [next, birth] = pending_.back();
    pending_.pop_back();
    if (!pending_.empty()) prefetch(story_of(*pending_.back().birth));
    if (career_.aborted()) {
      delete next;
      continue;
    }
    start(*next, birth->place);
    const Kinematics born = birth == records.data() ? Kinematics(*next) : Kinematics(*birth);
    career_.begin(*next);
    // A tracking action can ask for a trajectory whose steps were not kept.
    const bool holds = next->GetTrackStatus() == fAlive && Kinematics(*next) == born &&
                       (offload_->every_step || !career_.has_trajectory());
    born_.clear();
    if (holds) play_story(*next, story_of(*birth), species(birth->particle));
    if (is_alive(*next) && !career_.aborted()) go_on(*next);
    career_.end(*next);
    queue_secondaries();
    career_.dispose(next);
  }
}

void Replay::play_story(G4Track& track, std::span<const Record> story, const Species& parent) {
  G4Step& step = career_.step();
  bool between_steps = true;
  for (const Record& record : story) {
    if (story.data() + story.size() - &record > 6) prefetch({&record + 6, 1});
    if (std::exchange(between_steps, false)) step.CopyPostToPreStepPoint();
    if (record.entry != Entry::birth) {
      if (!play_step(track, record)) return;
      between_steps = true;
      continue;
    }
    prefetch(story_of(record));
    G4Track* secondary = new_track(record, track);
    secondary->SetWeight(step.GetPostStepPoint()->GetWeight());
    secondary->SetCreatorProcess(parent.process(record.cause));
    secondary->SetCreatorModelID(creator_models.at(static_cast<std::size_t>(record.cause)));
    secondary->SetTouchableHandle(here_.place.is(record.place)
                                      ? step.GetPreStepPoint()->GetTouchableHandle()
                                      : sites_.at(record.place).touchable);
    secondary->SetOriginTouchableHandle(secondary->GetTouchableHandle());
    career_.secondaries().push_back(secondary);
    born_.push_back({secondary, &record});
  }
}

void Replay::move_end(const Record& record) {
  G4Step& step = career_.step();
  const G4StepPoint& start = *step.GetPreStepPoint();
  G4StepPoint& end = *step.GetPostStepPoint();
  const double elapsed = record.time - start.GetGlobalTime();
  end.SetPosition(to_geant4(record.position));
  end.SetMomentumDirection(direction_of(record));
  end.SetKineticEnergy(record.energy);
  end.SetGlobalTime(record.time);
  end.AddLocalTime(elapsed);
  // FP32 will do, as it did for the times.
  const auto mass = static_cast<float>(end.GetMass());
  const auto energy = static_cast<float>(record.energy) + 1e-18F;
  end.AddProperTime(elapsed * (mass / (static_cast<float>(start.GetKineticEnergy()) + mass)));
  end.SetVelocity(speed_of_light * (std::sqrt(energy * (energy + 2 * mass)) / (energy + mass)));
  end.SetStepStatus(enter(record));
  end.SetProcessDefinedStep(species(record.particle).process(record.cause));
  step.SetStepLength(record.step.length);
  step.SetTotalEnergyDeposit(record.step.deposit);
  step.SetNonIonizingEnergyDeposit(0);
  step.SetControlFlag(NormalCondition);
  step.UpdateTrack();
}

/// Moves the step's end to the record's place, and says how the step ended.
G4StepStatus Replay::enter(const Record& record) {
  G4StepPoint& end = *career_.step().GetPostStepPoint();
  if (!here_.place.is(record.place)) {
    const Site& site = sites_.at(record.place);
    here_ = {record.place, site.watched, site.copied};
    if (site.boxed) {
      const Site found = sites_.locate(end.GetPosition(), end.GetMomentumDirection());
      const bool same = found.touchable->GetVolume() == end.GetPhysicalVolume();
      found.put_in(end);
      selected_ = nowhere;
      if (same) return fAlongStepDoItProc;
    } else {
      site.put_in(end);
    }
  }
  if (record.place.outside()) return fWorldBoundary;
  if (record.cause == Cause::boundary) return fGeomBoundary;
  if (record.cause == Cause::annihilation && record.step.length == 0) return fAtRestDoItProc;
  const bool collides = career_.step().GetNumberOfSecondariesInCurrentStep() > 0;
  return collides || record.cause > Cause::ionisation ? fPostStepDoItProc : fAlongStepDoItProc;
}

/// Says whether the story still holds.
bool Replay::play_step(G4Track& track, const Record& record) {
  G4Step& step = career_.step();
  G4StepPoint& start = *step.GetPreStepPoint();
  const auto [place, watched, copied] = here_;
  track.SetTouchableHandle(start.GetTouchableHandle());
  move_end(record);
  // Steps outside the watched volumes may be missing from the story.
  track.AddTrackLength(watched ? record.step.length : record.path - track.GetTrackLength());
  member_of_geant4::step_number(track) = static_cast<int>(record.number);
  if (!watched && record.cause != Cause::boundary) {
    start = *step.GetPostStepPoint();
    track.SetTouchableHandle(start.GetTouchableHandle());
    if (here_.copied) select(here_.place, *start.GetTouchable());
  }

  const G4TrackStatus status = status_after(record);
  track.SetTrackStatus(status);
  if (record.cause == Cause::nuclear) interact_with_nucleus(track, record.particle);
  if (!watched) return record.entry == Entry::step;

  const G4StepStatus ending = step.GetPostStepPoint()->GetStepStatus();
  const bool first = start.GetStepStatus() == fGeomBoundary || record.number == 1;
  member_of_geant4::first_in_volume(step) = first;
  member_of_geant4::last_in_volume(step) = ending == fGeomBoundary || ending == fWorldBoundary;
  if (copied) select(place, *start.GetTouchable());
  const Kinematics before(track);
  career_.deliver_step();
  ++totals_->delivered;
  return record.entry == Entry::step && track.GetTrackStatus() == status &&
         Kinematics(track) == before;
}

void Replay::interact_with_nucleus(G4Track& track, Particle particle) {
  G4HadronicProcess& process = *species(particle).nuclear;
  G4Step& step = career_.step();
  // The process picks its target from the cross sections that it last worked out.
  G4ForceCondition condition = NotForced;
  process.StartTracking(&track);
  process.PostStepGetPhysicalInteractionLength(track, 0, &condition);
  G4CrossSectionDataStore& store = *process.GetCrossSectionDataStore();
  if (store.ComputeCrossSection(track.GetDynamicParticle(), track.GetMaterial()) <= 0) return;

  ++totals_->nuclear;
  G4VParticleChange& change = *process.PostStepDoIt(track, step);
  change.UpdateStepForPostStep(&step);
  step.UpdateTrack();
  for (int i = 0; i < change.GetNumberOfSecondaries(); ++i) {
    G4Track* secondary = change.GetSecondary(i);
    secondary->SetParentID(track.GetTrackID());
    secondary->SetCreatorProcess(&process);
    career_.secondaries().push_back(secondary);
  }
  track.SetTrackStatus(change.GetTrackStatus());
  change.Clear();
}

/// Takes those whose stories still hold out of the step's secondaries, to be played next.
void Replay::queue_secondaries() {
  auto known = born_.begin();
  std::erase_if(career_.secondaries(), [&](G4Track* secondary) {
    if (known == born_.end() || known->track != secondary)
      known = std::ranges::find(born_, secondary, &Pending::track);
    if (known == born_.end()) return false;
    const Record& birth = *known++->birth;
    if (secondary->GetTrackStatus() != fAlive || Kinematics(*secondary) != Kinematics(birth) ||
        secondary->GetDefinition() != species(birth.particle).definition ||
        !career_.is_urgent_by_default(*secondary)) {
      return false;
    }
    secondary->SetTrackID(career_.next_track_id());
    if (stacking_ != nullptr && !stacking_->is_urgent(secondary)) return true;
    pending_.push_back({secondary, &birth});
    return true;
  });
}

void Replay::play_hand_backs(G4Track* ancestor, std::span<const Record> records) {
  const Lineage lineage(*ancestor);
  std::vector<Record> sorted(records.begin() + 1, records.end());
  // They were listed as they came, which is not repeatable.
  std::ranges::sort(sorted, {}, [](const Record& r) { return Kinematics(r).values; });
  for (const Record& record : sorted) {
    if (career_.aborted()) break;
    G4Track* track = new_track(record, *ancestor);
    track->SetTrackID(career_.next_track_id());
    start(*track, record.place);
    career_.begin(*track);
    if (record.cause == Cause::nuclear) interact_with_nucleus(*track, record.particle);
    G4Step& step = career_.step();
    if (record.cause == Cause::boundary) step.GetPostStepPoint()->SetStepStatus(fGeomBoundary);
    if (step.GetTotalEnergyDeposit() > 0) career_.deliver_step();
    if (is_alive(*track)) go_on(*track);
    career_.end(*track);
    career_.dispose(track);
  }
  delete ancestor;
}

void Replay::play_sum(const CellDeposit& sum, const G4Track& ancestor) {
  const Lineage lineage(ancestor);
  const TimeAxis& times = offload_->recording.times;
  G4Track track(new G4DynamicParticle(G4Geantino::Definition(), {0, 0, 1}, 0),
                times.bins > 1 ? (sum.time_bin + 0.5) * times.width : 0,
                sites_.at(sum.place).touchable->GetTranslation());
  track.SetParentID(ancestor.GetTrackID());
  track.SetWeight(ancestor.GetWeight());
  track.SetTrackStatus(fStopAndKill);
  start(track, sum.place);
  G4Step& step = career_.step();
  track.SetStep(&step);
  step.SetTotalEnergyDeposit(sum.energy);
  step.GetPreStepPoint()->GetSensitiveDetector()->Hit(&step);
  ++totals_->delivered;
}

}  // namespace tercet::transport
