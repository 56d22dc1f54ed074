// Results from made-up histories, against calculations by hand.
#include <gtest/gtest.h>

#include <cmath>

#include "core/io/summary.hpp"
#include "plasma/io/cases.hpp"
#include "plasma/io/findings.hpp"
#include "plasma/io/neoclassical.hpp"
#include "plasma/io/report.hpp"
#include "plasma/io/summary.hpp"

namespace tercet::plasma::io {
namespace {

/// R0 = 500 rho_i, and q = 1.4. Of three surfaces, the first two are in output.r.
Case plain_case() {
  return case_of(turbulence, {"equilibrium.q=1.4", "time.window=[200,1000]", "output.r=[0.4,0.7]"});
}

template <class Fill>
History history_of(Fill fill) {
  History history{.axes = {.r = {0.5, 0.6, 0.8}, .n = {0}, .area = {50, 60, 80}}};
  for (int n = 0; n <= 100; ++n) {
    Sample sample{.time = 10. * n,
                  .heat_flux = {1, 2, 100},
                  .neoclassical_heat_flux = {0.5, 0.25, 100},
                  .chi = {0.01, 0.02, 100},
                  .density = {1, 0.8, 0.1},
                  .temperature = {1, 0.64, 0.1},
                  .radial_field = {0, 11, 100},
                  .neoclassical_chi = {0.49, 0.28, 100},
                  .mean_chi = 2,
                  .mean_heat_flux = 3,
                  .growth_rate = {0},
                  .frequency = {0}};
    fill(sample);
    history.samples.push_back(sample);
  }
  return history;
}

/// Of an input of 10, the sink takes 5, the boundary 1.6, and dissipation 0.3.
History heated(double stored) {
  return history_of([=](Sample& sample) {
    const double span = 500 * sample.time;
    sample.budget = {.kinetic_energy = 7 + (stored - 0.1) * span,
                     .field_energy = 0.1 * span,
                     .energy_gains = {.walls = -0.2 * span,
                                      .seam = 0.1 * span,
                                      .buffers = -1.5 * span,
                                      .dissipation = -0.3 * span,
                                      .heating = 10 * span,
                                      .sink = -5 * span}};
  });
}

TEST(PlasmaNeoclassical, ChangAndHintonsFormulaGivesItsTabulatedValues) {
  EXPECT_NEAR(chang_hinton(0.1, 0.18), 0.913, 1e-3);
  EXPECT_NEAR(chang_hinton(1, 0.18), 0.535, 1e-3);
  EXPECT_NEAR(chang_hinton(10, 0.18), 0.212, 1e-3);
}

TEST(PlasmaNeoclassical, CoefficientsAreLocalAndThenAveraged) {
  Case given = plain_case();
  given.run = Run::neoclassical;
  given.collisions.nu_star = 1;
  const Neoclassical found = *findings_of(given, history_of([](Sample&) {})).neoclassical;
  // K2 = chi (R0/a) epsilon^1.5/(2 q^2 T nu), with nu = 0.054548 and 0.085231 v_ti/R0.
  EXPECT_NEAR(found.heat_coefficient.mean, (50 * 0.49603 + 60 * 0.39123) / 110, 1e-5);
  EXPECT_NEAR(found.nu_star.mean, (50 * 1 + 60 * 1.48579) / 110, 1e-5);
  EXPECT_NEAR(found.radial_field.mean, 6, 1e-12);
}

TEST(PlasmaNeoclassical, IsDoubtedWhileItDriftsOrHasHadNoTimeToSettle) {
  Case given = plain_case();
  given.run = Run::neoclassical;
  const auto doubts = [&](double nu_star, double drift) {
    given.collisions.nu_star = nu_star;
    const History history =
        history_of([=](Sample& sample) { sample.mean_flow_coefficient = drift * sample.time; });
    return doubts_about(given, findings_of(given, history)).size();
  };
  EXPECT_EQ(doubts(1, 1e-4), 0);
  EXPECT_EQ(doubts(1, 2e-4), 1);
  EXPECT_EQ(doubts(0.01, 0), 1);
}

TEST(PlasmaTransport, AFlatTemperatureHidesNoDoubt) {
  const History history = history_of([](Sample& sample) {
    sample.mean_chi = std::nan("");
    sample.mean_electron_heat_flux = std::exp(sample.time / 100);
  });
  const auto doubts = [&](const Case& given) {
    return testing::PrintToString(doubts_about(given, findings_of(given, history)));
  };
  Case hybrid = plain_case();
  hybrid.electrons.model = ElectronModel::hybrid;
  EXPECT_NE(doubts(hybrid).find("electron heat flux has not settled"), std::string::npos);
  Case neoclassical = plain_case();
  neoclassical.run = Run::neoclassical;
  neoclassical.collisions.nu_star = 1;
  EXPECT_NE(doubts(neoclassical).find("need a gradient"), std::string::npos);
}

TEST(PlasmaPower, BalanceCountsEachTermOnce) {
  Case given = plain_case();
  given.heating.power = 10;
  const Findings findings = findings_of(given, heated(3));
  const PowerBalance& balance = *findings.power_balance;
  EXPECT_NEAR(balance.input.mean, 10, 1e-12);
  EXPECT_NEAR(balance.sink.mean, 5, 1e-12);
  EXPECT_NEAR(balance.boundary.mean, 1.6, 1e-12);
  EXPECT_NEAR(balance.storage.mean, 3, 1e-12);
  EXPECT_NEAR(balance.imbalance.mean, 0.01, 1e-12);
  EXPECT_NEAR(balance.strict_imbalance.mean, 0.04, 1e-12);
  EXPECT_NEAR(findings.transport->power.mean, (50 * 75. + 60 * 135.) / 110, 1e-12);

  const auto doubts = [&](double stored) {
    return testing::PrintToString(doubts_about(given, findings_of(given, heated(stored))));
  };
  EXPECT_TRUE(doubts(3).find("far from steady") != std::string::npos);
  EXPECT_TRUE(doubts(3).find("misses") == std::string::npos);
  EXPECT_TRUE(doubts(2.8).find("misses by 6 %") != std::string::npos);
  EXPECT_TRUE(doubts(1).find("misses by 21 %") != std::string::npos);
  EXPECT_TRUE(doubts(1).find("steady") == std::string::npos);
}

TEST(PlasmaPower, TheTerminalShowsOnlyWhatJudgesAHeatedRun) {
  Case given = plain_case();
  given.heating.power = 10;
  Outcome outcome{.histories = {heated(3)}};
  outcome.histories[0].findings = findings_of(given, outcome.histories[0]);
  const std::string text = report({.given = given, .tasks = {{given}}}, outcome);
  EXPECT_NE(text.find("boundary loss"), std::string::npos);
  EXPECT_EQ(text.find("walls"), std::string::npos);
  EXPECT_EQ(text.find("peak field energy"), std::string::npos);
}

// Deuterons at 2 keV in 2 T have v_ti = 3.0957e5 m/s and rho_i = 3.2303 mm.
TEST(PlasmaSi, ResultsAreConverted) {
  Case given = plain_case();
  given.heating.power = 10;
  given.units = {2, 180 * 3.2303e-3, 2000, 4e19, 3.3436e-27};
  Outcome outcome{.histories = {heated(3)}};
  outcome.histories[0].findings = findings_of(given, outcome.histories[0]);
  const Plan plan{.given = given, .tasks = {{given}}};
  const Json si = Json::parse(summary_text(plan, outcome)).at("si");
  const auto expect = [&](const char* place, double value) {
    EXPECT_NEAR(si.at(Json::json_pointer(place)).get<double>() / value, 1, 1e-3) << place;
  };
  expect("/reference/v_ti/value", 3.0957e5);
  expect("/reference/R0/value", 1.6151);
  expect("/window/value/1", 5.2173e-3);
  expect("/transport/chi/mean", 2 * 5.5556);
  expect("/transport/heat_flux/mean", 3 * 1.2247e5);
  expect("/transport/temperature/mean", 2000 * (50 + 60 * 0.64) / 110);
  expect("/power_balance/input/mean", 10 * 4.1404e4);
  expect("/factors/v_ti~1R0/value", 1.9167e5);
  expect("/factors/T_ref~1(e rho_i)/value", 6.1914e5);
  expect("/factors/n_ref T_ref rho_i^3/value", 4.3205e-4);
  EXPECT_EQ(si["transport"]["heat_flux"]["units"], "W/m^2");
  EXPECT_NE(report(plan, outcome).find("4.14e+05"), std::string::npos);
}

}  // namespace
}  // namespace tercet::plasma::io
