// What happens when a run goes wrong.
#include <gmock/gmock.h>

#include "core/errors.hpp"
#include "md/support.hpp"

namespace tercet::md {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

using Safety = MdTest;
TERCET_ON_EACH_DEVICE(Safety);

TEST_P(Safety, BlowUpNamesTheAtomsAndLeavesTheLastGoodStep) {
  for (const Precision precision : {Precision::mixed, Precision::full}) {
    // Two atoms fly at each other, 1 Å a step each, and land deep in each other's wall.
    Case made = argon(4);
    made.molecule().copies = 3;
    made.system.configuration = {Boundary::cubic,
                                 scalar_matrix(100),
                                 {{0, 30, 0}, {-20.5, 0, 0}, {20.5, 0, 0}},
                                 {{}, {100, 0, 0}, {-100, 0, 0}}};
    made.system.field.vdw = {{{0, 0}, VdwForm::twelve_six, {1e7, 0}}};
    made.settings.start.velocities = Velocities::keep;
    made.settings.precision = precision;
    Simulation simulation = start(made);
    EXPECT_THAT(
        [&] { simulation.advance_to(500); },
        ThrowsMessage<BlowUp>(AllOf(HasSubstr("step 21: atom 2 (Ar)"),
                                    HasSubstr("1 Å from atom 3 (Ar)"), HasSubstr("timestep"))));
    EXPECT_EQ(simulation.sample().step, 20);
    EXPECT_NEAR(simulation.frame()().positions[2].x, 0.5, 1e-3);
    EXPECT_NEAR(simulation.sample().potential(), 1e7, 2e5);
  }
}

TEST_P(Safety, EveryKindOfMoleculeBlowsUpCleanly) {
  for (const Held held :
       {Held::by_springs, Held::by_triangle, Held::by_constraints, Held::as_body}) {
    Case made = water(4, held);
    made.electrostatics() = {CoulombMethod::spme, 1, 0.4, {16, 16, 16}, 4};
    made.settings.timestep = 0.03;
    Simulation simulation = start(made);
    EXPECT_THAT([&] { simulation.advance_to(100); }, ThrowsMessage<BlowUp>(HasSubstr("atom")));
    EXPECT_TRUE(std::isfinite(simulation.sample().conserved()));
    EXPECT_TRUE(std::isfinite(rms(simulation.frame()().positions)));
  }
}

TEST_P(Safety, CoincidentAtomsAreRefused) {
  Case made = argon(4);
  made.positions()[40] = made.positions()[9];
  EXPECT_THAT(
      [&] { return start(made); },
      ThrowsMessage<InputError>(AllOf(HasSubstr("atom 10 (Ar)"), HasSubstr("0 Å from atom 41"))));
}

TEST_P(Safety, CappingTamesOverlapsThatNoSingleWordCouldHold) {
  for (const Precision precision : {Precision::mixed, Precision::full}) {
    Case made = argon(4);
    made.positions()[40] = made.positions()[9] + Vec3d{0.25, 0, 0};
    made.settings.precision = precision;
    const double wall = 48 * argon_depth * std::pow(argon_size / 0.25, 12) / 0.25;
    EXPECT_NEAR(start(made).frame()().forces[40].x, wall, 1e-4 * wall);

    made.settings.equilibration = {.steps = 200, .rescale_interval = 1, .force_cap = 1e4};
    Simulation simulation = start(made);
    EXPECT_NEAR(norm(simulation.frame()().forces[40]), 1e4, 200);
    simulation.advance_to(300);
    EXPECT_LT(simulation.sample().potential(), 0);
  }
}

TEST_P(Safety, CappingPartsAtomsWhoseForceCannotBeHeldAtAll) {
  for (const Precision precision : {Precision::mixed, Precision::full}) {
    Case made = argon(4);
    made.positions()[40] = made.positions()[9] + Vec3d{0.018, 0.024, 0};
    made.settings.precision = precision;
    EXPECT_THAT([&] { return start(made); }, ThrowsMessage<InputError>(HasSubstr("too large")));
    made.settings.equilibration = {.steps = 200, .rescale_interval = 1, .force_cap = 1e4};
    Simulation simulation = start(made);
    EXPECT_LT(norm(simulation.frame()().forces[40] - Vec3d{6e3, 8e3, 0}), 200);
    simulation.advance_to(300);
    EXPECT_LT(simulation.sample().potential(), 0);
  }
}

TEST_P(Safety, VariableTimestepDoesNotHideACollapse) {
  for (const Precision precision : {Precision::mixed, Precision::full}) {
    Case made = argon(4);
    made.system.field.vdw = {{{0, 0}, VdwForm::buckingham, {5e6, 0.3, 6e5}}};
    made.positions()[40] = made.positions()[9] + Vec3d{0.8, 0, 0};
    made.settings.variable_timestep = VariableTimestep{};
    made.settings.precision = precision;
    EXPECT_THAT([&] { start(made).advance_to(3000); },
                ThrowsMessage<BlowUp>(AllOf(HasSubstr("atom 10 (Ar) moved faster than light"),
                                            HasSubstr("atom 41"))));
  }
}

TEST_P(Safety, CellThatShrinksBelowTheCutoffStopsTheRun) {
  Case made = argon(4);
  made.set_cutoff(7.7);
  made.settings.ensemble = {.kind = EnsembleKind::npt,
                            .coupling = Coupling::berendsen,
                            .temperature = 120,
                            .pressure = scalar_matrix(20 * katm),
                            .thermostat_time = 1,
                            .barostat_time = 1};
  Simulation simulation = start(made);
  EXPECT_THAT([&] { simulation.advance_to(1000); },
              ThrowsMessage<BlowUp>(HasSubstr("twice the cutoff")));
  EXPECT_NEAR(simulation.sample().cell.x.x, 15.43, 0.03);
}

TEST_P(Safety, StretchedMoleculesAreNamed) {
  Case made = argon(4);
  made.molecule() = {.name = "chain", .copies = 1, .sites = std::vector<Site>(4, {0, 12})};
  made.positions() = {{0, 0, 0}, {2, 2, 0}, {4, 2, 2}, {7, 0, 0}};
  made.molecule().dihedrals = {{{DihedralForm::cosine, {0, 1, 2, 3}}, 0, 0.5}};
  EXPECT_THAT([&] { return start(made); },
              ThrowsMessage<InputError>(HasSubstr("atom 1 (Ar) and atom 4 (Ar)")));
  made.molecule().dihedrals.clear();
  made.molecule().bonds = {{BondForm::fene, {1, 2}, {100, 1.5, 0}}};
  EXPECT_THAT([&] { return start(made); },
              ThrowsMessage<InputError>(HasSubstr("atom 2 (Ar) has a force")));
}

TEST_P(Safety, MeshTooLargeIsRefusedBeforeItIsMade) {
  Case made = ions(4);
  made.electrostatics() = {CoulombMethod::spme, 1, 0.4, {4000, 4000, 4000}, 4};
  EXPECT_THAT([&] { return start(made); },
              ThrowsMessage<InputError>(HasSubstr("4000 x 4000 x 4000")));
}

}  // namespace
}  // namespace tercet::md
