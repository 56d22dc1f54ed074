#include "core/random.hpp"

#include <gtest/gtest.h>

namespace tercet {
namespace {

template <class Draw>
void expect_moments(Draw draw, double mean, double variance) {
  constexpr int count = 1'000'000;
  double first = 0;
  double second = 0;
  for (int i = 0; i < count; ++i) {
    const double x = draw();
    first += x / count;
    second += square(x - mean) / count;
  }
  EXPECT_NEAR(first, mean, 4.5 * std::sqrt(variance / count));
  EXPECT_NEAR(second / variance, 1, 0.015);
}

TEST(Random, DistributionsHaveTheirMoments) {
  Random random(7, 0);
  expect_moments([&] { return random.uniform(); }, 0.5, 1. / 12);
  expect_moments([&] { return random.exponential(); }, 1, 1);
  expect_moments([&] { return random.normal(); }, 0, 1);
  expect_moments([&] { return random.isotropic().x; }, 0, 1. / 3);
  expect_moments([&] { return random.poisson(0.3F); }, 0.3, 0.3);
  expect_moments([&] { return random.poisson(8); }, 8, 8);
  expect_moments([&] { return random.poisson(19); }, 19, 19);
}

TEST(Random, NeighbouringStreamsAndChildrenAreUncorrelated) {
  uint64_t n = 0;
  const auto product = [](Random a, Random b) { return (a.uniform() - 0.5) * (b.uniform() - 0.5); };
  expect_moments([&] { return ++n, product({1, n}, {1, n + 1}); }, 0, 1. / 144);
  expect_moments([&] { return ++n, product({n, 0}, {n + 1, 0}); }, 0, 1. / 144);
  expect_moments(
      [&] {
        Random parent(1, ++n);
        const Random child = parent.spawn();
        return product(parent, child);
      },
      0, 1. / 144);
}

}  // namespace
}  // namespace tercet
