#include "md/simulation.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/errors.hpp"
#include "core/trace/scope.hpp"
#include "md/block.hpp"
#include "md/diagnosis.hpp"
#include "md/ewald/balance.hpp"
#include "md/integrate/bath.hpp"
#include "md/limits.hpp"
#include "md/snapshot.hpp"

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

/// It depends on nothing but the step, so a step that is retaken or resumed does the same.
StepPlan plan_for(const Settings& settings, uint64_t step) {
  const Equilibration& equilibration = settings.equilibration;
  const bool early = equilibration.steps > 0 && step <= equilibration.steps;
  const auto due = [&](uint64_t interval) {
    return early && interval > 0 && (equilibration.steps - step) % interval == 0;
  };
  const auto& minimisation = settings.minimisation;
  return {.cap = early && equilibration.force_cap > 0,
          .redraw = due(equilibration.redraw_interval),
          .rescale = due(equilibration.rescale_interval),
          .impact = settings.impact && step - 1 == settings.impact->step,
          .zero = due(equilibration.zero_interval),
          .minimise = minimisation &&
                      (step == 0 ? minimisation->interval == 0 : due(minimisation->interval))};
}

Globals first_globals(const Model& model, const Mat3d& cell) {
  const Settings& settings = model.settings;
  const Thermodynamics now{make_cell(cell, model.boundary), settings.start.bath, {}};
  return {.step = settings.start.step,
          .time = settings.start.time,
          .timestep = settings.timestep,
          .now = now,
          .before = now,
          .stretch = scalar_matrix(1),
          .move_times = {~uint64_t{0}, ~uint64_t{0}},
          .fault = no_fault};
}

}  // namespace

struct Simulation::Parts {
  Model model;
  ListLayout layout;
  comm::Group ranks;
  comm::Share block;
  std::unique_ptr<Backend> backend;
  Globals globals{};        ///< as of the last look
  PairHistogram histogram;  ///< with the counts of earlier runs only
  Mat3d first_cell{};
  uint32_t list_lifetime = 1;
  bool has_list = false;
  bool batches = false;

  /// The backend's may have shorter open edges.
  [[nodiscard]] Cell cell() const {
    return model.hides_images() ? make_cell(first_cell, model.boundary) : globals.now.cell;
  }

  /// Runs stages from a sound state. If the pair list fills up or is outrun, they are run again
  /// with more room or a shorter lifetime. Any other fault is returned, with the state as it was
  /// before them.
  std::optional<FaultRecord> attempt(const std::function<void()>& stages) {
    backend->keep();
    RelaxationLog& log = backend->log();
    const RelaxationTotals totals = log.totals;
    const std::size_t reports = log.minimisations.size();
    while (true) {
      stages();
      const Globals after = backend->globals();
      if (after.fault == no_fault) {
        globals = after;
        trace::count("pair-list rebuilds", static_cast<double>(globals.list_builds));
        if (totals.ended_by_noise == 0 && log.totals.ended_by_noise > 0)
          model.warnings.push_back(noise_warning(model.settings));
        return std::nullopt;
      }
      backend->go_back();
      has_list = false;
      log.totals = totals;
      log.minimisations.resize(reports);
      const FaultRecord record = FaultRecord::unpack(after.fault);
      if (record.fault == Fault::list_outrun) {
        list_lifetime = list_lifetime * 3 / 4;
      } else if (record.fault == Fault::list_full) {
        backend->grow_list();
      } else {
        return record;
      }
    }
  }

  /// A batch if it can, and else one. Returns how many.
  uint64_t queue_steps(uint64_t first, uint64_t last, bool measure) {
    StepBatch batch;
    for (uint64_t step = first; StepPlan& plan : batch) {
      plan = plan_for(model.settings, step);
      plan.measure = measure && step == last;
      plan.keep_list = std::exchange(has_list, true) && step % list_lifetime != 0;
      ++step;
    }
    if (batches && first + batch.size() - 1 <= last && !trace::follows_steps() &&
        std::ranges::all_of(batch, &StepPlan::is_plain)) {
      backend->step(batch);
      return batch.size();
    }
    const trace::Step scope("step", first);
    trace::worked("step", 1);
    backend->step(batch.front());
    return 1;
  }

  std::optional<FaultRecord> take_steps(uint64_t last, bool measure) {
    return attempt([&] {
      uint64_t step = globals.step + 1;
      while (step <= last && !backend->has_faulted()) step += queue_steps(step, last, measure);
    });
  }

  void start(const Configuration& configuration) {
    StepPlan plan = plan_for(model.settings, globals.step);
    plan.minimise = plan.minimise && globals.step == 0;
    const auto fault = attempt([&] { backend->start(plan); });
    if (!fault) return;
    const bool whole = configuration.positions.size() == model.atoms;
    const Frame frame{.step = globals.step,
                      .cell = configuration.cell,
                      .positions = configuration.positions,
                      .first_atom = whole ? 0 : static_cast<uint32_t>(block.first)};
    throw InputError("the run cannot start: " +
                     diagnose(model, *fault, frame, true, whole ? comm::Group() : ranks));
  }

  /// On other ranks or with another skin, the list may need more room than it had.
  void resume() const {
    backend->resume();
    while (backend->globals().fault != no_fault) {
      backend->grow_list();
      backend->resume();
    }
  }

  /// Retakes the steps before a fault. Rounding may differ, so that one of those fails in turn.
  FaultRecord stop_before(FaultRecord record) {
    while (record.steps_taken > 1) {
      const auto earlier = take_steps(globals.step + record.steps_taken - 1, true);
      if (!earlier) return record;
      record = *earlier;
    }
    attempt([&] { backend->measure(plan_for(model.settings, globals.step).cap); });
    return record;
  }
};

Simulation::Simulation(const System& system, const Settings& settings, const Device& device,
                       const CheckpointReader* earlier)
    : parts_(std::make_unique<Parts>()) {
  const trace::Scope scope("build model");
  Parts& parts = *parts_;
  check_geometry(system.configuration,
                 rebalanced(settings.interactions, settings.tuning.coulomb_reach));
  Snapshot from{.list_lifetime = std::max(settings.tuning.list_lifetime, 1U)};
  parts.ranks = device.ranks;
  parts.block = block_of(system.field, parts.ranks);
  parts.first_cell = system.configuration.cell;
  parts.model = build_model(system, settings, parts.ranks, from.cargo);
  parts.layout = lay_out_list(parts.model, system.configuration, from.cargo, parts.ranks);
  from.globals = first_globals(parts.model, parts.layout.cell);
  from.list_capacity = parts.layout.capacity;
  const Blueprint blueprint{device, parts.model, parts.layout, from.cargo, from.globals};
  check_memory(blueprint);
  if (earlier != nullptr) read_snapshot(*earlier, parts.model, parts.ranks, from);
  parts.layout.capacity = from.list_capacity;
  parts.globals = from.globals;
  parts.histogram = from.histogram;
  parts.list_lifetime = from.list_lifetime;
  parts.has_list = from.has_list;
  parts.batches =
      device.gpu && device.ranks.alone() && !device.self_halo && !parts.model.relaxes_shells;
  parts.backend = make_backend(blueprint);
  parts.backend->log().totals = from.relaxation;
  from.cargo = {};
  earlier != nullptr ? parts.resume() : parts.start(system.configuration);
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
                               diagnose(parts.model, first, frame()(), false, parts.ranks)));
    }
  }
}

void Simulation::move_to(const std::vector<Vec3d>& positions, const Mat3d& edges) {
  Parts& parts = *parts_;
  if (!parts.ranks.alone() || parts.model.bodies > 0 || positions.size() != parts.model.atoms)
    throw std::logic_error("only a lone rank's free atoms can be moved, and all of them together");
  Cell cell = parts.globals.now.cell;
  if (const Boundary boundary = parts.model.boundary; !is_open(boundary)) {
    check_geometry({boundary, edges}, parts.model.settings.interactions);
    cell = make_cell(edges, boundary);
  }
  const auto fault = parts.attempt([&] {
    parts.backend->place(positions, cell);
    parts.backend->measure(false);
  });
  if (!fault) return;
  const Frame frame{.step = step(), .cell = cell.edges, .positions = positions};
  throw InputError(diagnose(parts.model, *fault, frame, true, parts.ranks));
}

uint64_t Simulation::step() const { return parts_->globals.step; }
double Simulation::time() const { return parts_->globals.time; }

Sample Simulation::sample() {
  const Model& model = parts_->model;
  const Globals& globals = parts_->globals;
  const Tallies& tallies = globals.tallies;
  const Rules rules = rules_of(model, skin());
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
      .constraint_virial = -trace(tallies.triangles + tallies.constraints),
      .body_virial = -trace(tallies.bodies),
      .kinetic = trace(now.motion.translation) / 2,
      .rotational = now.motion.rotation / 2,
      .temperature = temperature(now.motion.twice_energy(), model.freedom.total),
      .rotational_temperature = temperature(now.motion.rotation, model.freedom.rotational),
      .bath_energy = Coupler(rules, now, stress).energy(),
      .pressure = 1 / volume * (now.motion.translation + stress),
      .cell = now.cell.edges,
      .mean_square_displacement = parts_->backend->squared_displacements(),
      .metal = tallies.metal.contribution(),
      .tersoff = tallies.tersoff.contribution(),
      .three_body = tallies.three_body.contribution(),
      .four_body = tallies.four_body.contribution(),
      .shells = tallies.shells.contribution(),
      .tethers = tallies.tethers.contribution(),
      .external = tallies.external.contribution(),
      .pmf_virial = -trace(tallies.pmf),
      .shell_temperature = temperature(parts_->backend->shell_motion(), 3 * int64_t{model.shells})};
  for (std::size_t type = 0; type < model.types.size(); ++type) {
    sample.mean_square_displacement[type] /= std::max(model.atoms_of_type[type], 1U);
  }
  return sample;
}

PendingFrame Simulation::frame() {
  const Globals& globals = parts_->globals;
  const Frame heading{globals.step, globals.time, globals.timestep, parts_->cell().edges,
                      globals.now.bath};
  const auto fetch = [heading, read = parts_->backend->export_frame()](std::size_t atoms) {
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
  if (parts_->ranks.alone()) return std::bind_front(fetch, parts_->model.atoms);

  const std::vector<uint32_t> ids = parts_->backend->ids();
  const BlockRoute route(ids, parts_->block, parts_->ranks);
  const auto frame = std::make_shared<Frame>(fetch(ids.size()));
  for (auto* vectors : {&frame->positions, &frame->velocities, &frame->forces})
    *vectors = route(std::move(*vectors));
  frame->displacements = route(std::move(frame->displacements));
  frame->first_atom = static_cast<uint32_t>(parts_->block.first);
  return [frame] { return std::move(*frame); };
}

void Simulation::save(CheckpointWriter& writer) {
  Parts& parts = *parts_;
  write_snapshot(writer, parts.model, parts.ranks,
                 {parts.backend->cargo(parts.block), parts.globals, parts.backend->list_capacity(),
                  parts.list_lifetime, parts.has_list, pair_histogram(), relaxation_totals()});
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
  const PairHistogram& earlier = parts_->histogram;
  PairHistogram all{earlier.frames, earlier.volume_sum, parts_->backend->pair_counts()};
  for (std::size_t bin = 0; bin < earlier.counts.size(); ++bin)
    all.counts[bin] += earlier.counts[bin];
  return all;
}

std::vector<MinimisationReport> Simulation::take_minimisations() {
  return std::exchange(parts_->backend->log().minimisations, {});
}

RelaxationTotals Simulation::relaxation_totals() const { return parts_->backend->log().totals; }
DegreesOfFreedom Simulation::degrees_of_freedom() const { return parts_->model.freedom; }
const std::vector<std::string>& Simulation::warnings() const { return parts_->model.warnings; }
double Simulation::skin() const { return parts_->layout.skin; }
Vec3<uint32_t> Simulation::domains() const { return parts_->layout.domains.shape; }
uint32_t Simulation::list_lifetime() const { return parts_->list_lifetime; }
uint64_t Simulation::list_builds() const { return parts_->globals.list_builds; }
std::size_t Simulation::device_bytes() const { return parts_->backend->bytes(); }
std::vector<std::array<uint32_t, 2>> Simulation::listed_pairs() {
  return parts_->backend->listed_pairs();
}

}  // namespace tercet::md
