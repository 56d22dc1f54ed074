// The physics constructor, and the tracking manager that it puts on each thread.
#include <fmt/format.h>

#include <G4Geantino.hh>
#include <G4VStateDependent.hh>
#include <G4VTrackingManager.hh>
#include <cstdlib>
#include <sstream>

#include "core/errors.hpp"
#include "core/io/text.hpp"
#include "core/stopwatch.hpp"
#include "transport/geant4/offload/worker.hpp"
#include "transport/geant4/processes.hpp"

namespace tercet {

using namespace transport;

struct OffloadPhysics::State {
  OffloadOptions options;
  std::mutex mutex;
  std::weak_ptr<Offload> current;  ///< it lasts as long as some thread is in its run
  OffloadTotals totals;
  OffloadTotals before_run;
};

namespace {

void report_fatal(const std::exception& error) {
  const bool input = dynamic_cast<const InputError*>(&error) != nullptr;
  if (G4EventManager::GetEventManager() != nullptr) Career().clear_for_error();
  G4Exception("tercet::OffloadPhysics", input ? "Tercet01" : "Tercet02",
              input ? FatalErrorInArgument : FatalException, error.what());
}

void report_run(const OffloadTotals& now, const OffloadTotals& before) {
  G4cout << fmt::format(
                "Tercet: took {} tracks, {} of them to the GPU; gave {} steps or sums, {} tracks "
                "and {} nuclear interactions back; threads waited {:.2f} s in all",
                now.offloaded - before.offloaded, now.on_gpu - before.on_gpu,
                now.delivered - before.delivered, now.handed_back - before.handed_back,
                now.nuclear - before.nuclear, now.seconds_waiting - before.seconds_waiting)
         << G4endl;
}

OffloadOptions with_environment(OffloadOptions options) {
  using Device = OffloadOptions::Device;
  const std::map<std::string, Device> devices{
      {"auto", Device::automatic}, {"on", Device::automatic}, {"1", Device::automatic},
      {"cpu", Device::cpu},        {"gpu", Device::gpu},      {"off", Device::off},
      {"0", Device::off}};
  if (const char* text = std::getenv("TERCET_OFFLOAD"); text != nullptr && *text != 0) {
    const auto found = devices.find(G4StrUtil::to_lower_copy(text));
    if (found == devices.end()) {
      throw InputError(fmt::format("TERCET_OFFLOAD: found '{}', expected auto, cpu, gpu or off",
                                   printable(text)));
    }
    options.device = found->second;
  }
  if (const char* text = std::getenv("TERCET_ACCEPT")) {
    std::istringstream names(text);
    for (std::string name; std::getline(names, name, ',');)
      options.accept.push_back(G4StrUtil::strip_copy(name));
  }
  return options;
}

/// It is the particles' tracking manager only during a run. Between runs Geant4 therefore builds
/// their tables as usual, and each run sees the detector, the cuts and the field as they then are.
class TrackingManager final : public G4VTrackingManager, public G4VStateDependent {
 public:
  explicit TrackingManager(std::shared_ptr<OffloadPhysics::State> state)
      : state_(std::move(state)) {}

  G4bool Notify(G4ApplicationState next) override {
    if (next == G4State_GeomClosed && !in_run_) begin_run();
    if (next == G4State_Idle && in_run_) end_run();
    return true;
  }

  void HandOverOneTrack(G4Track* track) override {
    try {
      if (!std::exchange(joined_, true)) join();
      if (worker_ && !std::exchange(fields_checked_, true)) offload_->check_fields();
    } catch (const std::exception& error) {
      report_fatal(error);
    }
    // Nothing may be left to offload, or the application's exception handler has chosen to go on.
    worker_ ? worker_->take(track) : Career().leave_to_geant4(track);
  }

  void FlushEvent() override {
    if (worker_) worker_->flush();
    fields_checked_ = false;
  }

 private:
  static constexpr std::array particles{Particle::photon, Particle::electron, Particle::positron};

  void begin_run() {
    in_run_ = true;
    for (const Particle particle : particles) {
      G4ParticleDefinition& definition = *definition_of(particle);
      if (definition.GetTrackingManager() == nullptr) {
        definition.SetTrackingManager(this);
      } else {
        report_fatal(
            InputError(definition.GetParticleName() +
                       " has another tracking manager, or OffloadPhysics is registered twice"));
      }
    }
  }

  /// At the first track, since the user's run action may still have changed things.
  void join() {
    std::unique_lock lock(state_->mutex);
    std::shared_ptr<Offload> offload = state_->current.lock();
    if (!offload) {
      const Stopwatch clock;
      state_->current = offload = std::make_shared<Offload>(state_->options);
      state_->before_run = state_->totals;
      offload->notes.front() += fmt::format("; ready in {:.2f} s", clock.seconds());
      for (const std::string& note : offload->notes) G4cout << "Tercet: " << note << G4endl;
      for (const std::string& warning : offload->warnings)
        G4Exception("tercet::OffloadPhysics", "Tercet04", JustWarning, warning.c_str());
      state_->totals.field_error =
          std::max(state_->totals.field_error, offload->field_error * CLHEP::tesla);
    }
    lock.unlock();
    offload_ = offload;
    if (!offload->recording.roles.empty()) worker_.emplace(offload, totals_);
  }

  void end_run() {
    for (const Particle particle : particles) {
      if (definition_of(particle)->GetTrackingManager() == this)
        definition_of(particle)->SetTrackingManager(nullptr);
    }
    in_run_ = joined_ = false;
    worker_.reset();
    const std::scoped_lock lock(state_->mutex);
    const bool last = offload_.use_count() == 1;
    offload_.reset();
    for (const auto count :
         {&OffloadTotals::offloaded, &OffloadTotals::on_gpu, &OffloadTotals::delivered,
          &OffloadTotals::handed_back, &OffloadTotals::nuclear}) {
      state_->totals.*count += std::exchange(totals_.*count, 0);
    }
    state_->totals.seconds_waiting += std::exchange(totals_.seconds_waiting, 0);
    if (last) report_run(state_->totals, state_->before_run);
  }

  std::shared_ptr<OffloadPhysics::State> state_;
  bool in_run_ = false;
  bool joined_ = false;
  bool fields_checked_ = false;
  OffloadTotals totals_;
  std::shared_ptr<Offload> offload_;
  std::optional<Worker> worker_;
};

}  // namespace

OffloadPhysics::OffloadPhysics(OffloadOptions options)
    : G4VPhysicsConstructor("TercetOffload"), state_(std::make_shared<State>()) {
  try {
    state_->options = with_environment(std::move(options));
  } catch (const InputError& error) {
    state_->options.device = OffloadOptions::Device::off;
    report_fatal(error);
  }
  if (state_->options.device == OffloadOptions::Device::off)
    G4cout << "Tercet: the offload is off" << G4endl;
}

void OffloadPhysics::ConstructParticle() {
  for (const Particle particle : {Particle::photon, Particle::electron, Particle::positron})
    definition_of(particle);
  G4Geantino::Definition();
}

void OffloadPhysics::ConstructProcess() {
  // This thread's state manager owns it.
  if (state_->options.device != OffloadOptions::Device::off) new TrackingManager(state_);
}

OffloadTotals OffloadPhysics::totals() const {
  const std::scoped_lock lock(state_->mutex);
  return state_->totals;
}

int offloaded_ancestor() { return Replay::ancestor(); }

bool is_cell_sum(const G4Step& step) {
  return step.GetTrack()->GetTrackID() == 0 && Replay::ancestor() != 0;
}

}  // namespace tercet
