// The heat source, the sink, and the budgets of a flux-driven run.
#include <numeric>

#include "devices.hpp"
#include "plasma/simulation.hpp"
#include "velocity_space.hpp"

namespace tercet::plasma {
namespace {

Case heated() {
  Case given = small_cyclone();
  given.equilibrium.inverse_rho_star = 60;
  given.domain = {.wedge = 6, .r = {0.3, 0.7}, .v_max = 5};
  given.grid = {20, 8, 8, 16, 5};
  given.heating = {100, {0.38, 0.5}};
  return given;
}

Case with_layers(Case given) {
  given.dissipation.buffer_width = 0.15;
  given.dissipation.buffer_rate = 1;
  given.sink = {2, 0.3};
  return given;
}

/// In n_ref T_ref rho_i^3, for a time in R0/v_ti.
double input_of(const Case& given, double time) {
  return given.heating.power * time * given.equilibrium.inverse_rho_star / given.equilibrium.aspect;
}

using PlasmaHeating = DeviceTest;

TEST_P(PlasmaHeating, AddsItsPowerInItsRangeAndNoParticlesOrMomentum) {
  Case given = heated();
  given.time.step = 0.5;
  const StillRig rig(given, device());
  rig.set([](const Cell&, const Particle&) { return 0; });
  const std::vector<double> before = rig.distribution();
  rig.backend().advance_to(1);
  EXPECT_LT(rig.largest_change(before, density_of), 1e-13);
  EXPECT_LT(rig.largest_change(before, momentum_of), 1e-13);

  const Grid& grid = rig.grid();
  const std::vector<double> f = rig.distribution();
  const std::vector<double> energies = rig.integrals([&](const Cell& cell, const Particle&) {
    const double own = f[rig.index(cell)];
    EXPECT_EQ(own != 0, given.heating.r.holds(grid.r.at(cell.r) / 60));
    return rig.geometry().orbit(cell, cell.v).energy() * own;
  });
  const double cell = grid.r.spacing * grid.theta.spacing * grid.alpha.spacing;
  const double added = given.domain.wedge * cell * std::reduce(energies.begin(), energies.end());
  EXPECT_NEAR(added / input_of(given, 1), 1, 1e-12);
  EXPECT_NEAR(rig.backend().read(rig.state().tallies).front().energy.heating / added, 1, 1e-12);
}

TEST_P(PlasmaHeating, SinkDampsAllAndTheInnerBufferOnlyWaves) {
  Case given = with_layers(heated());
  given.heating.power = 1e-20;
  given.time.step = 0.05;
  const StillRig rig(given, device());
  const auto layer = [](int cells_from_wall, double width) {
    return square(greater(1 - (cells_from_wall + 0.5) / (20 * width), 0.));
  };
  // v - its mean, which holds no particles.
  std::vector<double> means =
      rig.integrals([](const Cell&, const Particle& p) { return p.v * p.maxwellian; });
  const auto densities = rig.integrals([](const Cell&, const Particle& p) { return p.maxwellian; });
  for (std::size_t n = 0; n < means.size(); ++n) means[n] /= densities[n];
  const auto at_time = [&](double time, const Cell& cell, const Particle& p) {
    const double outer = layer(19 - cell.r, 0.15) + 2 * layer(19 - cell.r, 0.3);
    const double wave = std::cos(2 * pi * cell.alpha / 8) * exp(-layer(cell.r, 0.15) * time);
    const double mean = at(means, rig.grid().by_alpha(rig.grid().point_of(cell)));
    return exp(-outer * time) * (1 + wave) * (p.v - mean) * p.maxwellian;
  };
  rig.set([&](const Cell& cell, const Particle& p) { return at_time(0, cell, p); });
  rig.backend().advance_to(1);
  const std::vector<double> f = rig.distribution();
  double error = 0;
  rig.each_cell([&](const Cell& cell) {
    error = greater(std::abs(f[rig.index(cell)] - at_time(1, cell, rig.particle(cell))), error);
  });
  EXPECT_LT(error, 1e-6);
}

TEST_P(PlasmaHeating, CollisionalTurbulenceBalancesItsParticlesAndItsPower) {
  Case given = with_layers(heated());
  given.grid.theta = 12;
  given.dissipation = {0.1, 0.2, 0.2, 0.15, 1};
  given.collisions.nu_star = 1;
  given.profiles.neoclassical_drive = true;
  given.start = {.centre = 0.5, .width = 0.1, .amplitude = 0.1};
  Simulation simulation(given, device());
  const Budget first = simulation.sample().budget;
  simulation.advance_to(8);
  const Budget last = simulation.sample().budget;
  const Gains& gains = last.energy_gains;
  const double input = input_of(given, 8);
  const double stored =
      last.kinetic_energy + last.field_energy - first.kinetic_energy - first.field_energy;
  const double strict =
      (input + gains.sink + gains.walls + gains.seam + gains.buffers - stored) / input;
  EXPECT_LT(std::abs(last.particle_error) / last.total_particles, 1e-12);
  EXPECT_LT(std::abs(last.energy_error) / input, 0.01);
  EXPECT_LT(std::abs(strict), 0.05);
  EXPECT_GT(std::abs(gains.sink) / input, 0.1);
  RecordProperty("errors",
                 testing::PrintToString(std::array{last.particle_error / last.total_particles,
                                                   last.energy_error / input, strict}));
}

TERCET_ON_EACH_DEVICE(PlasmaHeating);

}  // namespace
}  // namespace tercet::plasma
