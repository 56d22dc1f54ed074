#include <gmock/gmock.h>

#include "cases.hpp"
#include "core/errors.hpp"
#include "md/gradient.hpp"

namespace tercet::md {
namespace {

class BondedTables : public GradientTest {};
TERCET_ON_EACH_DEVICE(BondedTables);

TEST_P(BondedTables, MatchTheFormsThatTheyTabulate) {
  Simulation analytic = start(analytic_terms(4));
  Simulation tabulated = start(tabulated_terms(4));
  for (const auto term :
       {&Sample::bonds, &Sample::angles, &Sample::dihedrals, &Sample::inversions}) {
    EXPECT_NEAR((tabulated.sample().*term).energy / (analytic.sample().*term).energy, 1, 1e-8);
  }
  const std::vector<Vec3d> forces = analytic.frame()().forces;
  EXPECT_LT(rms_difference(tabulated.frame()().forces, forces), 1e-7 * rms(forces));
  expect_gradient(tabulated_terms(4));
}

TEST_P(BondedTables, TakeForcesFromTheirOwnColumn) {
  Case made = tabulated_terms(4);
  Simulation given = start(made);
  for (BondedTable& table : made.system.field.bonded_tables) {
    for (double& slope : table.slope.values) slope *= 2;
  }
  Simulation doubled = start(made);
  EXPECT_EQ(doubled.sample().potential(), given.sample().potential());
  EXPECT_NEAR(rms(doubled.frame()().forces) / rms(given.frame()().forces), 2, 1e-12);
}

TEST_P(BondedTables, AreAsGoodAtTransAsAtCis) {
  Case made = quartets(4);
  made.molecule().copies = 1;
  made.molecule().dihedrals = {{{DihedralForm::table, {0, 1, 2, 3}}}};
  made.system.field.bonded_tables = {
      table_of(-pi, pi, 12, [](double x) { return 100 * std::sin(x + 1); })};
  const auto energy_at = [&](double angle) {
    made.positions() = {{1, 0, 0}, {0, 0, 0}, {0, 0, 1}, {std::cos(angle), std::sin(angle), 1}};
    return start(made).sample().potential();
  };
  for (const double angle : {-0.2, 0.2}) {
    EXPECT_NEAR(energy_at(angle), 100 * std::sin(angle + 1), 0.05);
    EXPECT_NEAR(energy_at(pi + angle), -energy_at(angle), 1e-10);
  }
}

TEST_P(BondedTables, StopARunWhoseBondOutgrowsThem) {
  Case made = tabulated_terms(4);
  made.system.field.bonded_tables[1] = table_of(0, 2, 10, [](double r) { return -1e4 * r; });
  Simulation simulation = start(made);
  EXPECT_THAT([&] { simulation.advance_to(500); },
              testing::ThrowsMessage<BlowUp>(testing::HasSubstr("longer than its table")));
}

}  // namespace
}  // namespace tercet::md
