#include "md/support.hpp"

namespace tercet::md {
namespace {

class Dynamics : public MdTest {
 protected:
  /// The r.m.s. departure of the conserved energy from its start, over 20 looks in `duration`.
  double energy_error(Case given, double timestep, double duration) {
    given.settings.timestep = timestep;
    Simulation simulation = start(given);
    const double first = simulation.sample().conserved();
    double sum = 0;
    for (int look = 1; look <= 20; ++look) {
      simulation.advance_to(static_cast<uint64_t>(std::round(look * duration / 20 / timestep)));
      sum += square(simulation.sample().conserved() - first);
    }
    return sqrt(sum / 20);
  }

  void expect_second_order(const Case& given, double timestep) {
    const double coarse = energy_error(given, timestep, 40 * timestep);
    const double middle = energy_error(given, timestep / 2, 40 * timestep);
    const double fine = energy_error(given, timestep / 4, 40 * timestep);
    EXPECT_NEAR(coarse / middle, 4, 0.4);
    EXPECT_NEAR(middle / fine, 4, 0.4);
  }
};
TERCET_ON_EACH_DEVICE(Dynamics);

TEST_P(Dynamics, EnergyErrorScalesAsTheSquareOfTheTimestep) {
  expect_second_order(argon(5), 0.01);
  for (const Held held :
       {Held::by_springs, Held::by_triangle, Held::by_constraints, Held::as_body}) {
    SCOPED_TRACE(static_cast<int>(held));
    expect_second_order(water(4, held), held == Held::by_springs ? 0.0004 : 0.002);
  }
  expect_second_order(endless_chains(2, 60), 0.005);
}

TEST_P(Dynamics, EnergyErrorScalesSoWithAMeshAndInMixedPrecision) {
  Case made = water(4, Held::by_triangle);
  made.electrostatics() = {CoulombMethod::spme, 1, 0.6, {32, 32, 32}, 6};
  expect_second_order(made, 0.002);
  made.settings.precision = Precision::mixed;
  expect_second_order(made, 0.002);
}

TEST_P(Dynamics, ExtendedSystemsConserveTheirEnergy) {
  for (Case made : {argon(5), water(4, Held::as_body)}) {
    Ensemble& ensemble = made.settings.ensemble;
    ensemble = {.kind = EnsembleKind::nvt,
                .coupling = Coupling::hoover,
                .temperature = ensemble.temperature,
                .pressure = scalar_matrix(katm),
                .thermostat_time = 0.2,
                .barostat_time = 0.5};
    const double dt = made.settings.timestep;
    expect_second_order(made, dt);

    // DL_POLY's drift in a changing cell is of first order, so the error falls as the timestep.
    ensemble.coupling = Coupling::mtk;
    using enum CellFreedom;
    for (const auto& [kind, freedom] : {std::pair{EnsembleKind::npt, all},
                                        {EnsembleKind::nst, all},
                                        {EnsembleKind::nst, height},
                                        {EnsembleKind::nst, lengths},
                                        {EnsembleKind::nst, lengths_tied_xy}}) {
      ensemble.kind = kind;
      ensemble.freedom = freedom;
      const double error = energy_error(made, dt / 8, 40 * dt);
      EXPECT_GT(energy_error(made, dt / 2, 40 * dt) / error, 3.5);
    }
  }
}

TEST_P(Dynamics, FrozenAtomsCanPushTheOthersUnderHoover) {
  Case made = argon(4);
  made.molecule().copies = 4;
  made.system.field.molecules.push_back(
      {.name = "host", .copies = 60, .sites = {{0, 40, 0, true}}});
  made.settings.ensemble = {.kind = EnsembleKind::nvt,
                            .coupling = Coupling::hoover,
                            .temperature = 120,
                            .thermostat_time = 0.2};
  expect_second_order(made, 0.01);
  EXPECT_TRUE(start(made).warnings().empty());
  made.settings.ensemble.coupling = Coupling::berendsen;
  EXPECT_EQ(start(made).warnings().size(), 1);
}

TEST_P(Dynamics, SameInputGivesTheSameTrajectoryBitForBit) {
  for (const Precision precision : {Precision::mixed, Precision::full}) {
    for (const Held held : {Held::by_springs, Held::by_constraints, Held::as_body}) {
      Case made = water(device().gpu ? 16 : 7, held);
      made.electrostatics() = {CoulombMethod::spme, 1, 0.4, {32, 32, 32}, 4};
      made.settings.precision = precision;
      made.settings.skin = 0.4;
      made.settings.ensemble = {.kind = EnsembleKind::nst,
                                .coupling = Coupling::langevin,
                                .temperature = 300,
                                .thermostat_friction = 5,
                                .barostat_friction = 0.5};
      const auto run = [&] {
        Simulation simulation = start(made, 3);
        simulation.advance_to(device().gpu ? 200 : 15);
        EXPECT_GT(simulation.list_builds(), 2);
        return std::pair{simulation.frame()(), simulation.sample().conserved()};
      };
      const auto [first, first_energy] = run();
      const auto [second, second_energy] = run();
      EXPECT_EQ(rms_difference(first.positions, second.positions), 0);
      EXPECT_EQ(rms_difference(first.velocities, second.velocities), 0);
      EXPECT_EQ(first_energy, second_energy);
    }
  }
}

TEST_P(Dynamics, AgreesWithOneCpuThread) {
  Case made = water(7, Held::by_triangle);
  made.electrostatics() = {CoulombMethod::spme, 1, 0.4, {30, 32, 27}, 8};
  Simulation chosen = start(made, 5);
  Simulation plain(made.system, made.settings, Device{});
  chosen.advance_to(10);
  plain.advance_to(10);
  const auto forces = plain.frame()().forces;
  EXPECT_LT(rms_difference(chosen.frame()().forces, forces), 1e-10 * rms(forces));
}

TEST_P(Dynamics, FreshVelocitiesHaveTheTemperatureAndNoMomentumOrSpin) {
  for (const Held held : {Held::by_triangle, Held::as_body}) {
    Case made = water(4, held);
    made.system.configuration = {Boundary::none, scalar_matrix(30), made.positions()};
    Simulation simulation = start(made);
    EXPECT_EQ(simulation.degrees_of_freedom().total, 64 * 6 - 6);
    simulation.advance_to(20);
    const Frame frame = simulation.frame()();
    Vec3d momentum{};
    Vec3d spin{};
    for_each_atom(made.system.field, [&](uint32_t atom, const Site& site) {
      momentum = momentum + site.mass * frame.velocities[atom];
      spin = spin + site.mass * cross(frame.positions[atom], frame.velocities[atom]);
    });
    EXPECT_LT(norm(momentum), 1e-7);
    EXPECT_LT(norm(spin), 1e-4);

    const Frame first = start(made).frame()();
    double twice_kinetic = 0;
    for_each_atom(made.system.field, [&](uint32_t atom, const Site& site) {
      twice_kinetic += site.mass * square(norm(first.velocities[atom]));
    });
    EXPECT_NEAR(twice_kinetic / (378 * boltzmann), 300, 1e-8);
  }
}

TEST_P(Dynamics, EquilibrationRescalesOnItsOwnStepsOnly) {
  Case made = argon(4);
  made.settings.equilibration = {.steps = 23, .rescale_interval = 10, .redraw_interval = 7};
  Simulation simulation = start(made);
  for (uint64_t step = 1; step <= 35; ++step) {
    simulation.advance_to(step);
    const bool due = step == 2 || step == 3 || step == 9 || step == 13 || step == 16 || step == 23;
    EXPECT_EQ(abs(simulation.sample().temperature - 120) < 1e-9, due) << step;
  }
}

TEST_P(Dynamics, RescalingGivesRotationItsShare) {
  Case made = water(4, Held::as_body);
  made.settings.equilibration = {.steps = 50, .rescale_interval = 50};
  Simulation simulation = start(made);
  simulation.advance_to(49);
  EXPECT_GT(abs(simulation.sample().rotational / simulation.sample().kinetic - 1), 0.01);
  simulation.advance_to(50);
  EXPECT_NEAR(simulation.sample().rotational / simulation.sample().kinetic, 1, 1e-9);
}

TEST_P(Dynamics, VariableTimestepKeepsTheLongestMoveWithinLimits) {
  for (const double first_timestep : {1e-6, 1.}) {
    Case made = argon(4);
    made.settings.timestep = first_timestep;
    made.settings.variable_timestep = {0.02, 0.05};
    Simulation simulation = start(made);
    double time = 0;
    for (uint64_t step = 1; step <= 100; ++step) {
      simulation.reset_displacements();
      simulation.advance_to(step);
      const Frame frame = simulation.frame()();
      EXPECT_NEAR(std::ranges::max(frame.displacements), 0.035, 0.015 + 1e-9);
      EXPECT_DOUBLE_EQ(frame.time, time += frame.timestep);
    }
  }
}

TEST_P(Dynamics, FreeAtomsAreDisplacedByVelocityTimesTime) {
  Case made = argon(3);
  made.system.field = {std::vector<std::string>(9, "X"), {{.name = "gas", .copies = 3}}, {}};
  for (uint32_t type = 0; type < 9; ++type) made.molecule().sites.push_back({type, 1. + type});
  Simulation simulation = start(made);
  simulation.advance_to(1500);
  const Frame frame = simulation.frame()();
  for (std::size_t type = 0; type < 9; ++type) {
    const double expected = square(15 * rms({frame.velocities[type], frame.velocities[type + 9],
                                             frame.velocities[type + 18]}));
    EXPECT_NEAR(simulation.sample().mean_square_displacement[type], expected, 1e-9 * expected);
  }
}

}  // namespace
}  // namespace tercet::md
