#include "md/output/averages.hpp"

#include <gtest/gtest.h>

namespace tercet::md::output {
namespace {

Record record(uint64_t step, double value) {
  return {step, 0.1 * static_cast<double>(step), std::vector(column::displacements + 1, value)};
}

TEST(Averages, WeighASampleByTheStepsSinceTheOneBefore) {
  Averages averages(record(100, -5));
  averages.add(record(101, 1e9 + 4));
  averages.add(record(104, 1e9));
  EXPECT_EQ(averages.steps(), 4U);
  EXPECT_NEAR(averages.duration(), 0.4, 1e-12);
  EXPECT_EQ(averages.means()[0], 1e9 + 1);
  EXPECT_NEAR(averages.fluctuations()[0], std::sqrt(3.0), 1e-12);
}

TEST(Averages, FitTheSlopeOfTheMeanSquareDisplacement) {
  Averages averages(record(0, 0));
  averages.add(record(10, 2 + 0.6));
  EXPECT_NEAR(averages.diffusion_coefficient(0), 26.0 / 6, 1e-12);
  averages.add(record(30, 2 + 1.8));
  averages.add(record(100, 2 + 6));
  EXPECT_NEAR(averages.diffusion_coefficient(0), 1, 1e-12);
}

TEST(RollingAverages, CoverOnlyTheWindow) {
  RollingAverages rolling(10);
  rolling.add(record(0, 99));
  EXPECT_EQ(rolling.means()[0], 0);
  rolling.add(record(1, 5));
  EXPECT_EQ(rolling.means()[0], 5);
  rolling.add(record(8, 1));
  EXPECT_NEAR(rolling.means()[0], 1.5, 1e-12);
  rolling.add(record(16, 2));
  EXPECT_NEAR(rolling.means()[0], 1.8, 1e-12);
  rolling.add(record(100, 7));
  EXPECT_EQ(rolling.means()[0], 7);
}

}  // namespace
}  // namespace tercet::md::output
