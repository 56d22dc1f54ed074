#include "md/simulation.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/errors.hpp"
#include "core/trace/scope.hpp"
#include "md/diagnosis.hpp"
#include "md/ewald/balance.hpp"
#include "md/integrate/bath.hpp"
#include "md/limits.hpp"
#include "md/workspace.hpp"

namespace tercet::md {
namespace {

/// The host looks for a fault after this many steps at the most.
constexpr uint64_t longest_stretch = 1000;

std::unique_ptr<Backend> make_backend(const Blueprint& blueprint) {
  const bool mixed = blueprint.model.settings.precision == Precision::mixed;
  if constexpr (TERCET_HAS_CUDA) {
    if (blueprint.device.gpu)
      return mixed ? make_gpu_backend<float>(blueprint) : make_gpu_backend<double>(blueprint);
  }
  return mixed ? make_cpu_backend<float>(blueprint) : make_cpu_backend<double>(blueprint);
}

StepPlan plan_for(const Equilibration& equilibration, uint64_t step) {
  if (equilibration.steps == 0 || step > equilibration.steps) return {};
  const auto due = [&](uint64_t interval) {
    return interval > 0 && (equilibration.steps - step) % interval == 0;
  };
  return {.cap = equilibration.force_cap > 0,
          .redraw = due(equilibration.redraw_interval),
          .rescale = due(equilibration.rescale_interval)};
}

Contribution operator+(Contribution a, Contribution b) {
  return {a.energy + b.energy, a.virial + b.virial};
}

}  // namespace

struct Simulation::Parts {
  Model model;
  std::unique_ptr<Backend> backend;
  double skin = 0;
  Globals globals{};  ///< as of the last look
  PairHistogram histogram;
  Mat3d first_cell{};
  uint32_t list_lifetime = 1;
  bool has_list = false;

  /// The backend's may have shorter open edges.
  [[nodiscard]] Cell cell() const {
    return model.hides_images() ? make_cell(first_cell, model.boundary) : globals.now.cell;
  }

  /// Runs stages from a sound state. If the pair list fills up or is outrun, they are run again
  /// with more room or a shorter lifetime. Any other fault is returned, with the state as it was
  /// before them.
  std::optional<FaultRecord> attempt(const std::function<void()>& stages) {
    backend->keep();
    while (true) {
      stages();
      const Globals after = backend->globals();
      if (after.fault == no_fault) {
        globals = after;
        trace::count("pair-list rebuilds", static_cast<double>(globals.list_builds));
        return std::nullopt;
      }
      backend->go_back();
      has_list = false;
      const FaultRecord record = FaultRecord::unpack(after.fault);
      if (record.fault == Fault::list_outrun) {
        list_lifetime = list_lifetime * 3 / 4;
      } else if (record.fault == Fault::list_full) {
        backend->grow_list(static_cast<uint32_t>(~after.list_shortfall * 9 / 8));
      } else {
        return record;
      }
    }
  }

  std::optional<FaultRecord> take_steps(uint64_t last, bool measure) {
    return attempt([&] {
      for (uint64_t step = globals.step + 1; step <= last && !backend->has_faulted(); ++step) {
        StepPlan plan = plan_for(model.settings.equilibration, step);
        plan.measure = measure && step == last;
        plan.keep_list = std::exchange(has_list, true) && step % list_lifetime != 0;
        const trace::Step scope("step", step);
        trace::worked("step", 1);
        backend->step(plan);
      }
    });
  }

  /// Retakes the steps before a fault. Rounding may differ, so that one of those fails in turn.
  FaultRecord stop_before(FaultRecord record) {
    while (record.steps_taken > 1) {
      const auto earlier = take_steps(globals.step + record.steps_taken - 1, true);
      if (!earlier) return record;
      record = *earlier;
    }
    attempt([&] { backend->measure(plan_for(model.settings.equilibration, globals.step).cap); });
    return record;
  }
};

Simulation::Simulation(const System& system, const Settings& settings, const Device& device)
    : parts_(std::make_unique<Parts>()) {
  const trace::Scope scope("build model");
  Parts& parts = *parts_;
  parts.list_lifetime = std::max(settings.tuning.list_lifetime, 1U);
  check_geometry(system.configuration,
                 rebalanced(settings.interactions, settings.tuning.coulomb_reach));
  Origin origin{system.configuration, {}};
  parts.model = build_model(system.field, settings, origin);
  const Blueprint blueprint{device, parts.model, origin,
                            lay_out_list(parts.model, system.configuration)};
  check_memory(blueprint);
  parts.skin = blueprint.layout.skin;
  parts.first_cell = system.configuration.cell;
  parts.backend = make_backend(blueprint);
  const bool cap = plan_for(settings.equilibration, settings.start.step).cap;
  if (const auto fault = parts.attempt([&] { parts.backend->start(cap); })) {
    const Frame start{.step = settings.start.step,
                      .cell = system.configuration.cell,
                      .positions = system.configuration.positions};
    throw InputError("the run cannot start: " + diagnose(parts.model, *fault, start, true));
  }
}

Simulation::~Simulation() = default;

void Simulation::advance_to(uint64_t step, bool measure) {
  const trace::Scope scope("advance");
  Parts& parts = *parts_;
  while (parts.globals.step < step) {
    const uint64_t last = std::min(step, parts.globals.step + longest_stretch);
    if (const auto fault = parts.take_steps(last, measure && last == step)) {
      const FaultRecord first = parts.stop_before(*fault);
      throw BlowUp(fmt::format("step {}: {}", parts.globals.step + 1,
                               diagnose(parts.model, first, frame()(), false)));
    }
  }
}

uint64_t Simulation::step() const { return parts_->globals.step; }

Sample Simulation::sample() {
  const Model& model = parts_->model;
  const Globals& globals = parts_->globals;
  const Tallies& tallies = globals.tallies;
  const Rules rules = rules_of(model, parts_->skin);
  Thermodynamics now = globals.now;
  now.cell = parts_->cell();
  const double volume = now.cell.volume;
  const Mat3d stress = total_stress(tallies, rules, now.cell);
  const Contribution tail{model.tail_times_volume.energy / volume,
                          model.tail_times_volume.virial / volume};
  const auto temperature = [](double twice_energy, int64_t freedom) {
    return freedom > 0 ? twice_energy / (boltzmann * static_cast<double>(freedom)) : 0;
  };
  Sample sample{
      .step = globals.step,
      .time = globals.time,
      .timestep = globals.timestep,
      .vdw = tallies.pairs.vdw + tallies.special_pairs.vdw + tail,
      .coulomb =
          tallies.pairs.coulomb + tallies.special_pairs.coulomb + tallies.mesh.contribution(),
      .bonds = tallies.bonds.contribution(),
      .angles = tallies.angles.contribution(),
      .dihedrals = tallies.dihedrals.contribution(),
      .inversions = tallies.inversions.contribution(),
      .constraint_virial = -trace(tallies.constraint_stress()),
      .body_virial = -trace(tallies.bodies),
      .kinetic = trace(now.motion.translation) / 2,
      .rotational = now.motion.rotation / 2,
      .temperature = temperature(now.motion.twice_energy(), model.freedom.total),
      .rotational_temperature = temperature(now.motion.rotation, model.freedom.rotational),
      .bath_energy = Coupler(rules, now, stress).energy(),
      .pressure = 1 / volume * (now.motion.translation + stress),
      .cell = now.cell.edges,
      .bath = now.bath,
      .mean_square_displacement = parts_->backend->squared_displacements()};
  for (std::size_t type = 0; type < model.types.size(); ++type) {
    sample.mean_square_displacement[type] /= std::max(model.atoms_of_type[type], 1U);
  }
  return sample;
}

PendingFrame Simulation::frame() {
  const Globals& globals = parts_->globals;
  const Frame heading{globals.step, globals.time, globals.timestep, parts_->cell().edges,
                      globals.now.bath};
  return [heading, atoms = std::size_t{parts_->model.atoms()},
          read = parts_->backend->export_frame()] {
    Frame frame = heading;
    std::size_t first = 0;
    for (auto* vectors : {&frame.positions, &frame.velocities, &frame.forces}) {
      vectors->resize(atoms);
      read(vectors->data(), std::exchange(first, first + 3 * atoms), 3 * atoms);
    }
    frame.displacements.resize(atoms);
    read(frame.displacements.data(), first, atoms);
    return frame;
  };
}

void Simulation::reset_displacements() { parts_->backend->reset_displacements(); }

void Simulation::count_pairs() {
  if (parts_->model.settings.rdf.bins == 0)
    throw std::logic_error("the pair histogram has no bins");
  parts_->backend->count_pairs();
  ++parts_->histogram.frames;
  parts_->histogram.volume_sum += parts_->cell().volume;
}

PairHistogram Simulation::pair_histogram() {
  return {parts_->histogram.frames, parts_->histogram.volume_sum, parts_->backend->pair_counts()};
}

DegreesOfFreedom Simulation::degrees_of_freedom() const { return parts_->model.freedom; }
const std::vector<std::string>& Simulation::warnings() const { return parts_->model.warnings; }
double Simulation::skin() const { return parts_->skin; }
uint32_t Simulation::list_lifetime() const { return parts_->list_lifetime; }
uint64_t Simulation::list_builds() const { return parts_->globals.list_builds; }
std::size_t Simulation::device_bytes() const { return parts_->backend->bytes(); }
std::vector<std::array<uint32_t, 2>> Simulation::listed_pairs() {
  return parts_->backend->listed_pairs();
}

}  // namespace tercet::md
