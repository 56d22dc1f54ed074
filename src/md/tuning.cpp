#include "md/tuning.hpp"

#include <fmt/format.h>

#include "core/errors.hpp"
#include "core/stopwatch.hpp"
#include "md/cell.hpp"
#include "md/ewald/balance.hpp"
#include "md/neighbors/layout.hpp"
#include "md/simulation.hpp"

namespace tercet::md {
namespace {

/// Enough for a pair list or two, so that their cost is in the figure.
constexpr double least_trial_steps = 40;

Json likeness_of(const System& system, const Settings& settings) {
  const Interactions& given = settings.interactions;
  const auto atoms = static_cast<double>(atom_count(system.field));
  const auto octave = [](double x) { return std::lround(std::log2(greater(x, 1e-9))); };
  return {{"types", system.field.types},
          {"octave_of_atoms", octave(atoms)},
          {"octave_of_density", octave(atoms / abs(determinant(system.configuration.cell)))},
          {"octave_of_temperature", octave(settings.ensemble.temperature)},
          {"octave_of_timestep", octave(settings.timestep)},
          {"cutoffs", {given.cutoff, given.vdw_cutoff}},
          {"electrostatics",
           {given.electrostatics.method, given.electrostatics.alpha,
            given.electrostatics.spline_order}},
          {"barostat", settings.ensemble.has_barostat()},
          {"precision", settings.precision}};
}

std::vector<Json> skins(double cutoff) {
  // Not rounded, so that a stored choice of it stays in the list.
  std::vector<Json> all{0.13 * cutoff};
  for (const double share : {0.01, 0.04, 0.07, 0.1, 0.17, 0.22, 0.28, 0.36})
    all.emplace_back(std::ceil(100 * share * cutoff) / 100);
  return all;
}

/// Those that fit in the cell and move no other range.
std::vector<Json> reaches(const System& system, const Settings& settings) {
  const Interactions& given = settings.interactions;
  const Boundary boundary = system.configuration.boundary;
  const auto has_frozen = [](const Molecule& m) {
    return std::ranges::any_of(m.sites, &Site::frozen);
  };
  // The mesh's energy includes pairs of frozen atoms, so it would move with alpha.
  if (given.electrostatics.method != CoulombMethod::spme || is_open(boundary) ||
      std::ranges::any_of(system.field.molecules, has_frozen)) {
    return {};
  }
  const Vec3d widths = widths_of(system.configuration.cell);
  // Under a barostat the cell may still halve its volume.
  const double longest = -largest_of(-widths) / (settings.ensemble.has_barostat() ? 2.52 : 2.001);
  const double shortest =
      settings.rdf.bins > 0 || !system.field.many_body.empty() ? given.cutoff : given.vdw_cutoff;
  std::vector<Json> all;
  for (const double reach : {0.7, 0.8, 0.9, 1.07, 1.15, 1.25, 1.35, 1.5}) {
    if (reach * given.cutoff >= shortest && reach * given.cutoff <= longest)
      all.emplace_back(reach);
  }
  return all;
}

class Trials {
 public:
  Trials(System system, Settings settings, Device device)
      : system_(std::move(system)), settings_(std::move(settings)), device_(std::move(device)) {}

  double operator()(const tune::Choice& choice, double seconds) {
    if (usual_speed_ == 0) set_in_motion(seconds);
    try {
      Simulation simulation(system_, with_choice(settings_, choice), device_);
      // Every kind of step is recorded as a graph when it is first taken.
      simulation.advance_to(simulation.step() + 2 * choice.value("list_lifetime", uint64_t{1}),
                            false);
      const auto quarter =
          static_cast<uint64_t>(greater(usual_speed_ * seconds, least_trial_steps) / 4);
      const uint64_t first = simulation.step();
      const Stopwatch clock;
      for (int part = 0;
           part < 4 &&
           (part == 0 || clock.seconds() < 2 * 4 * static_cast<double>(quarter) / usual_speed_);
           ++part)
        simulation.advance_to(simulation.step() + quarter, false);
      return static_cast<double>(simulation.step() - first) / clock.seconds();
    } catch (const BlowUp& error) {
      throw InputError(std::string("a trial failed at ") + error.what());
    }
  }

 private:
  /// A lattice at rest would flatter a thin skin, so all trials start from a little later.
  void set_in_motion(double seconds) {
    Simulation simulation(system_, settings_, device_);
    const Stopwatch whole;
    for (uint64_t steps = 10; whole.seconds() < 2 * seconds || usual_speed_ == 0;
         steps += steps / 2) {
      const Stopwatch part;
      simulation.advance_to(simulation.step() + steps);
      usual_speed_ = static_cast<double>(steps) / part.seconds();
    }
    Frame frame = simulation.frame()();
    system_.configuration.cell = frame.cell;
    system_.configuration.positions = std::move(frame.positions);
    system_.configuration.velocities = std::move(frame.velocities);
    settings_.start = {Velocities::keep, frame.step, frame.time, frame.bath};
  }

  System system_;
  Settings settings_;
  Device device_;
  double usual_speed_ = 0;
};

}  // namespace

tune::Problem tuning_problem(const System& system, const Settings& settings, const Device& device) {
  const double cutoff = settings.interactions.cutoff;
  const Tuning usual;
  tune::Problem problem{"md",
                        likeness_of(system, settings),
                        {tune::numbers("skin", skins(cutoff),
                                       default_skin(system.field.vdw, system.field.many_body,
                                                    settings.interactions))}};
  auto& parameters = problem.parameters;
  if (const auto offered = reaches(system, settings); !offered.empty())
    parameters.push_back(tune::numbers("coulomb_reach", offered, usual.coulomb_reach));
  parameters.push_back(tune::numbers("list_lifetime", {1, 2, 4, 8, 16}, usual.list_lifetime));
  if (device.gpu) {
    parameters.push_back(tune::numbers("pair_threads", {32, 64, 128}, usual.pair_threads));
    parameters.push_back(tune::numbers("block_threads", {32, 64, 128}, usual.loops.threads));
    parameters.push_back(tune::numbers("waves", {1, 2, 4, 16}, usual.loops.waves));
  }
  return problem;
}

Settings with_choice(Settings settings, const tune::Choice& choice) {
  Tuning& tuning = settings.tuning;
  settings.skin = choice.at("skin");
  tuning.list_lifetime = choice.at("list_lifetime");
  tuning.coulomb_reach = choice.value("coulomb_reach", tuning.coulomb_reach);
  tuning.pair_threads = choice.value("pair_threads", tuning.pair_threads);
  tuning.loops = {choice.value("block_threads", tuning.loops.threads),
                  choice.value("waves", tuning.loops.waves)};
  return settings;
}

tune::Trial tuning_trial(System system, const Settings& settings, const Device& device) {
  return Trials(std::move(system), settings, device);
}

}  // namespace tercet::md
