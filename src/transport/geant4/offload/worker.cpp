#include "transport/geant4/offload/worker.hpp"

#include <Randomize.hh>

#include "core/stopwatch.hpp"
#include "transport/geant4/processes.hpp"
#include "transport/geant4/vectors.hpp"

namespace tercet::transport {
namespace {

/// A hadronic shower's many soft tracks are sent off in time to be done while it goes on.
constexpr std::size_t most_in_parcel = 1024;

/// In MeV. The steps of 50 GeV take about 40 MB, and a CPU does best with what fits its cache.
double usual_parcel_energy(Offload& offload) {
  if (offload.gpu_loop() == nullptr) return 1e3;
  return offload.recording.stories ? 5e4 : 1e6;
}

/// In a calorimeter with the default cuts.
constexpr double usual_records_per_mev = 9;

std::unique_ptr<Stacking> stacking_for(Worker& worker) {
  G4UserStackingAction* users = G4EventManager::GetEventManager()->GetUserStackingAction();
  return users != nullptr ? std::make_unique<Stacking>(*users, [&] { worker.flush(); }) : nullptr;
}

uint64_t random_word() {
  const auto half = [] { return static_cast<uint64_t>(G4UniformRand() * 0x1p32); };
  const uint64_t high = half();
  return high << 32U | half();
}

}  // namespace

Worker::Worker(std::shared_ptr<Offload> offload, OffloadTotals& totals)
    : offload_(std::move(offload)),
      totals_(&totals),
      stacking_(stacking_for(*this)),
      replay_(*offload_, stacking_.get(), totals),
      tracer_(offload_->model, offload_->cpu_settings, {}, offload_->recording),
      most_energy_(std::min(highest_energy, offload_->gpu_loop() != nullptr
                                                ? offload_->gpu_loop()->usual_most_energy()
                                                : tracer_.usual_most_energy())),
      most_away_(offload_->recording.stories ? 4 : 8) {}

Worker::~Worker() {
  for (const Parcel& parcel : away_) {
    if (parcel.share.valid()) parcel.share.wait();
  }
}

/// A track that Geant4 has begun stays with it, so that it is begun and ended only once.
std::optional<Primary> Worker::primary_of(const G4Track& track) const {
  const G4DynamicParticle& particle = *track.GetDynamicParticle();
  const G4ParticleDefinition& definition = *track.GetDefinition();
  const double energy = track.GetKineticEnergy();
  if (track.GetCurrentStepNumber() > 0 || track.GetTrackStatus() != fAlive || !(energy > 0) ||
      energy > most_energy_ || particle.GetMass() != definition.GetPDGMass() ||
      particle.GetCharge() != definition.GetPDGCharge()) {
    return std::nullopt;
  }
  const Vec3d direction = from_geant4(track.GetMomentumDirection());
  const Vec3d start = from_geant4(track.GetPosition());
  const Vec3d position = start + push_length(start) * direction;
  const Navigator& navigator = replay_.navigator();
  const Place place = navigator.locate(Place::world(), position);
  if (place.outside() || offload_->recording.roles[navigator.volume_at(place).label].foreign)
    return std::nullopt;

  const Particle lepton = particle.GetCharge() < 0 ? Particle::electron : Particle::positron;
  const uint64_t seed = random_word();
  return Primary{.position = position,
                 .energy = energy,
                 .time = track.GetGlobalTime(),
                 .random = Random(seed, random_word()),
                 .direction = direction.as<float>(),
                 .place = place,
                 .particle = particle.GetCharge() == 0 ? Particle::photon : lepton};
}

/// A thin target makes few steps of its energy, and low cuts make many.
double Worker::parcel_energy() const {
  const double usual = usual_parcel_energy(*offload_);
  const double scale = (usual + seen_.energy) / (usual + seen_.records / usual_records_per_mev);
  return std::min(usual * scale, most_energy_ / 2);
}

void Worker::take(G4Track* track) {
  std::optional<Primary> primary = primary_of(*track);
  if (!primary) {
    replay_.career().leave_to_geant4(track);
    return;
  }
  if (!open_.tracks.empty()) {
    const bool same_weight = track->GetWeight() == open_.tracks.back()->GetWeight();
    primary->event = open_.primaries.back().event + (same_weight ? 0 : 1);
  }
  open_.primaries.push_back(*primary);
  open_.tracks.push_back(track);
  open_.energy += primary->energy;
  if (open_.energy >= parcel_energy() || open_.tracks.size() >= most_in_parcel) send();
  while (away_.size() > most_away_) receive();
}

void Worker::flush() {
  if (!open_.tracks.empty()) send();
  while (!away_.empty()) receive();
  seen_ = {};
}

void Worker::send() {
  Parcel parcel = std::exchange(open_, {});
  totals_->offloaded += parcel.tracks.size();
  SharedLoop* loop = offload_->gpu_loop();
  if (loop == nullptr || parcel.energy < offload_->options.least_gpu_energy) {
    deliver(parcel.primaries, parcel.tracks, follow_alone(tracer_, parcel.primaries));
    return;
  }
  totals_->on_gpu += parcel.tracks.size();
  parcel.share = loop->submit(parcel.primaries);
  away_.push_back(std::move(parcel));
}

void Worker::receive() {
  Parcel parcel = std::move(away_.front());
  away_.pop_front();
  const Stopwatch clock;
  const Share share = parcel.share.get();
  totals_->seconds_waiting += clock.seconds();
  if (offload_->recording.stories && share.harvest->fits) {
    const uint32_t* starts = &share.harvest->starts[share.primaries.first];
    seen_ = {seen_.energy + parcel.energy, seen_.records + starts[share.primaries.count] - *starts};
  }
  deliver(parcel.primaries, parcel.tracks, share);
}

Share Worker::follow_now(std::span<Primary> primaries, bool on_gpu) {
  const uint32_t first = primaries.front().event;
  for (Primary& primary : primaries) primary.event -= first;
  return on_gpu ? offload_->gpu_loop()->submit(primaries).get() : follow_alone(tracer_, primaries);
}

void Worker::deliver(std::span<Primary> primaries, std::span<G4Track*> tracks, const Share& share) {
  if (replay_.career().aborted()) {
    for (const G4Track* track : tracks) delete track;
    return;
  }
  if (!share.harvest->fits && tracks.size() == 1) {
    G4Exception("tercet::OffloadPhysics", "Tercet03", JustWarning,
                "a shower's steps did not fit in memory, so Geant4 draws it again");
    ++totals_->handed_back;
    replay_.career().leave_to_geant4(tracks[0]);
    return;
  }
  if (!share.harvest->fits) {
    const std::size_t half = tracks.size() / 2;
    for (const auto& [first, count] : {std::pair{0UL, half}, {half, tracks.size() - half}}) {
      const auto part = primaries.subspan(first, count);
      deliver(part, tracks.subspan(first, count), follow_now(part, share.on_gpu));
    }
    return;
  }

  for (const CellDeposit& sum : share.cells()) {
    const auto first =
        std::ranges::lower_bound(primaries, sum.event - share.events.first, {}, &Primary::event);
    replay_.play_sum(sum, *tracks[static_cast<std::size_t>(first - primaries.begin())]);
  }
  const Stopwatch clock;
  const std::span<const Record> records = share.harvest->read(share.primaries);
  if (share.on_gpu) totals_->seconds_waiting += clock.seconds();
  const uint32_t* starts = &share.harvest->starts[share.primaries.first];
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    const auto own = records.subspan(starts[i] - starts[0], starts[i + 1] - starts[i]);
    offload_->recording.stories ? replay_.play_shower(tracks[i], own)
                                : replay_.play_hand_backs(tracks[i], own);
  }
}

}  // namespace tercet::transport
