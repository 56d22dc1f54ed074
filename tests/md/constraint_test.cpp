// Constraints, rigid bodies and frozen atoms.
#include "md/support.hpp"

namespace tercet::md {
namespace {

using Constraints = MdTest;
TERCET_ON_EACH_DEVICE(Constraints);

TEST_P(Constraints, SettleIsWhatShakeConvergesTo) {
  const auto run = [&](Held held) {
    Case made = water(4, held);
    made.settings.ensemble = {.kind = EnsembleKind::npt,
                              .coupling = Coupling::hoover,
                              .temperature = 300,
                              .thermostat_time = 0.1,
                              .barostat_time = 0.3};
    const Cell cell = make_cell(made.system.configuration.cell, Boundary::cubic);
    for (Vec3d& position : made.positions())
      position = cell.wrapped(position + Vec3d{1.5, 1.5, 1.5});
    Simulation simulation = start(made);
    simulation.advance_to(30);
    return std::pair{simulation.frame()(), simulation.sample()};
  };
  const auto [settled, settled_sample] = run(Held::by_triangle);
  const auto [shaken, shaken_sample] = run(Held::by_constraints);
  EXPECT_LT(rms_difference(settled.positions, shaken.positions), 1e-8);
  EXPECT_LT(rms_difference(settled.velocities, shaken.velocities), 1e-6);
  EXPECT_NEAR(settled_sample.constraint_virial / shaken_sample.constraint_virial, 1, 1e-6);
}

TEST_P(Constraints, RigidBodyMovesAsAConstrainedTriangle) {
  Case made = water(4, Held::by_triangle);
  made.settings.timestep = 1e-4;
  Simulation constrained = start(made);
  made.system.configuration.velocities = constrained.frame()().velocities;
  made.settings.start.velocities = Velocities::keep;
  made.molecule().constraints.clear();
  made.molecule().rigid_bodies = {{0, 1, 2}};
  Simulation rigid = start(made);
  constrained.advance_to(300);
  rigid.advance_to(300);
  EXPECT_LT(rms_difference(rigid.frame()().positions, constrained.frame()().positions), 1e-4);
  // The pressure of atoms, with the constraints' virial, differs from that of molecules by the rate
  // of change of the sum of m r v about their centres, which is zero for a rigid shape.
  const double scale = 64 * boltzmann * 300 / rigid.sample().volume();
  EXPECT_NEAR(trace(rigid.sample().pressure) / 3, trace(constrained.sample().pressure) / 3,
              0.05 * scale);
}

TEST_P(Constraints, LongChainsKeepTheirLengthsAcrossTheCell) {
  Case made = endless_chains(2, 600);
  made.molecule().sites[7].frozen = true;
  Simulation simulation = start(made);
  EXPECT_EQ(simulation.degrees_of_freedom().total, 4 * (599 * 3 - 600) - 3);
  simulation.advance_to(10);
  const Frame frame = simulation.frame()();
  const Cell cell = make_cell(frame.cell, Boundary::orthorhombic);
  for (std::size_t a = 0; a < 2400; ++a) {
    const std::size_t b = a / 600 * 600 + (a + 1) % 600;
    const Vec3d bond = cell.wrapped(frame.positions[b] - frame.positions[a]);
    ASSERT_NEAR(norm(bond), sqrt(13.), 1e-10);
    ASSERT_NEAR(dot(bond, frame.velocities[b] - frame.velocities[a]), 0, 1e-7);
  }
  EXPECT_LT(frame.displacements[7], 1e-12);
  EXPECT_EQ(norm(frame.forces[7]) + norm(frame.velocities[7]), 0);
}

/// A barostat so fast that iterating on the stress of the constraints would diverge.
Case squeezed_water(EnsembleKind kind, Coupling coupling, double barostat_time) {
  Case made = water(4, Held::by_triangle);
  made.settings.timestep = 0.0005;
  made.settings.ensemble = {.kind = kind,
                            .coupling = coupling,
                            .temperature = 300,
                            .pressure = scalar_matrix(katm),
                            .thermostat_time = 0.02,
                            .barostat_time = barostat_time};
  return made;
}

TEST_P(Constraints, FastBerendsenBarostatFeelsTheirStressInTheSameStep) {
  for (const EnsembleKind kind : {EnsembleKind::npt, EnsembleKind::nst}) {
    Simulation simulation = start(squeezed_water(kind, Coupling::berendsen, 0.05));
    simulation.advance_to(50);
    while (simulation.step() < 150) {
      const Sample before = simulation.sample();
      simulation.advance_to(before.step + 1);
      const Sample after = simulation.sample();
      const double felt =
          trace(before.pressure) / 3 +
          (before.constraint_virial - after.constraint_virial) / (3 * before.volume());
      // NST takes each of the three lengths as far as NPT takes the volume.
      const double rate = (kind == EnsembleKind::nst ? 3 : 1) * 7.3728e-3 * 0.0005 / 0.05;
      ASSERT_NEAR((after.volume() / before.volume() - 1) / rate, felt - katm, 0.01 * katm);
    }
  }
}

TEST_P(Constraints, FastPistonSettlesAtItsPressure) {
  for (const EnsembleKind kind : {EnsembleKind::npt, EnsembleKind::nst}) {
    Simulation simulation = start(squeezed_water(kind, Coupling::mtk, 0.01));
    for (uint64_t step = 300; step < 400; ++step) {
      simulation.advance_to(step);
      ASSERT_NEAR(trace(simulation.sample().pressure) / 3, katm, 0.2 * katm);
    }
  }
}

TEST_P(Constraints, RoundingDoesNotBendLinearBodies) {
  Case made = argon(4);
  made.molecule().sites = {{0, 16}, {0, 12}, {0, 16}};
  made.molecule().rigid_bodies = {{0, 1, 2}};
  made.positions() = lattice(made.system.configuration.cell, 4, {{-1.1, 0, 0}, {}, {1.1, 0, 0}});
  for (Vec3d& r : made.positions())
    r = 0.01 * Vec3d{std::round(100 * r.x), std::round(100 * r.y), std::round(100 * r.z)};
  EXPECT_EQ(start(made).degrees_of_freedom().rotational, 2 * 64);
}

TEST_P(Constraints, FrozenSitesPinABody) {
  for (const auto& [frozen, freedom] : {std::pair{1U, 3}, {2U, 1}, {3U, 0}}) {
    Case made = water(3, Held::as_body);
    made.settings.ensemble.fixed_centre_of_mass = false;
    made.settings.timestep = 2e-4;
    for (uint32_t site = 0; site < frozen; ++site) made.molecule().sites[site].frozen = true;
    Simulation simulation = start(made);
    EXPECT_EQ(simulation.degrees_of_freedom().total, 27 * freedom);
    const Sample first = simulation.sample();
    simulation.advance_to(200);
    EXPECT_NEAR(simulation.sample().conserved(), first.conserved(), 1e-3 * first.rotational + 1e-9);
    const Frame frame = simulation.frame()();
    for (uint32_t site = 0; site < 3; ++site)
      EXPECT_EQ(frame.displacements[site] < 1e-10, site < frozen);
  }
}

TEST_P(Constraints, LinearBodyTurnsAtItsAngularVelocity) {
  Case made = argon(4);
  made.molecule() = {.name = "rod",
                     .copies = 1,
                     .sites = {{0, 16}, {0, 12}, {0, 16}},
                     .rigid_bodies = {{0, 1, 2}}};
  const Mat3d axes = Draws(1).rotation();
  made.positions() = {axes.x, {}, -axes.x};
  made.system.configuration.velocities = {5. * axes.y, {}, -5. * axes.y};
  made.settings.start.velocities = Velocities::keep;
  Simulation simulation = start(made);
  EXPECT_EQ(simulation.degrees_of_freedom().rotational, 2);
  simulation.advance_to(100);
  EXPECT_LT(norm(simulation.frame()().positions[0] - std::cos(5.) * axes.x - std::sin(5.) * axes.y),
            1e-4);
}

}  // namespace
}  // namespace tercet::md
