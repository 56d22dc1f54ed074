#include "plasma/simulation.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/device/threads.hpp"
#include "core/trace/scope.hpp"
#include "plasma/demands.hpp"
#include "plasma/diagnostics/sampler.hpp"
#include "plasma/saved_state.hpp"
#include "plasma/transfer/start.hpp"
#include "plasma/vlasov/perturbation.hpp"

namespace tercet::plasma {
namespace {

/// The mean of phi^2 above which a linear run is scaled down, and to which.
constexpr double most_linear_power = 1e-14;
constexpr double reduced_power = 1e-24;

/// Builds the tables on the threads that the run was given.
Model model_for(const Case& given, const Device& device, Split split) {
  const trace::Scope scope("build model");
  const UseThreads team(device.threads);
  require_room(demands_of(given, split), device);
  return Model(given, split, device.ranks.rank());
}

std::string likely_cause(const Case& given, const Model& model, const Clock& clock) {
  const double stable_step = stable_cfl * model.geometry.crossing_time;
  if (given.time.step && *given.time.step > stable_step) {
    return fmt::format("time.step is above the stable {:.3g}; lower it, or leave it out",
                       stable_step);
  }
  if (given.time.step)
    return "the E x B flow outran time.step; leave it out, to follow the CFL limit";
  if (given.time.cfl > stable_cfl) return "time.cfl is above 2.83, the limit of stability";
  if (clock.steps == 0) return "start.amplitude is too large";
  return "structure has piled up at the grid's scale; refine the grid or raise the dissipation";
}

[[noreturn]] void blow_up(std::string_view sign, const Case& given, const Model& model,
                          const Clock& clock) {
  throw BlowUp(fmt::format("{} at t = {:.4g} R0/v_ti, step {}. The likely cause: {}", sign,
                           clock.time, clock.steps, likely_cause(given, model, clock)));
}

/// Of delta f at a sample.
struct Size {
  double time, square_norm, log_reduction;
};

/// An unstable time step need not end in a NaN: a linear run is scaled down, and a CFL step
/// shrinks. Modes driven by the gradients grow at about a tenth of R0/L.
bool grew_too_fast(const Case& given, const Size& earlier, const Size& now) {
  const Case::Profiles& profiles = given.profiles;
  double drive = abs(profiles.temperature_gradient) + abs(profiles.density_gradient);
  if (given.has_kinetic_electrons()) {
    // Their drifts go as their temperature.
    drive += profiles.te_over_ti *
             abs(profiles.electron_temperature_gradient.value_or(profiles.temperature_gradient));
  }
  const double bound = 1 + drive / 4;
  const double growth =
      log(now.square_norm / earlier.square_norm) / 2 + now.log_reduction - earlier.log_reduction;
  return growth > bound * (now.time - earlier.time);
}

}  // namespace

std::unique_ptr<Backend> make_backend(const Model& model, const Case::Time& time,
                                      const Device& device) {
  const Clock clock{.unit = model.geometry.equilibrium.major_radius(),
                    .cfl = time.cfl,
                    .fixed_step = time.step.value_or(0),
                    .shortest_step = time.step ? 0 : 1e-3 * time.cfl * model.geometry.crossing_time,
                    .least_crossing = ~uint64_t{0}};
#if TERCET_HAS_CUDA
  if (device.gpu) return make_gpu_backend(model, clock, device);
#endif
  return make_cpu_backend(model, clock, device);
}

struct Simulation::Parts {
  Parts(Case case_given, const Device& device, std::optional<Split> split)
      : given(std::move(case_given)),
        model(model_for(given, device, choose_split(given.grid, device, split))),
        backend(make_backend(model, given.time, device)),
        sampler(given, model, device.ranks) {}

  Case given;
  Model model;
  std::unique_ptr<Backend> backend;
  Sampler sampler;
  Clock clock{};  ///< as the last steps left it
  std::optional<Size> last;
  double power = 0;  ///< of a linear run's mode, at the last sample
};

Simulation::Simulation(const Case& given, const Device& device, std::optional<Split> split)
    : parts_(std::make_unique<Parts>(given, device, split)) {
  parts_->backend->perturb(0, first_perturbation(given, parts_->model.geometry));
}

Simulation::~Simulation() = default;

void Simulation::set_tile(Tile tile) { parts_->backend->set_tile(tile); }

void Simulation::advance_to(double time) { advance_towards(time, Backend::any_number); }

void Simulation::advance_towards(double time, std::uint64_t most_steps) {
  const trace::Scope scope("advance");
  Backend& backend = *parts_->backend;
  if (parts_->power > most_linear_power) {
    const double factor = sqrt(reduced_power / std::exchange(parts_->power, 0));
    backend.perturb(factor, {});
    parts_->sampler.note_scaling(factor);
  }
  backend.advance_to(time, std::min(most_steps, Backend::any_number));
  const Clock& clock = parts_->clock = backend.read(backend.state().clock).front();
  trace::count("steps taken", static_cast<double>(clock.steps));
  if (clock.fault == Fault::none) return;
  blow_up(clock.fault == Fault::not_finite
              ? "the distribution became NaN or infinite"
              : "the potential blew up, and the time step fell a thousandfold",
          parts_->given, parts_->model, clock);
}

double Simulation::time() const { return parts_->clock.time; }

std::uint64_t Simulation::steps() const { return parts_->clock.steps; }

void Simulation::save(CheckpointWriter& writer) {
  save_state(*parts_->backend, parts_->model, writer);
  const Sampler::Past& past = parts_->sampler.past();
  const auto& last = parts_->last;
  using Numbers = std::vector<double>;
  writer.array<double>("scaling", {parts_->power, past.log_reduction});
  writer.array("invariants", past.invariants
                                 ? Numbers{past.invariants->front(), past.invariants->back()}
                                 : Numbers{});
  writer.array("last_sample",
               last ? Numbers{last->time, last->square_norm, last->log_reduction} : Numbers{});
}

void Simulation::restore(const CheckpointReader& reader) {
  const trace::Scope scope("read checkpoint");
  Backend& backend = *parts_->backend;
  restore_state(backend, parts_->model, reader);
  parts_->clock = backend.read(backend.state().clock).front();
  const auto number = [&](const char* name, std::uint64_t place) {
    double value = 0;
    reader.read(name, place, std::span(&value, 1));
    return value;
  };
  parts_->power = number("scaling", 0);
  Sampler::Past& past = parts_->sampler.past() = {.log_reduction = number("scaling", 1)};
  if (reader.size("invariants") > 0)
    past.invariants = {number("invariants", 0), number("invariants", 1)};
  parts_->last.reset();
  if (reader.size("last_sample") == 0) return;
  parts_->last = {number("last_sample", 0), number("last_sample", 1), number("last_sample", 2)};
  past.time = parts_->last->time;
  past.sampled_log_reduction = parts_->last->log_reduction;
}

void Simulation::start_from(const Earlier& earlier) {
  const trace::Scope scope("read checkpoint");
  take_over(earlier, parts_->given, parts_->model, *parts_->backend);
}

Sample Simulation::sample() {
  const trace::Scope scope("sample");
  Backend& backend = *parts_->backend;
  Sample sample = parts_->sampler.sample(backend);
  const Size size{sample.time, sample.budget.square_norm, sample.log_reduction};
  if (const auto earlier = std::exchange(parts_->last, size)) {
    const Clock clock = backend.read(backend.state().clock).front();
    if (clock.allowed > stable_cfl * clock.crossing &&
        grew_too_fast(parts_->given, *earlier, size)) {
      blow_up("the distribution was heading for NaN, growing faster than any physical mode",
              parts_->given, parts_->model, clock);
    }
  }
  if (parts_->given.run == Run::linear) parts_->power = sample.mode_power.front();
  return sample;
}

std::vector<double> Simulation::poloidal_plane() {
  Backend& backend = *parts_->backend;
  backend.draw_plane();
  return backend.read(backend.state().plane, axes().height.size());
}

const Axes& Simulation::axes() const { return parts_->sampler.axes(); }

std::size_t Simulation::device_bytes() const { return parts_->backend->memory().bytes_held(); }

}  // namespace tercet::plasma
