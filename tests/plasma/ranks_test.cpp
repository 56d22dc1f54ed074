// Every split of the grid among the launcher's ranks, against one rank that holds all of it.
#include <fmt/format.h>

#include "core/comm/world.hpp"
#include "core/errors.hpp"
#include "core/io/checkpoint_file.hpp"
#include "devices.hpp"
#include "plasma/diagnostics/sampler.hpp"
#include "plasma/rig.hpp"
#include "plasma/simulation.hpp"
#include "plasma/vlasov/clock.hpp"
#include "plasma/vlasov/perturbation.hpp"
#include "scratch.hpp"

namespace tercet::plasma {
namespace {

using Numbers = std::vector<double>;

/// Well into the nonlinear regime, with every term switched on, on a grid that divides unevenly.
Case turbulence() {
  Case given = small_cyclone();
  given.grid = {8, 17, 8, 8, 9};
  given.profiles.neoclassical_drive = true;
  given.dissipation = {.theta = 0.1, .r = 0.2, .alpha = 0.2, .buffer_width = 0.2, .buffer_rate = 1};
  given.source_rate = 0.05;
  given.domain.r = {0.45, 0.55};
  given.start.amplitude = 0.2;
  return given;
}

Case linear() {
  Case given = turbulence();
  given.run = Run::linear;
  given.grid = {8, 8, 6, 8, 3};
  given.profiles.neoclassical_drive = false;
  given.profiles.maxwellian = Maxwellian::canonical;
  given.field.polarisation = Polarisation::exact;
  given.source_rate = 0;
  return given;
}

Case zonal() {
  Case given = small_cyclone();
  given.run = Run::zonal;
  given.grid = {8, 12, 1, 16, 4};
  given.start.k_r = 0.2;
  return given;
}

/// Flux-driven, with hybrid electrons, and so collisional that a step takes several passes.
Case heated(Precision precision = Precision::full) {
  Case given = turbulence();
  given.grid = {8, 9, 8, 8, 5};
  given.profiles.te_over_ti = 1.3;
  given.profiles.electron_temperature_gradient = 5;
  given.source_rate = 0;
  given.collisions.nu_star = 50;
  given.heating = {.power = 2000, .r = {0.46, 0.5}};
  given.sink = {.rate = 1, .width = 0.3};
  given.electrons = {ElectronModel::hybrid, 16};
  given.precision = precision;
  return given;
}

/// Sums over ranks come in another order, which can tip the rounding of a cell.
double rounding_of(const Case& given) {
  return given.precision == Precision::mixed ? 100 * std::numeric_limits<float>::epsilon() : 1e-11;
}

/// One rank's share after 100 steps, each as long as the CFL limit allows.
struct Stepped {
  Stepped(const Case& given, const Device& device, Split split)
      : model(given, split, device.ranks.rank()) {
    const auto backend = make_backend(model, given.time, device);
    Sampler sampler(given, model, device.ranks);
    backend->perturb(0, first_perturbation(given, model.geometry));
    static_cast<void>(sampler.sample(*backend));
    backend->advance_to(1e3, 100);
    sample = sampler.sample(*backend);
    backend->draw_plane();
    plane = backend->read(backend->state().plane, sampler.axes().height.size());
    f = backend->read_distribution(0, size_of(grid().by_cell(grid().sites())));
    bytes = backend->memory().bytes_held();
  }

  [[nodiscard]] const Grid& grid() const { return model.geometry.grid; }

  /// The cells of a geometry that this one covers.
  [[nodiscard]] Numbers cells_of(const Geometry& part) const {
    Numbers cells;
    for (int n = 0; n < part.grid.inner_sites(); ++n) {
      const Site there = part.grid.inner_site(n);
      const int mu = part.grid.species_of(there.mu) * grid().ions + there.mu % part.grid.ions +
                     part.first_mu - model.geometry.first_mu;
      const Site here =
          grid().site(mu, there.theta + part.grid.theta.first - grid().theta.first, there.r);
      cells.insert(cells.end(), f.begin() + grid().by_cell(here.index),
                   f.begin() + grid().by_cell(here.index + 1));
    }
    return cells;
  }

  Model model;
  Sample sample;
  Numbers plane, f;
  std::size_t bytes;
};

/// The greatest difference, over the greatest value.
double mismatch(const Numbers& expected, const Numbers& found) {
  EXPECT_EQ(found.size(), expected.size());
  double largest = 0;
  double difference = 0;
  for (std::size_t n = 0; n < expected.size(); ++n) {
    largest = std::max(largest, std::abs(expected[n]));
    if (std::isnan(found.at(n)) != std::isnan(expected[n])) return infinity;
    difference = std::max(difference, std::abs(found.at(n) - expected[n]));
  }
  return difference == 0 ? 0 : difference / largest;
}

/// Numbers that are measured against the same scale go together.
std::map<std::string, Numbers> outputs_of(const Sample& sample, const Numbers& plane) {
  const Budget& budget = sample.budget;
  const auto with = [](const Gains& gains, double held) {
    return Numbers{held,         gains.walls,       gains.seam,       gains.buffers,
                   gains.source, gains.dissipation, gains.background, gains.heating,
                   gains.sink,   gains.collisions,  gains.passing};
  };
  const auto joined = [](Numbers first, const Numbers& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
  };
  return {{"time", {sample.time}},
          {"time step", {sample.time_step}},
          {"plane", plane},
          {"fluxes", joined(sample.heat_flux, sample.neoclassical_heat_flux)},
          {"particle flux", joined(sample.particle_flux, {sample.mean_particle_flux})},
          {"electron flux", joined(sample.electron_heat_flux, {sample.mean_electron_heat_flux})},
          {"electron moments", joined(sample.electron_density, sample.electron_temperature)},
          {"flow coefficient", joined(sample.flow_coefficient, {sample.mean_flow_coefficient})},
          {"neoclassical chi", joined(sample.neoclassical_chi, {sample.mean_neoclassical_chi})},
          {"moments", joined(sample.parallel_flow, sample.density)},
          {"temperature", sample.temperature},
          {"chi", sample.chi},
          {"radial field", sample.radial_field},
          {"mode power", sample.mode_power},
          {"rates", joined(sample.growth_rate, sample.frequency)},
          {"radial power", sample.radial_power},
          {"particles", with(budget.particle_gains, budget.total_particles * 1e-3)},
          {"energy", with(budget.energy_gains, budget.field_energy)},
          {"square norm", {budget.square_norm}},
          {"negative f", {budget.negative_particles}},
          {"least f", {budget.least_f}}};
}

/// Returns the greatest mismatch of the distribution.
double expect_agreement(const Stepped& alone, const Stepped& shared, double rounding) {
  EXPECT_EQ(shared.sample.steps, 100U);
  const Geometry& part = shared.model.geometry;
  const double of_f = mismatch(alone.cells_of(part), shared.cells_of(part));
  EXPECT_LE(of_f, rounding);
  const auto found = outputs_of(shared.sample, shared.plane);
  for (const auto& [name, expected] : outputs_of(alone.sample, alone.plane))
    EXPECT_LE(mismatch(expected, found.at(name)), rounding) << name;
  return of_f;
}

class PlasmaRanks : public DeviceTest {
 protected:
  void expect_every_split_to_agree(const Case& given) {
    const Stepped alone(given, device(), {});
    Device shared = choose_device(GetParam(), 1, comm::world());
    const int ranks = shared.ranks.size();
    double worst = 0;
    int tried = 0;
    for (int mu = 1; mu <= ranks; ++mu) {
      const Split split{mu, ranks / mu, ranks == 1};
      if (ranks % mu != 0 || mu > alone.grid().ions ||
          ghosts * split.theta > alone.grid().theta.count)
        continue;
      SCOPED_TRACE(fmt::format("split {},{}", split.mu, split.theta));
      shared.overlap = true;
      const Stepped run(given, shared, split);
      worst = std::max(worst, expect_agreement(alone, run, rounding_of(given)));
      EXPECT_TRUE(ranks == 1 || run.bytes < alone.bytes);
      ++tried;
      if (!run.grid().exchanges) continue;
      shared.overlap = false;
      EXPECT_TRUE(Stepped(given, shared, split).f == run.f) << "overlap has changed a bit";
    }
    EXPECT_GT(tried, 0);
    worst = shared.ranks.reduced(worst, comm::Reduction::most);
    if (shared.ranks.first()) fmt::print("delta f differs by {:.1e} in {} splits\n", worst, tried);
  }

  /// Bit for bit on the same ranks, and to rounding on one CPU.
  static void expect_to_resume(const Case& given, uint64_t steps, double end) {
    const Device shared = choose_device(GetParam(), 1, comm::world());
    const Scratch scratch;
    std::string file = scratch.path() / "checkpoint.h5";
    shared.ranks.broadcast(file);
    const auto finish = [&](Simulation& simulation) {
      simulation.advance_to(end);
      const Sample sample = simulation.sample();
      return outputs_of(sample, simulation.poloidal_plane());
    };
    const auto resumed = [&](const Device& on) {
      Simulation simulation(given, on);
      simulation.restore(CheckpointReader(file, on.ranks));
      EXPECT_EQ(simulation.steps(), steps);
      return finish(simulation);
    };

    Simulation straight(given, shared);
    static_cast<void>(straight.sample());
    const auto expected = finish(straight);
    Simulation paused(given, shared);
    static_cast<void>(paused.sample());
    paused.advance_towards(end, steps);
    EXPECT_LT(paused.time(), 0.9 * end);
    CheckpointWriter writer(file, shared.ranks);
    paused.save(writer);
    writer.commit();

    EXPECT_EQ(finish(paused), expected);
    EXPECT_EQ(resumed(shared), expected);
    const auto on_one_cpu = resumed(choose_device(DeviceRequest::cpu, 1));
    for (const auto& [name, values] : expected)
      EXPECT_LE(mismatch(values, on_one_cpu.at(name)), rounding_of(given)) << name;
    shared.ranks.wait_for_all();
  }
};

TEST_P(PlasmaRanks, TurbulenceWithSourcesAgreesWithOneRank) {
  expect_every_split_to_agree(turbulence());
}

TEST_P(PlasmaRanks, LinearModeWithExactPolarisationAgreesWithOneRank) {
  expect_every_split_to_agree(linear());
}

TEST_P(PlasmaRanks, ZonalFlowAgreesWithOneRank) { expect_every_split_to_agree(zonal()); }

TEST_P(PlasmaRanks, HeatedCollisionalHybridRunAgreesWithOneRank) {
  // It has over two passes, if this has over the thousand that are allowed.
  Case denser = heated();
  denser.collisions.nu_star *= 500;
  EXPECT_THROW(Simulation(denser, device()), InputError);
  const Gains gains = Stepped(heated(), device(), {}).sample.budget.energy_gains;
  for (const double gain : {gains.heating, gains.sink, gains.collisions, gains.passing})
    EXPECT_GT(std::abs(gain), 1e3 * rounding_of(heated()) * std::abs(gains.total()));
  expect_every_split_to_agree(heated());
}

TEST_P(PlasmaRanks, MixedPrecisionAgreesWithOneRank) {
  expect_every_split_to_agree(heated(Precision::mixed));
}

TEST_P(PlasmaRanks, CheckpointBetweenSamplesResumesOnAnyRanksAndDevice) {
  expect_to_resume(turbulence(), 3, 0.6);
}

TEST_P(PlasmaRanks, CheckpointBetweenFitsOfTheBathResumesInEitherPrecision) {
  for (const Precision precision : {Precision::full, Precision::mixed})
    expect_to_resume(heated(precision), fit_interval + 3, 3);
}

TERCET_ON_EACH_DEVICE(PlasmaRanks);

}  // namespace
}  // namespace tercet::plasma
