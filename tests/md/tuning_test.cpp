// No value that the tuner may choose costs accuracy.
#include "md/tuning.hpp"

#include "md/support.hpp"

namespace tercet::md {
namespace {

class TuningTest : public MdTest {
 protected:
  /// Water with a coarse mesh, so that both halves of the sum have an error.
  static Case with_mesh(int order) {
    Case made = water(8, Held::by_triangle);
    made.settings.interactions = {.cutoff = 9, .vdw_cutoff = 6.2};
    made.electrostatics() = {
        .method = CoulombMethod::spme, .alpha = 0.33, .grid = {24, 24, 24}, .spline_order = order};
    return made;
  }

  [[nodiscard]] Json values_of(const Case& given, const std::string& name) const {
    for (const auto& parameter :
         tuning_problem(given.system, given.settings, device()).parameters) {
      if (parameter.name == name) return parameter.values;
    }
    return Json::array();
  }

  [[nodiscard]] Case with(Case given, const std::string& name, const Json& value) const {
    tune::Choice choice = tuning_problem(given.system, given.settings, device()).usual();
    choice[name] = value;
    given.settings = with_choice(given.settings, choice);
    return given;
  }
};
TERCET_ON_EACH_DEVICE(TuningTest);

TEST_P(TuningTest, NoCoulombReachIsLessAccurateThanTheGivenSum) {
  // On a lattice, errors cancel by chance at some cutoffs and meshes.
  Case melting = water(8, Held::by_triangle);
  melting.settings.ensemble.temperature = 1500;
  Simulation melt = start(melting);
  melt.advance_to(1000);
  const auto liquid = [positions = melt.frame()().positions](int order) {
    Case made = with_mesh(order);
    made.positions() = positions;
    return made;
  };
  Case converged = liquid(12);
  converged.settings.interactions.cutoff = 14;
  converged.electrostatics().alpha = 0.31;
  converged.electrostatics().grid = {48, 48, 48};
  const auto exact = start(converged).frame()().forces;
  for (const int order : {4, 8}) {
    const Case given = liquid(order);
    Simulation usual = start(given);
    const double allowed = rms_difference(usual.frame()().forces, exact);
    const Json reaches = values_of(given, "coulomb_reach");
    EXPECT_EQ(reaches.front(), 0.7);
    EXPECT_EQ(reaches.back(), 1.5);
    for (const Json& reach : reaches) {
      Simulation tuned = start(with(given, "coulomb_reach", reach));
      const double error = rms_difference(tuned.frame()().forces, exact);
      EXPECT_TRUE(reach == 1 ? error == allowed : error < allowed)
          << reach << ": " << error / allowed;
      EXPECT_NEAR(tuned.sample().vdw.energy / usual.sample().vdw.energy, 1, 1e-12);
    }
  }
}

TEST_P(TuningTest, TheCoulombReachMovesNoOtherRange) {
  Case given = with_mesh(4);
  given.settings.rdf.bins = 30;
  const auto counts_of = [&](const Case& made) {
    Simulation simulation = start(made);
    simulation.count_pairs();
    return simulation.pair_histogram().counts;
  };
  EXPECT_EQ(values_of(given, "coulomb_reach").front(), 1);
  EXPECT_EQ(counts_of(with(given, "coulomb_reach", 1.5)), counts_of(given));

  given.settings.ensemble.kind = EnsembleKind::npt;
  EXPECT_EQ(values_of(given, "coulomb_reach").back(), 1.25);
  given.molecule().sites.front().frozen = true;
  EXPECT_TRUE(values_of(given, "coulomb_reach").empty());
}

TEST_P(TuningTest, OtherValuesChangeOnlyRoundingAndLaunchShapesNotEvenThat) {
  const Case given = with_mesh(4);
  const auto positions_of = [&](const Case& made) {
    Simulation simulation = start(made);
    simulation.advance_to(20);
    return simulation.frame()().positions;
  };
  const auto usual = positions_of(given);
  for (const auto& [name, values, ignored] :
       tuning_problem(given.system, given.settings, device()).parameters) {
    if (name == "coulomb_reach") continue;
    for (const Json& value : {values.front(), values.back()}) {
      EXPECT_LE(rms_difference(positions_of(with(given, name, value)), usual),
                name == "skin" || name == "list_lifetime" ? 1e-9 : 0)
          << name << value;
    }
  }
}

}  // namespace
}  // namespace tercet::md
