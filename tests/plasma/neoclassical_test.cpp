// Axisymmetric runs with collisions, against the drift-kinetic code NEO.
#include "devices.hpp"
#include "plasma/simulation.hpp"

namespace tercet::plasma {
namespace {

Case neoclassical(double nu_star) {
  Case given{.run = Run::neoclassical,
             .equilibrium = {400, 0.36, {1.4}},
             .profiles = {2, 2},
             .domain = {.r = {0.38, 0.62}, .v_max = 4.5},
             .grid = {16, 12, 1, 20, 6},
             .dissipation = {0.02, 0.2, 0, 0.2, 2},
             .output = {.r = {0.47, 0.53}}};
  given.profiles.neoclassical_drive = true;
  given.collisions.nu_star = nu_star;
  return given;
}

using PlasmaNeoclassicalRun = DeviceTest;

// NEO's values are for its exact test-particle operator with model restoring terms, on a Miller
// circle with q = 1.4 and epsilon = 0.18.
TEST_P(PlasmaNeoclassicalRun, AgreesWithNeo) {
  for (const auto& [nu_star, heat, flow] : {std::array{1., 0.697, 0.118}, {3., 0.479, -0.286}}) {
    Simulation simulation(neoclassical(nu_star), device());
    constexpr int samples = 60;
    Sample mean;
    for (int n = 0; n < samples; ++n) {
      simulation.advance_to(45 + 0.5 * n);
      const Sample now = simulation.sample();
      for (const auto member :
           {&Sample::mean_chi, &Sample::mean_neoclassical_chi, &Sample::mean_flow_coefficient,
            &Sample::mean_particle_flux, &Sample::mean_neoclassical_heat_flux})
        mean.*member += now.*member / samples;
    }
    // chi = 2 K2 q^2 rho_i^2 nu_i/epsilon^1.5 = 2 K2 q nu* rho_i^2 v_ti/R0
    const double coefficient = mean.mean_neoclassical_chi / (0.36 * 2 * 1.4 * nu_star);
    EXPECT_NEAR(coefficient / heat, 1, 0.1);
    EXPECT_NEAR(mean.mean_flow_coefficient, flow, 0.05);
    EXPECT_LT(std::abs(mean.mean_chi / mean.mean_neoclassical_chi), 0.01);
    EXPECT_LT(std::abs(mean.mean_particle_flux / mean.mean_neoclassical_heat_flux), 0.01);
    RecordProperty(testing::PrintToString(nu_star),
                   testing::PrintToString(std::array{coefficient, mean.mean_flow_coefficient}));
  }
}

TEST_P(PlasmaNeoclassicalRun, TakesNoHeatFromTheInnerWallIfItIsFluxDriven) {
  Case given = neoclassical(3);
  // The sparing of n = 0 lags, which adds to the buffer's heat capacity in proportion to this.
  given.dissipation.buffer_rate = 0.2;
  given.heating = {1e-20, {0.45, 0.5}};
  Simulation simulation(given, device());
  const Axes& axes = simulation.axes();
  constexpr std::size_t middle = 8;
  // Up to the face below the middle cell, in a power times R0/v_ti.
  const auto stored = [&](const Sample& sample) {
    double sum = 0;
    for (std::size_t i = 0; i < middle; ++i)
      sum += 1.5 * sample.density[i] * sample.temperature[i] * axes.area[i];
    return sum * (axes.r[1] - axes.r[0]) * 400 * 400 * 0.36;
  };
  const double first = stored(simulation.sample());
  double carried = 0;
  for (int n = 0; n < 60; ++n) {
    simulation.advance_to(0.5 * n + 0.25);
    const Sample now = simulation.sample();
    for (const std::size_t i : {middle - 1, middle})
      carried += 0.25 * (now.heat_flux[i] + now.neoclassical_heat_flux[i]) * axes.area[i];
  }
  simulation.advance_to(30);
  const Sample last = simulation.sample();
  const Gains& gains = last.budget.energy_gains;
  const double ratio = (first - stored(last)) / carried;
  EXPECT_NEAR(ratio, 1, 0.1);
  EXPECT_NEAR(gains.buffers / gains.walls, -1, 0.1);
  RecordProperty("ratios", testing::PrintToString(std::array{ratio, gains.buffers / gains.walls}));
}

TEST_P(PlasmaNeoclassicalRun, GivesElectronsNoHeatFromTheInnerWallEither) {
  Case given = neoclassical(3);
  given.electrons = {ElectronModel::hybrid, 4};
  given.profiles.te_over_ti = 2;
  given.dissipation.buffer_rate = 0.2;
  given.heating = {1e-20, {0.45, 0.5}};
  Simulation simulation(given, device());
  simulation.advance_to(10);
  const Gains gains = simulation.sample().budget.energy_gains;
  EXPECT_NEAR(gains.buffers / gains.walls, -1, 0.1);
  RecordProperty("ratio", testing::PrintToString(gains.buffers / gains.walls));
}

TERCET_ON_EACH_DEVICE(PlasmaNeoclassicalRun);

}  // namespace
}  // namespace tercet::plasma
