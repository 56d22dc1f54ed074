#include "md/dynamics/cases.hpp"

namespace tercet::md {
namespace {

class Minima : public MdTest {
 protected:
  /// The one minimisation that has been made, which has to have converged.
  static MinimisationReport converged(Simulation& simulation) {
    const MinimisationReport report = simulation.take_minimisations().at(0);
    EXPECT_TRUE(report.converged) << report.reached << " after " << report.passes;
    EXPECT_NEAR(report.energy, simulation.sample().potential(), 1e-9 * abs(report.energy));
    return report;
  }
};
TERCET_ON_EACH_DEVICE(Minima);

constexpr double lj13_energy = -44.326801 * argon_depth;

Case cluster(std::vector<Vec3d> positions) {
  Case made = argon(4);
  made.system.configuration = {Boundary::none, scalar_matrix(60), std::move(positions)};
  made.molecule().copies = count_of(made.positions());
  made.set_cutoff(15);
  made.settings.interactions.vdw_force_shift = false;
  made.settings.minimisation = {Criterion::force, 1e-6};
  return made;
}

/// An icosahedron about an atom, well shaken.
Case lj13() {
  std::vector<Vec3d> positions{{}};
  for (const double a : {-2., 2.}) {
    for (const double b : {-3.2, 3.2})
      positions.insert(positions.end(), {{0, a, b}, {a, b, 0}, {b, 0, a}});
  }
  Case made = cluster(positions);
  shake_up(made, 0.5);
  return made;
}

TEST_P(Minima, EachCriterionFindsThatOfThirteenAtoms) {
  for (const Precision precision : {Precision::full, Precision::mixed}) {
    for (const Minimisation asked :
         {Minimisation{Criterion::force, 1e-2}, Minimisation{Criterion::energy, 1e-9},
          Minimisation{Criterion::distance, 1e-4, 0, 1e-4}}) {
      Case made = lj13();
      made.settings.minimisation = asked;
      made.settings.precision = precision;
      Simulation simulation = start(made);
      const MinimisationReport report = converged(simulation);
      EXPECT_NEAR(report.energy, lj13_energy,
                  (precision == Precision::full ? 1e-6 : 1e-4) * argon_depth);
      EXPECT_LT(report.passes, 100);
      EXPECT_NEAR(simulation.sample().temperature, 120, 1e-9);
    }
  }
}

TEST_P(Minima, OverlappingAtomsComeApart) {
  Case made = cluster({{}, {0.8, 0, 0}, {0, 0.9, 0}, {0.1, 0.2, 3}});
  Simulation simulation = start(made);
  const MinimisationReport report = converged(simulation);
  EXPECT_GT(report.first_energy, 1e9);
  EXPECT_NEAR(report.energy, -6 * argon_depth, 1e-9);
}

TEST_P(Minima, AShakenLatticeReturnsToItsFrozenAtom) {
  Case perfect = crystal(3, 5.3, face_centred(), 7);
  Molecule fixed = perfect.molecule();
  fixed.copies = 1;
  fixed.sites[0].frozen = true;
  --perfect.molecule().copies;
  perfect.system.field.molecules.push_back(fixed);
  Case made = perfect;
  shake_up(made, 0.4);
  made.positions().back() = perfect.positions().back();
  made.settings.minimisation = {Criterion::force, 1e-7};
  Simulation simulation = start(made);
  EXPECT_NEAR(converged(simulation).energy, start(perfect).sample().potential(), 1e-7);
  const Frame frame = simulation.frame()();
  const Cell cell = make_cell(frame.cell, Boundary::cubic);
  for (std::size_t atom = 0; atom < frame.positions.size(); ++atom)
    EXPECT_LT(norm(cell.wrapped(frame.positions[atom] - perfect.positions()[atom])), 1e-5);
}

TEST_P(Minima, APerfectLatticeIsOneAlready) {
  for (const Precision precision : {Precision::full, Precision::mixed}) {
    for (const Criterion criterion : {Criterion::force, Criterion::energy, Criterion::distance}) {
      Case made = crystal(3, 5.3, face_centred(), 7);
      made.settings.precision = precision;
      made.settings.minimisation = {criterion, criterion == Criterion::force ? 1 : 1e-5};
      Simulation simulation = start(made);
      const MinimisationReport report = converged(simulation);
      EXPECT_NEAR(report.energy / report.first_energy, 1, 1e-6);
      EXPECT_LT(report.passes, 100);
    }
  }
}

// Two dimers of the pair's own length make a tetrahedron, with four bonds between them.
TEST_P(Minima, DimersCrossWhateverHoldsThem) {
  const double length = std::pow(2., 1. / 6) * argon_size;
  for (int holder = 0; holder < 3; ++holder) {
    const Vec3d second{0.5, 0.4, 4.2};
    Case made =
        cluster({{}, {length, 0, 0}, second, second + length * normalized(Vec3d{1, 0.6, 0.2})});
    Molecule& dimer = made.molecule();
    dimer.copies = 2;
    dimer.sites.push_back({0, 12});
    if (holder == 0) dimer.rigid_bodies = {{0, 1}};
    if (holder == 1) dimer.constraints = {{{0, 1}, length}};
    if (holder == 2) dimer.pmf = {{{{{0, 1}}, {{1, 1}}}}, 0.9 * length};
    made.settings.constraint_tolerance = 1e-12;
    Simulation simulation = start(made);
    // A PMF constraint excludes nothing, and holds its pair away from the minimum.
    const double own = holder == 2 ? std::pow(0.9, -12) - 2 * std::pow(0.9, -6) : 0;
    EXPECT_NEAR(converged(simulation).energy, (2 * own - 4) * argon_depth, 1e-8);
    EXPECT_NEAR(distance(simulation.frame()(), 2, 3), holder == 2 ? 0.9 * length : length, 1e-10);
  }
}

TEST_P(Minima, AreTheSameWithRelaxedAndAdiabaticShells) {
  Case perfect = smooth_oxide(0);
  perfect.settings.minimisation = {Criterion::force, 1e-3};
  const double wanted = start(perfect).sample().potential();
  for (const double shell_mass : {0., 0.2}) {
    Case made = smooth_oxide(shell_mass);
    shake_up(made, 0.1);
    made.settings.minimisation = {Criterion::force, 0.1};
    Simulation simulation = start(made);
    const MinimisationReport report = converged(simulation);
    EXPECT_NEAR(report.energy, wanted, 1e-6 * (report.first_energy - wanted));
  }
}

TEST_P(Minima, OfWaterKeepItsShape) {
  for (const Held held : {Held::as_body, Held::by_triangle, Held::by_constraints}) {
    Case made = water(3, held);
    made.settings.minimisation = {Criterion::force, 0.1};
    Simulation simulation = start(made);
    converged(simulation);
    EXPECT_NEAR(distance(simulation.frame()(), 1, 2), 1.6, 1e-9);

    // From rest at a minimum, nothing moves.
    made.settings.ensemble.temperature = 0;
    Simulation resting = start(made);
    resting.advance_to(20);
    EXPECT_LT(resting.sample().temperature, 1e-3);
  }
}

TEST_P(Minima, RepeatDuringEquilibrationAndKeepTheVelocities) {
  Case made = lj13();
  made.settings.minimisation->interval = 20;
  made.settings.equilibration.steps = 45;
  Simulation simulation = start(made);
  EXPECT_TRUE(simulation.take_minimisations().empty());
  simulation.advance_to(5);
  EXPECT_TRUE(converged(simulation).lowest);
  Case plain = made;
  plain.settings.minimisation.reset();
  Simulation other = start(plain);
  other.advance_to(5);
  EXPECT_EQ(rms_difference(simulation.frame()().velocities, other.frame()().velocities), 0);

  simulation.advance_to(100);
  std::vector<uint64_t> steps;
  for (const MinimisationReport& report : simulation.take_minimisations())
    steps.push_back(report.step);
  EXPECT_EQ(steps, (std::vector<uint64_t>{25, 45}));
}

TEST_P(Minima, AToleranceOutOfReachEndsUnconverged) {
  Case made = lj13();
  made.settings.precision = Precision::mixed;
  made.settings.minimisation->tolerance = 1e-12;
  const MinimisationReport report = start(made).take_minimisations().at(0);
  EXPECT_FALSE(report.converged);
  EXPECT_LT(report.passes, 1000);
  EXPECT_NEAR(report.energy, lj13_energy, 1e-4 * argon_depth);
}

TEST_P(Minima, ZeroTemperatureDynamicsFindsThemToo) {
  Case made = lj13();
  made.settings.minimisation.reset();
  made.settings.ensemble.temperature = 0;
  made.settings.timestep = 0.02;
  made.settings.equilibration = {.steps = 1000, .zero_interval = 1};
  Simulation simulation = start(made);
  simulation.advance_to(1000);
  EXPECT_NEAR(simulation.sample().potential(), lj13_energy, 1e-6 * argon_depth);
}

TEST_P(Minima, ZeroTemperatureDynamicsDampsBodiesToItsTarget) {
  Case made = water(3, Held::as_body);
  made.settings.ensemble.temperature = 10;
  made.settings.equilibration = {.steps = 300, .zero_interval = 1};
  Simulation simulation = start(made);
  const double first = simulation.sample().potential();
  simulation.advance_to(300);
  // Each step starts at 10 K, and gains a little on its way down.
  EXPECT_NEAR(simulation.sample().temperature, 15, 5);
  EXPECT_LT(simulation.sample().potential(), first - 27 * 10 * kj_per_mol);
}

}  // namespace
}  // namespace tercet::md
