#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "plasma/io/cases.hpp"
#include "plasma/io/findings.hpp"

namespace tercet::plasma::io {
namespace {

template <class Signal>
Series sampled(double interval, double end, Signal signal) {
  Series series;
  for (int i = 0; i * interval <= end + 1e-9; ++i) {
    series.times.push_back(i * interval);
    series.values.push_back(signal(i * interval));
  }
  return series;
}

void expect_fit(double interval, double growth_rate, double frequency) {
  SCOPED_TRACE(testing::Message() << interval << ' ' << growth_rate << ' ' << frequency);
  const Series signal = sampled(interval, 32, [&](double t) {
    const double outside = t < 3.9 || t > 30.1 ? 5 : 0;
    return outside + 0.11 + 0.8 * std::exp(growth_rate * t) * std::cos(frequency * t + 0.7);
  });
  const Oscillation fit = fit_oscillation(signal, {4, 30});
  EXPECT_NEAR(fit.residual, 0.11, 1e-6);
  EXPECT_NEAR(fit.growth_rate, growth_rate, 1e-5);
  EXPECT_NEAR(fit.frequency, frequency, 1e-5);
}

TEST(PlasmaFits, RecoverADampedWaveFromTheWindowAlone) {
  for (const double interval : {0.1, 0.5}) {
    for (const double growth_rate : {0.02, -0.003, -0.13, -0.7}) {
      for (const double frequency : {1.0, 2.777, 4.31, 6.0})
        expect_fit(interval, growth_rate, frequency);
    }
  }
}

TEST(PlasmaFits, ASecondWaveIsLeftAsMisfit) {
  const Series signal = sampled(0.1, 32, [](double t) {
    return 0.06 + std::exp(-0.1 * t) * std::cos(2.5 * t) + 0.02 * std::sin(5.3 * t);
  });
  const Oscillation fit = fit_oscillation(signal, {4, 32});
  EXPECT_NEAR(fit.residual, 0.06, 1e-3);
  EXPECT_NEAR(fit.frequency, 2.5, 5e-3);
  EXPECT_NEAR(fit.misfit, 0.02 / std::sqrt(2), 5e-4);
}

TEST(PlasmaFits, ASignalThatIsNotFiniteGivesNoFit) {
  EXPECT_TRUE(std::isnan(
      fit_oscillation(sampled(0.1, 5, [](double) { return missing; }), {1, 5}).frequency));
}

TEST(PlasmaAverages, RatesCountByTheirOverlapWithTheWindow) {
  const Average rate =
      average_of_rates({{0, 1, 2, 3, 4, 5}, {missing, 100, 1, 2, 6, missing}}, {1.5, 3.5});
  EXPECT_DOUBLE_EQ(rate.first_half, 1.5);
  EXPECT_DOUBLE_EQ(rate.second_half, 4);
  EXPECT_DOUBLE_EQ(rate.mean, 2.75);
  EXPECT_DOUBLE_EQ(rate.error, 1.25);
}

TEST(PlasmaAverages, TheErrorOfACorrelatedSignalMatchesTheScatterOfItsMeans) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): the test must repeat.
  std::mt19937 random(1);
  std::normal_distribution<double> kick;
  double scatter = 0;
  double claimed = 0;
  for (int trial = 0; trial < 400; ++trial) {
    double noise = 0;
    const Series signal = sampled(1, 500, [&](double) {
      noise = 0.8 * noise + kick(random);
      return 2 + noise;
    });
    const Average average = average_of_signal(signal, {100, 500});
    scatter += std::pow(average.mean - 2, 2);
    claimed += std::pow(average.error, 2);
  }
  EXPECT_NEAR(std::sqrt(claimed / scatter), 1, 0.15);
}

TEST(PlasmaFindings, DoubtAModeThatIsStillChanging) {
  const Case given = case_of(linear);
  const auto doubts = [&](double drift) {
    History history{.axes = {.n = {given.domain.wedge}}};
    for (int t = 0; t <= 30; ++t) {
      history.samples.push_back(
          {.time = 1.0 * t, .growth_rate = {0.25 + drift * (t - 25)}, .frequency = {0.7}});
    }
    return doubts_about(given, findings_of(given, history)).size();
  };
  EXPECT_EQ(doubts(0.002), 0);
  EXPECT_EQ(doubts(0.01), 1);
}

}  // namespace
}  // namespace tercet::plasma::io
