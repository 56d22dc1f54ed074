// Whole runs: budgets, equilibria, and agreement between devices.
#include "plasma/simulation.hpp"

#include "devices.hpp"
#include "plasma/demands.hpp"
#include "plasma/diagnostics/sampler.hpp"
#include "plasma/vlasov/perturbation.hpp"
#include "rig.hpp"

namespace tercet::plasma {
namespace {

/// Small and strongly driven, so that it saturates early. Every term is on.
Case turbulent() {
  Case given = small_cyclone();
  given.equilibrium.inverse_rho_star = 60;
  given.profiles = {12, 2.23};
  given.domain = {.wedge = 6, .r = {0.3, 0.7}, .v_max = 5};
  given.grid = {16, 12, 8, 16, 4};
  given.dissipation = {0.2, 0.3, 0.3, 0.1, 1};
  given.source_rate = 0.035;
  given.start = {.centre = 0.5, .width = 0.1, .amplitude = 0.02};
  return given;
}

/// With no sources or losses until t = 4. Surface 24 is at r = a/2.
Case clear_of_the_walls() {
  Case given = turbulent();
  given.dissipation = {};
  given.source_rate = 0;
  given.domain.r = {0.2, 0.8};
  given.grid = {49, 16, 8, 20, 5};
  given.start.width = 0.06;
  return given;
}

struct Errors {
  double particles = 0;  ///< over all particles
  double energy = 0;     ///< over the peak field energy
  Budget last;
};

/// The largest errors up to each of `ends`. By the first, the field energy must have peaked and
/// fallen.
std::vector<Errors> errors_through_saturation(const Case& given, const Device& device,
                                              const std::vector<int>& ends) {
  Simulation simulation(given, device);
  const double first = simulation.sample().budget.field_energy;
  std::vector<Errors> errors;
  double particles = 0;
  double energy = 0;
  double peak = 0;
  double fall = 0;
  for (int time = 1; time <= ends.back(); ++time) {
    simulation.advance_to(time);
    const Budget budget = simulation.sample().budget;
    particles = std::max(particles, std::abs(budget.particle_error) / budget.total_particles);
    energy = std::max(energy, std::abs(budget.energy_error));
    peak = std::max(peak, budget.field_energy);
    fall = std::max(fall, peak - budget.field_energy);
    if (time != ends[errors.size()]) continue;
    EXPECT_GT(peak, 30 * first);
    EXPECT_GT(fall, 0.25 * peak);
    errors.push_back({particles, energy / peak, budget});
  }
  return errors;
}

/// After 100 steps that are well into the nonlinear regime.
std::vector<double> distribution_on(const Device& device, uint32_t alpha_points,
                                    Precision precision, std::optional<Tile> tile = {}) {
  Case given = turbulent();
  given.precision = precision;
  given.grid.alpha = alpha_points;
  // Many points in alpha are for the sake of the loops. They keep their spacing.
  if (alpha_points > 18) {
    given.domain.wedge = 1;
    given.grid = {9, 6, alpha_points, 9, 2};
  }
  given.start.amplitude = 0.2;
  given.time.step = 0.01;
  const Rig rig(given, device);
  if (tile) rig.backend().set_tile(*tile);
  rig.backend().perturb(0, first_perturbation(given, rig.geometry()));
  rig.backend().advance_to(1);
  EXPECT_EQ(rig.backend().read(rig.state().clock).front().steps, 100U);
  return rig.distribution();
}

/// The greatest difference, over the greatest value.
double mismatch(const std::vector<double>& expected, const std::vector<double>& found) {
  double largest = 0;
  double difference = 0;
  for (std::size_t n = 0; n < expected.size(); ++n) {
    largest = std::max(largest, std::abs(expected[n]));
    if (std::isnan(found.at(n))) return infinity;
    difference = std::max(difference, std::abs(found[n] - expected[n]));
  }
  return difference / largest;
}

using PlasmaRun = DeviceTest;

TEST_P(PlasmaRun, TurbulenceKeepsItsParticlesAndItsEnergy) {
  Case given = turbulent();
  // With 12 planes, the errors from theta and alpha cancel. After the first saturation, at t = 20,
  // the two grids have different bursts.
  given.grid = {16, 16, 8, 16, 4};
  const Errors coarse = errors_through_saturation(given, device(), {20}).front();
  given.grid = {24, 16, 12, 24, 4};
  const std::vector<Errors> both = errors_through_saturation(given, device(), {20, 36});
  const Errors& fine = both.front();
  const Errors& later = both.back();
  for (const Errors& errors : {coarse, later}) {
    EXPECT_LT(errors.particles, 1e-12);
    const Gains& gains = errors.last.particle_gains;
    for (const double gain : {gains.walls, gains.seam, gains.buffers, gains.source}) {
      EXPECT_GT(std::abs(gain), 1e-10 * errors.last.total_particles);
    }
  }
  EXPECT_LT(fine.energy, 0.05);
  EXPECT_LT(later.energy, 0.05);
  EXPECT_LT(fine.energy, coarse.energy / 2);
  RecordProperty("particles", testing::PrintToString(std::max(coarse.particles, later.particles)));
  RecordProperty("energy",
                 testing::PrintToString(std::array{coarse.energy, fine.energy, later.energy}));
}

TEST_P(PlasmaRun, SourceGivesBackWhatTheBuffersSeamAndWallsTake) {
  Case given = turbulent();
  given.dissipation.buffer_rate = 0;
  given.start.amplitude = 0.2;
  const auto gains = [&] {
    Simulation simulation(given, device());
    simulation.advance_to(4);
    return simulation.sample().budget.particle_gains;
  };
  // It lags them by two steps, on average.
  const Gains leaks = gains();
  EXPECT_NEAR(leaks.source / (leaks.seam + leaks.walls), -1, 0.1);
  given.dissipation.buffer_rate = 1;
  const Gains all = gains();
  EXPECT_NEAR(all.source / (all.seam + all.walls + all.buffers), -1, 0.1);
}

TEST_P(PlasmaRun, HeatFluxAccountsForTheEnergyThatCrossesASurface) {
  const Case given = clear_of_the_walls();
  const Geometry geometry(given);
  const auto volume = [&](int i) { return geometry.surface(i).area; };
  // Of 3 n T/2 - 5 n T0/2, outside the middle surface, which has the temperature T0 = 1.
  const auto heat_outside = [&](const Sample& sample) {
    double sum = 0;
    for (int i = 24; i < 49; ++i) {
      sum += (i == 24 ? 0.5 : 1) * volume(i) * at(sample.density, i) *
             (1.5 * at(sample.temperature, i) - 2.5);
    }
    return sum * geometry.grid.r.spacing;
  };
  Simulation simulation(given, device());
  Sample last = simulation.sample();
  const double before = heat_outside(last);
  double crossed = 0;
  for (int k = 1; k <= 20; ++k) {
    simulation.advance_to(0.2 * k);
    const Sample now = simulation.sample();
    for (const Sample& end : {last, now}) {
      crossed += 0.1 * geometry.equilibrium.major_radius() * volume(24) *
                 (end.heat_flux[24] + end.neoclassical_heat_flux[24]) / square(60.);
    }
    last = now;
  }
  EXPECT_NEAR((heat_outside(last) - before) / crossed, 1, 0.1);
  EXPECT_NEAR(
      last.chi[24] * last.density[24] * last.temperature[24] * last.temperature_gradient[24] * 0.36,
      last.heat_flux[24], 1e-9 * last.heat_flux[24]);
  RecordProperty("heat", testing::PrintToString((heat_outside(last) - before) / crossed));
}

TEST_P(PlasmaRun, TurbulenceMovesToroidalMomentumAndMakesNone) {
  const Case given = clear_of_the_walls();
  const Rig rig(given, device());
  const Grid& grid = rig.grid();
  rig.backend().perturb(0, first_perturbation(given, rig.geometry()));
  rig.backend().advance_to(4);
  const std::vector<double> f = rig.distribution();
  const Equilibrium& equilibrium = rig.geometry().equilibrium;
  std::vector<double> flux{0};
  for (int i = 1; i < grid.r.count; ++i) {
    flux.push_back(flux.back() +
                   grid.r.spacing * equilibrium.flux_slope(grid.r.at(i) - grid.r.spacing / 2));
  }
  std::vector<double> momenta(flux.size());
  rig.each_cell([&](const Cell& cell) {
    const double each =
        grid.v.at(cell.v) * equilibrium.current() / rig.geometry().node(cell).field -
        (at(flux, cell.r) - flux[24]);
    at(momenta, cell.r) +=
        each * rig.geometry().mu(cell.mu).weight * rig.jacobian(cell) * f[rig.index(cell)];
  });
  double net = 0;
  double moved = 0;
  for (const double momentum : momenta) {
    net += momentum;
    moved += std::abs(momentum);
  }
  EXPECT_LT(std::abs(net) / moved, 0.02);
  RecordProperty("momentum", testing::PrintToString(net / moved));
}

TEST_P(PlasmaRun, NoTileChangesABit) {
  for (const Precision precision : {Precision::full, Precision::mixed}) {
    for (const uint32_t points : {12U, 72U}) {
      const std::vector<double> usual = distribution_on(device(), points, precision);
      // None of them divides the grid.
      for (const Tile tile :
           {Tile::within(128, 8, 3), Tile::within(8, 5, 1), Tile::within(64, 1, 7),
            Tile::within(staged_tile_threads, 7, 7), Tile::within(staged_tile_threads, 16, 1)})
        EXPECT_TRUE(distribution_on(device(), points, precision, tile) == usual) << tile.alpha;
    }
  }
}

TEST_P(PlasmaRun, NoTileChangesABitWhenABlockTakesSeveral) {
  // Over 200 tiles, with whole rows and with parts of them, and an even and an odd count in v.
  for (const Case::Points grid : {Case::Points{42, 18, 64, 8, 4}, {34, 10, 128, 11, 4}}) {
    for (const Precision precision : {Precision::full, Precision::mixed}) {
      Case given = turbulent();
      given.precision = precision;
      given.domain.wedge = 1;
      given.grid = grid;
      given.time.step = 0.005;
      const Rig rig(given, device());
      const auto stepped = [&](Tile tile) {
        rig.backend().set_tile(tile);
        rig.backend().perturb(0, first_perturbation(given, rig.geometry()));
        Clock clock = rig.backend().read(rig.state().clock).front();
        clock.time = 0;
        clock.steps = 0;
        rig.backend().memory().copy(rig.state().clock, &clock, 1);
        rig.backend().advance_to(0.01);
        return rig.distribution();
      };
      const std::vector<double> unstaged = stepped(Tile::within(max_tile_threads, 32, 2));
      EXPECT_GT(std::ranges::max(unstaged), 0);
      for (const int across : {16, 8})
        EXPECT_TRUE(stepped(Tile::within(staged_tile_threads, across, 4)) == unstaged) << across;
    }
  }
}

TEST_P(PlasmaRun, LinearRunIsUnchangedByScalingItsPerturbation) {
  const auto last_sample = [&](double amplitude) {
    Case given = turbulent();
    given.run = Run::linear;
    given.start.amplitude = amplitude;
    Simulation simulation(given, device());
    Sample sample = simulation.sample();
    for (int time = 1; time <= 8; ++time) {
      simulation.advance_to(time);
      sample = simulation.sample();
    }
    return sample;
  };
  const Sample small = last_sample(1e-12);
  const Sample large = last_sample(1e-6);
  EXPECT_EQ(small.log_reduction, 0);
  EXPECT_GT(large.log_reduction, 0);
  EXPECT_NEAR(large.growth_rate[0], small.growth_rate[0], 1e-6);
  EXPECT_NEAR(std::log(large.mode_power[0] / small.mode_power[0]) / 2 + large.log_reduction,
              std::log(1e6), 1e-6);
}

TEST_P(PlasmaRun, EquilibriumStaysExactlyAtRest) {
  const auto norm_after_steps = [&](Maxwellian maxwellian, bool drive) {
    Case given = turbulent();
    given.start.amplitude = 0;
    given.profiles.maxwellian = maxwellian;
    given.profiles.neoclassical_drive = drive;
    Simulation simulation(given, device());
    simulation.advance_to(0.5);
    const Sample sample = simulation.sample();
    EXPECT_GT(sample.steps, 10U);
    return sample.budget.square_norm;
  };
  EXPECT_EQ(norm_after_steps(Maxwellian::canonical, false), 0);
  EXPECT_EQ(norm_after_steps(Maxwellian::local, false), 0);
  EXPECT_GT(norm_after_steps(Maxwellian::local, true), 0);
}

TEST_P(PlasmaRun, AgreesWithOneCpuThreadOverAHundredSteps) {
  for (const uint32_t points : {8U, 9U, 18U, 64U, 100U}) {
    const Device own = device().gpu ? device() : choose_device(DeviceRequest::cpu, 2);
    const double difference =
        mismatch(distribution_on(choose_device(DeviceRequest::cpu, 1), points, Precision::full),
                 distribution_on(own, points, Precision::full));
    EXPECT_LE(difference, device().gpu ? 1e-11 : 0) << points;
    RecordProperty("difference", testing::PrintToString(difference));
  }
}

TEST_P(PlasmaRun, MixedPrecisionDiffersOnlyByItsRounding) {
  for (const uint32_t points : {8U, 9U, 18U, 64U}) {
    const double difference = mismatch(distribution_on(device(), points, Precision::full),
                                       distribution_on(device(), points, Precision::mixed));
    EXPECT_GT(difference, 1e-9) << points;
    EXPECT_LT(difference, 1e-5) << points;
    RecordProperty("difference", testing::PrintToString(difference));
  }
}

TEST_P(PlasmaRun, StopsAtTheStepThatMeetsANan) {
  const Rig rig(turbulent(), device());
  rig.backend().perturb(0, first_perturbation(turbulent(), rig.geometry()));
  rig.backend().advance_to(0.5);
  const uint64_t steps = rig.backend().read(rig.state().clock).front().steps;
  const double nan = std::numeric_limits<double>::quiet_NaN();
  rig.backend().memory().copy(rig.state().f[0] + rig.index(Cell{{rig.grid().site(1, 3, 5), 2}, 7}),
                              &nan, 1);
  rig.backend().advance_to(100);
  const Clock clock = rig.backend().read(rig.state().clock).front();
  EXPECT_EQ(clock.fault, Fault::not_finite);
  EXPECT_EQ(clock.steps, steps + 1);
}

TEST_P(PlasmaRun, ReportsTheDensityFlowAndTemperatureOfAShiftedMaxwellian) {
  Case given = turbulent();
  given.profiles = {};
  given.grid.mu = 10;
  const Model model(given);
  const Rig rig(given, device());
  rig.set_distribution([&](const Cell& cell) {
    const double v = rig.grid().v.at(cell.v);
    const double across = rig.geometry().mu(cell.mu).mu * rig.geometry().node(cell).field;
    const auto maxwellian = [&](double flow, double temperature) {
      return std::exp(-(square(v - flow) / 2 + across) / temperature) /
             std::pow(2 * pi * temperature, 1.5);
    };
    return 1.1 * maxwellian(0.05, 0.9) - maxwellian(0, 1);
  });
  const Sample sample = Sampler(given, model).sample(rig.backend());
  EXPECT_NEAR(sample.density[8], 1.1, 2e-3);
  EXPECT_NEAR(sample.parallel_flow[8], 0.05, 2e-3);
  EXPECT_NEAR(sample.temperature[8], 0.9, 2e-3);
}

TEST_P(PlasmaRun, HoldsTheMemoryThatItForetells) {
  Case given = turbulent();
  EXPECT_EQ(Simulation(given, device()).device_bytes(), demands_of(given).bytes);
  given.field.zonal_flows = false;
  given.profiles.neoclassical_drive = true;
  EXPECT_EQ(Simulation(given, device()).device_bytes(), demands_of(given).bytes);
}

TERCET_ON_EACH_DEVICE(PlasmaRun);

}  // namespace
}  // namespace tercet::plasma
