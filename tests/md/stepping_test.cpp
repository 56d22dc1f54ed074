// A step may be measured or not, taken alone or in a batch, or retaken with a longer list.
#include "md/dynamics/cases.hpp"
#include "md/manybody/materials.hpp"

namespace tercet::md {
namespace {

using Stepping = MdTest;
TERCET_ON_EACH_DEVICE(Stepping);

Case water_with_mesh() {
  Case made = water(5, Held::by_triangle);
  made.electrostatics() = {CoulombMethod::spme, 1, 0.45, {20, 20, 20}, 4};
  return made;
}

void expect_identical(Simulation& one, Simulation& other) {
  const Frame a = one.frame()();
  const Frame b = other.frame()();
  for (const auto vectors : {&Frame::positions, &Frame::velocities, &Frame::forces})
    EXPECT_EQ(rms_difference(a.*vectors, b.*vectors), 0);
  EXPECT_EQ(a.time, b.time);
  EXPECT_EQ(determinant(a.cell), determinant(b.cell));
  EXPECT_EQ(one.list_builds(), other.list_builds());
}

// A GPU takes plain steps in batches of eight, but only within one call.
TEST_P(Stepping, OneCallIsBitForBitAStepAtATime) {
  constexpr uint64_t steps = 75;
  Case metal = with_terms(alloy(6), {tabulated_metal(1, false)});
  metal.settings.variable_timestep = VariableTimestep{.longest = 0.001};
  for (Case made : {water_with_mesh(), metal}) {
    made.settings.skin = 0.6;
    made.settings.equilibration = {.steps = 21, .rescale_interval = 11};
    for (const auto& [precision, lifetime, barostat] : {std::tuple{Precision::mixed, 1U, false},
                                                        {Precision::mixed, 3U, false},
                                                        {Precision::mixed, 1U, true},
                                                        {Precision::mixed, 4U, true},
                                                        {Precision::full, 3U, true}}) {
      SCOPED_TRACE(testing::Message() << made.molecule().name << ", lifetime " << lifetime
                                      << ", barostat " << barostat);
      made.settings.precision = precision;
      made.settings.tuning.list_lifetime = lifetime;
      couple(made, barostat ? EnsembleKind::npt : EnsembleKind::nve,
             barostat ? Coupling::mtk : Coupling::none);
      Simulation at_once = start(made);
      Simulation singly = start(made);
      at_once.advance_to(steps, false);
      for (uint64_t step = 1; step <= steps; ++step) singly.advance_to(step, false);
      // Steps that outrun the list are retaken from where the call began.
      ASSERT_EQ(at_once.list_lifetime(), lifetime);
      EXPECT_GT(at_once.list_builds(), 1);
      expect_identical(at_once, singly);
    }
  }
}

// In mixed precision a GPU sums only the stress of the pairs in such steps.
TEST_P(Stepping, UnmeasuredStepsGiveABarostatTheWholeStress) {
  for (Case made : {argon(5), water_with_mesh(), smooth_oxide(0.2)}) {
    SCOPED_TRACE(made.molecule().name);
    couple(made, EnsembleKind::nst, Coupling::mtk);
    Simulation measured = start(made);
    for (uint64_t step = 1; step <= 20; ++step) measured.advance_to(step);
    made.settings.precision = Precision::mixed;
    Simulation quiet = start(made);
    quiet.advance_to(20, false);
    const auto rows = [](const Mat3d& m) { return std::vector{m.x, m.y, m.z}; };
    const auto wanted = rows(measured.frame()().bath.strain_rate);
    EXPECT_LT(rms_difference(rows(quiet.frame()().bath.strain_rate), wanted), 1e-4 * rms(wanted));
  }
}

/// A metal's cluster that starts loose, so that its lists fill up as it draws together.
Case loose_cluster() {
  Case made = with_terms(alloy(5, 3.6), {analytic_metal(MetalForm::gupta)});
  made.system.configuration.boundary = Boundary::none;
  made.system.configuration.cell = scalar_matrix(40);
  made.molecule().copies = 62;
  made.positions().resize(124);
  made.settings.skin = 0.3;
  return made;
}

/// Of a simulation that starts at the frame, with lists of its own.
void expect_fresh_energy(Simulation& simulation, Case made, const Device& device) {
  const Frame frame = simulation.frame()();
  made.positions() = frame.positions;
  made.settings.minimisation.reset();
  const double energy = Simulation(made.system, made.settings, device).sample().potential();
  EXPECT_NEAR(simulation.sample().potential(), energy, 1e-8 * abs(energy));
}

TEST_P(Stepping, AMinimisationStartsAgainWhenItsListsFillUp) {
  for (const uint64_t interval : {0U, 2U}) {
    Case made = loose_cluster();
    made.settings.minimisation = {Criterion::force, 20, interval};
    made.settings.equilibration.steps = 2;
    made.settings.tuning.list_lifetime = 4;
    Simulation simulation = start(made);
    made.settings.minimisation->tolerance = infinity;
    Simulation unmoved = start(made);
    simulation.advance_to(3);
    unmoved.advance_to(3);
    EXPECT_GT(simulation.device_bytes(), unmoved.device_bytes());
    const auto reports = simulation.take_minimisations();
    ASSERT_EQ(reports.size(), 1);
    EXPECT_TRUE(reports[0].converged);
    EXPECT_LT(reports[0].energy, 1.2 * reports[0].first_energy);
    expect_fresh_energy(simulation, made, device());
  }
}

TEST_P(Stepping, RelaxedShellsAreCountedOnceInStepsThatAreRetaken) {
  Case made = smooth_oxide(0);
  made.system.field.many_body.metal = {MetalForm::perturbation,
                                       {{{0, 0}, {0.7 * ev, 100, 8, 20, 1.5}}}};
  made.settings.shell_relaxation.tolerance = 1e-4;
  made.settings.skin = 0.1;
  Simulation plain = start(made);
  made.settings.tuning.list_lifetime = 16;
  Simulation retaken = start(made);
  for (Simulation* simulation : {&plain, &retaken}) simulation->advance_to(30);
  EXPECT_LT(retaken.list_lifetime(), 16);
  EXPECT_EQ(retaken.relaxation_totals().relaxations, 31);
  EXPECT_LT(rms_difference(retaken.frame()().positions, plain.frame()().positions), 1e-7);
}

}  // namespace
}  // namespace tercet::md
