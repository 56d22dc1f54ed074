#include <gmock/gmock.h>

#include "core/errors.hpp"
#include "md/dynamics/cases.hpp"

namespace tercet::md {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

using Shells = MdTest;
TERCET_ON_EACH_DEVICE(Shells);

/// A frozen core with its shell, 3 Å from a frozen charge.
Case ion_near_charge(double shell_mass, double k2) {
  Case made = argon(5);
  made.system.field = {{"Q", "X", "Xs"},
                       {{.name = "ion",
                         .copies = 1,
                         .sites = {{0, 20, 1, true}, {1, 20, 1, true}, {2, shell_mass, -1}},
                         .shells = {{1, 2, k2}}}},
                       {}};
  made.positions() = {{3, 0, 0}, {}, {}};
  made.electrostatics().method = CoulombMethod::direct;
  made.settings.timestep = 0.0002;
  return made;
}

TEST_P(Shells, AdiabaticOnesStartColdAndHaveNoFreedom) {
  const Case made = oxide(0.2);
  Simulation simulation = start(made);
  EXPECT_EQ(simulation.degrees_of_freedom().total, 3 * 64 - 3);
  EXPECT_NEAR(simulation.sample().temperature, 1500, 1e-9);
  EXPECT_LT(simulation.sample().shell_temperature, 1e-12);
  EXPECT_LT(energy_error(simulation, 200), 1e-3 * simulation.sample().kinetic);

  const Frame frame = simulation.frame()();
  double sum = 0;
  for (std::size_t core = 1; core < 96; core += 3)
    sum += 0.2 * 15.8 / 16 * square(norm(frame.velocities[core + 1] - frame.velocities[core]));
  EXPECT_NEAR(simulation.sample().shell_temperature, sum / (96 * boltzmann), 1e-9);
  EXPECT_GT(sum, 0);
}

TEST_P(Shells, RescalingQuenchesTheirMotionAboutCores) {
  Case made = oxide(0.2);
  const Frame drawn = start(made).frame()();
  auto& velocities = made.system.configuration.velocities = drawn.velocities;
  for (std::size_t shell = 2; shell < 96; shell += 3) {
    const double side = shell % 2 == 0 ? 1 : -1;
    velocities[shell] = velocities[shell] + Vec3d{15.8 * side, 0, 0};
    velocities[shell - 1] = velocities[shell - 1] - Vec3d{0.2 * side, 0, 0};
  }
  made.settings.start.velocities = Velocities::keep;
  EXPECT_NEAR(start(made).sample().shell_temperature, 0.2 * 15.8 * 16 / (3 * boltzmann), 1e-9);
  made.settings.start.velocities = Velocities::rescale;
  Simulation simulation = start(made);
  EXPECT_NEAR(simulation.sample().shell_temperature, 1500e-4 / 3, 1e-5);
  EXPECT_NEAR(simulation.frame()().velocities[0].x, drawn.velocities[0].x, 1e-3);
}

TEST_P(Shells, RandomThermostatsHeatIonsAndNotTheirSprings) {
  for (const Coupling coupling : {Coupling::langevin, Coupling::andersen}) {
    Case made = oxide(4, 3);
    made.system.field.vdw.clear();
    made.electrostatics() = {};
    made.positions() = std::vector<Vec3d>();
    for (const Vec3d point : lattice(made.system.configuration.cell, 6, {{}})) {
      made.positions().insert(made.positions().end(), made.positions().size() % 3 == 0 ? 1 : 2,
                              point);
    }
    made.settings.timestep = 0.002;
    couple(made, EnsembleKind::nvt, coupling);
    made.settings.ensemble.thermostat_friction = 100;
    made.settings.ensemble.thermostat_time = 0.005;
    Simulation simulation = start(made);
    double mean = 0;
    for (uint64_t step = 10; step <= 1000; step += 10) {
      simulation.advance_to(step);
      mean += simulation.sample().temperature / 100;
    }
    EXPECT_NEAR(mean, 1500, 35);  // four standard errors
    EXPECT_LT(simulation.sample().shell_temperature, 1e-6);
  }
}

TEST_P(Shells, GoWithCoresInBodiesAndConstraints) {
  for (const Held held : {Held::as_body, Held::by_triangle, Held::by_constraints}) {
    for (const double shell_mass : {0., 0.4}) {
      Simulation simulation = start(polarisable_water(3, held, shell_mass));
      EXPECT_EQ(simulation.degrees_of_freedom().total, 6 * 27 - 3);
      EXPECT_NEAR(simulation.sample().temperature, 300, 1e-9);
      EXPECT_LT(simulation.sample().shell_temperature, 0.02);
      const double kinetic = simulation.sample().kinetic;
      EXPECT_LT(energy_error(simulation, 100), 5e-3 * kinetic);
    }
  }
}

TEST_P(Shells, RelaxToTheBalanceOfSpringAndField) {
  constexpr double k2 = 1e5;
  double arm = 0;
  for (int k = 0; k < 100; ++k) arm = coulomb_constant / (k2 * square(3 - arm));
  Case made = ion_near_charge(0, k2);
  made.settings.shell_relaxation.tolerance = 1e-5;
  Simulation simulation = start(made);
  EXPECT_NEAR(simulation.frame()().positions[2].x, arm, 1e-9);
  EXPECT_NEAR(simulation.sample().potential(), k2 / 2 * arm * arm - coulomb_constant / (3 - arm),
              1e-5);
}

TEST_P(Shells, RelaxedForcesAreTheGradientOfTheRelaxedEnergy) {
  Case made = smooth_oxide(0);
  Draws draws(5);
  for (std::size_t atom = 0; atom < 96; atom += 3)
    made.positions()[atom] = made.positions()[atom] + draws.vector(0.15);
  made.settings.shell_relaxation.tolerance = 1e-5;
  const Frame frame = start(made).frame()();
  const auto energy = [&](double h) {
    Case moved = made;
    moved.positions()[0].x += h;
    moved.positions()[1].x -= h;
    return start(moved).sample().potential();
  };
  EXPECT_NEAR((energy(1e-4) - energy(-1e-4)) / 2e-4, frame.forces[1].x - frame.forces[0].x,
              1e-6 * rms(frame.forces));
  EXPECT_EQ(norm(frame.forces[2]) + norm(frame.velocities[2]), 0);
}

TEST_P(Shells, RelaxedOnesConserveEnergyInFewPasses) {
  for (const Precision precision : {Precision::full, Precision::mixed}) {
    for (const bool barostat : {false, true}) {
      Case made = oxide(0);
      made.set_cutoff(3.9);
      made.settings.precision = precision;
      if (barostat) couple(made, EnsembleKind::npt, Coupling::mtk);
      Simulation simulation = start(made);
      const double kinetic = simulation.sample().kinetic;
      EXPECT_LT(energy_error(simulation, 100), 3e-3 * kinetic);
      const RelaxationTotals totals = simulation.relaxation_totals();
      EXPECT_EQ(totals.relaxations, 101);
      EXPECT_LT(totals.passes, 5 * totals.relaxations);
      EXPECT_THAT(simulation.warnings(), ElementsAre());
    }
  }
}

// The tolerance is on a sum over their number, so in a large system it is as loose as this.
TEST_P(Shells, ALooseToleranceDoesNotLetErrorsGrow) {
  Case made = smooth_oxide(0);
  made.settings.shell_relaxation.tolerance = 1e-3;
  Simulation tight = start(made);
  made.system.configuration.positions = tight.frame()().positions;
  made.settings.shell_relaxation.tolerance = 100;
  Simulation loose = start(made);
  for (Simulation* simulation : {&tight, &loose}) simulation->advance_to(60);
  const std::vector<Vec3d> forces = tight.frame()().forces;
  EXPECT_LT(rms_difference(loose.frame()().forces, forces), 3e-3 * rms(forces));
}

TEST_P(Shells, AToleranceBelowTheNoiseIsReportedAndGetsTheSameForces) {
  Case made = oxide(0);
  made.positions()[0].x += 0.2;
  made.settings.shell_relaxation.tolerance = 1e-6;
  const std::vector<Vec3d> forces = start(made).frame()().forces;
  made.settings.precision = Precision::mixed;
  Simulation simulation = start(made);
  EXPECT_THAT(simulation.warnings(), ElementsAre(HasSubstr("below the rounding noise")));
  EXPECT_LT(rms_difference(simulation.frame()().forces, forces), 1e-3 * rms(forces));
}

TEST_P(Shells, OneThatLeavesItsCoreIsNamed) {
  const auto names_both = AllOf(HasSubstr("The shell, atom 3 (Xs)"),
                                HasSubstr("its core, atom 2 (X)"), HasSubstr("too weak"));
  EXPECT_THAT([&] { static_cast<void>(start(ion_near_charge(0, 1e4))); },
              ThrowsMessage<InputError>(names_both));
  Simulation falling = start(ion_near_charge(0.2, 1e4));
  EXPECT_THAT([&] { falling.advance_to(1000); }, ThrowsMessage<BlowUp>(names_both));

  Case thrown = ion_near_charge(0.2, 10);
  thrown.molecule().sites[0].charge = -1;
  Simulation leaving = start(thrown);
  EXPECT_THAT([&] { leaving.advance_to(1000); },
              ThrowsMessage<BlowUp>(HasSubstr("has left its core by more than 3.5 Å")));
}

TEST_P(Shells, ThatCannotRelaxAreAnError) {
  // The charge repels the shell only within the cutoff, and the spring pulls it back inside.
  Case made = ion_near_charge(0, 1e4);
  made.molecule().sites[0].charge = -1;
  made.positions()[0].x = 6.9;
  EXPECT_THAT([&] { static_cast<void>(start(made)); },
              ThrowsMessage<InputError>(HasSubstr("could not be relaxed to a tolerance of 1")));
}

TEST_P(Shells, BoundAVariableTimestep) {
  Case made = oxide(0.2);
  made.settings.variable_timestep = VariableTimestep{};
  Simulation simulation = start(made);
  simulation.advance_to(5);
  EXPECT_NEAR(simulation.sample().timestep, 0.5 * sqrt(0.2 * 15.8 / 16 / (15.74 * electron_volt)),
              1e-12);
  made.settings.timestep = 0.001;
  Simulation as_given = start(made);
  as_given.advance_to(5);
  EXPECT_EQ(as_given.sample().timestep, 0.001);
  made.settings.variable_timestep->longest = 0.002;
  EXPECT_THAT(start(made).warnings(), ElementsAre(HasSubstr("too long for shells")));
}

}  // namespace
}  // namespace tercet::md
