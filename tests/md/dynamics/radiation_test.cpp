#include <gmock/gmock.h>

#include "core/errors.hpp"
#include "md/dynamics/cases.hpp"

namespace tercet::md {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

using Radiation = MdTest;
TERCET_ON_EACH_DEVICE(Radiation);

constexpr std::array couplings{BoundaryCoupling::langevin_and_direct, BoundaryCoupling::langevin,
                               BoundaryCoupling::gaussian, BoundaryCoupling::direct};

bool is_direct(BoundaryCoupling coupling) {
  return coupling == BoundaryCoupling::direct || coupling == BoundaryCoupling::langevin_and_direct;
}

bool is_near_face(const Frame& frame, std::size_t atom, double width) {
  return largest_of(absolute(frame.positions[atom])) >= frame.cell.x.x / 2 - width;
}

/// Of the atoms of a cubic cell that are in the layer, or of the others.
double temperature_of(const Case& made, const Frame& frame, bool layer) {
  double twice_energy = 0;
  double freedom = layer ? -3 : 0;
  for_each_atom(made.system.field, [&](uint32_t atom, const Site& site) {
    if (is_near_face(frame, atom, made.settings.boundary_thermostat->width) != layer) return;
    twice_energy += site.mass * square(norm(frame.velocities[atom]));
    freedom += 3;
  });
  return twice_energy / (freedom * boltzmann);
}

TEST_P(Radiation, AnImpactFollowsItsStepAndLeavesNoMomentum) {
  Case made = argon(3);
  made.system.field.vdw.clear();
  made.settings.ensemble.fixed_centre_of_mass = false;
  made.settings.impact = {7, 4, 5e4, {3, 0, -4}};
  Simulation simulation = start(made);
  const Frame first = simulation.frame()();
  simulation.advance_to(4);
  EXPECT_EQ(rms_difference(simulation.frame()().velocities, first.velocities), 0);

  std::vector<Vec3d> wanted = first.velocities;
  wanted[7] = sqrt(2 * 5e4 / 39.948) * Vec3d{0.6, 0, -0.8};
  Vec3d mean{};
  for (const Vec3d velocity : wanted) mean = mean + 1. / 27 * velocity;
  for (Vec3d& velocity : wanted) velocity = velocity - mean;
  for (const uint64_t step : {5U, 30U}) {
    simulation.advance_to(step);
    EXPECT_LT(rms_difference(simulation.frame()().velocities, wanted), 1e-12);
  }
}

TEST_P(Radiation, AnImpactSurvivesStepsThatAreRetaken) {
  Case made = iron(4);
  made.settings.impact = {0, 3, 100 * electron_volt, {1, 3, 5}};
  made.settings.timestep = 0.0005;
  made.settings.skin = 0.4;
  Simulation plain = start(made);
  made.settings.tuning.list_lifetime = 16;
  Simulation retaken = start(made);
  for (Simulation* simulation : {&plain, &retaken}) simulation->advance_to(30);
  EXPECT_LT(retaken.list_lifetime(), 16);
  EXPECT_LT(rms_difference(retaken.frame()().velocities, plain.frame()().velocities), 1e-8);
}

TEST_P(Radiation, AStruckCoreTakesItsShellAlong) {
  Case made = oxide(0.2);
  made.settings.ensemble.temperature = 0;
  made.settings.timestep = 1e-7;
  made.settings.impact = {1, 0, 50 * electron_volt, {1, 0, 0}};
  Simulation simulation = start(made);
  simulation.advance_to(1);
  const double share = 1 - 16 / (32 * (24.305 + 16));
  EXPECT_NEAR(simulation.sample().kinetic / (50 * electron_volt), share, 1e-6);
  EXPECT_LT(simulation.sample().shell_temperature, 1e-3);
}

TEST_P(Radiation, RefusesAtomsThatCannotBeStruck) {
  const auto expect_refused = [&](Case made, uint32_t atom, const char* reason) {
    made.settings.impact = {atom, 0, 1};
    EXPECT_THAT([&] { static_cast<void>(start(made)); },
                ThrowsMessage<InputError>(HasSubstr(reason)));
  };
  expect_refused(oxide(0.2), 2, "on atom 3 (Os)");
  expect_refused(water(3, Held::as_body), 0, "on atom 1 (O)");
  expect_refused(argon(3), 27, "expected 1 to 27");
}

TEST_P(Radiation, TenKevRecoilsConserveEnergyWithAVariableTimestep) {
  for (const Vec3d direction : {Vec3d{1, 1, 1}, Vec3d{1, 0.02, 0}, Vec3d{1, 3, 5}}) {
    Case made = iron(6);
    constexpr double energy = 1e4 * electron_volt;
    made.settings.precision = Precision::mixed;
    made.settings.impact = {0, 0, energy, direction};
    made.settings.variable_timestep = VariableTimestep{};
    Simulation simulation = start(made);
    const double before = simulation.sample().conserved();
    simulation.advance_to(1);
    EXPECT_NEAR(simulation.frame()().displacements[0], 0.065, 0.035);
    EXPECT_NEAR(simulation.sample().conserved() - before, energy * 431 / 432, 1e-3 * energy);
    EXPECT_LT(energy_error(simulation, 600), 4e-3 * energy);
  }
}

TEST_P(Radiation, TheBoundaryThermostatSetsItsLayerAndNothingElse) {
  Case made = iron(6);
  Simulation plain = start(made);
  plain.advance_to(1);
  const Frame untouched = plain.frame()();
  for (const BoundaryCoupling coupling : couplings) {
    made.settings.boundary_thermostat = {coupling, 2, 900};
    Simulation simulation = start(made);
    simulation.advance_to(1);
    const Frame frame = simulation.frame()();
    EXPECT_NEAR(temperature_of(made, frame, true), 900, 5);
    EXPECT_LT(norm(momentum_of(made, frame)), 1e-9);
    double squares = 0;
    double fourths = 0;
    double count = 0;
    for (std::size_t atom = 0; atom < frame.positions.size(); ++atom) {
      if (is_near_face(frame, atom, 2)) {
        squares += square(norm(frame.velocities[atom]));
        fourths += std::pow(norm(frame.velocities[atom]), 4);
        ++count;
      } else {
        EXPECT_EQ(norm(frame.velocities[atom] - untouched.velocities[atom]), 0);
      }
    }
    // Maxwell's speeds have <v^4> = 5/3 <v^2>^2.
    const bool equal = is_direct(coupling);
    EXPECT_NEAR(count * fourths / square(squares), equal ? 1 : 5. / 3, equal ? 0.03 : 0.3);
  }
}

TEST_P(Radiation, TheBoundaryThermostatDrainsAHotInterior) {
  for (const BoundaryCoupling coupling : couplings) {
    Case made = iron(5);
    made.settings.precision = Precision::mixed;
    made.settings.ensemble.temperature = 2000;
    made.settings.boundary_thermostat = {coupling, 1.7, 100};
    Simulation simulation = start(made);
    double mean = 0;
    for (uint64_t step = 1110; step <= 1200; step += 10) {
      simulation.advance_to(step);
      mean += temperature_of(made, simulation.frame()(), false) / 10;
    }
    // An atom of fixed speed has two degrees of freedom left, with the energy of three.
    EXPECT_NEAR(mean, is_direct(coupling) ? 150 : 100, 20);
    EXPECT_EQ(simulation.warnings().size(), is_direct(coupling) ? 1 : 0);
  }
}

TEST_P(Radiation, TheBoundaryThermostatCountsTheFreedomOfMolecules) {
  for (const Held held : {Held::as_body, Held::by_triangle, Held::by_constraints}) {
    Case made = polarisable_water(4, held, 0.05);
    made.settings.timestep = 0.0001;
    made.settings.ensemble.temperature = 0;
    made.settings.boundary_thermostat = {BoundaryCoupling::gaussian, 7.1, 500};
    Simulation simulation = start(made);
    simulation.advance_to(1);
    EXPECT_NEAR(simulation.sample().temperature, 500, 5);
    EXPECT_LT(simulation.sample().shell_temperature, 1e-6);
  }
}

}  // namespace
}  // namespace tercet::md
