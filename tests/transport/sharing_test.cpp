// The sizes of batches, on ranks whose speeds and clock are made up, and the list of events left.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "transport/resume/ledger.hpp"
#include "transport/sharing/balance.hpp"

namespace tercet::transport {
namespace {

struct Outcome {
  double seconds = 0;
  int batches = 0;
};

/// Each rank has one hand. `cost` is the true work of a visit, by how many were dealt before it.
Outcome play(
    const std::vector<double>& speeds, const BatchLimits& limits, double total,
    const std::function<double(double)>& cost = [](double) { return 1; }) {
  struct Away {
    int rank;
    double visits, seconds;
  };
  Balance balance(std::vector<int>(speeds.size(), 1), limits);
  std::multimap<double, Away> away;  // by the time of their return
  std::vector<double> busy_until(speeds.size());
  Outcome outcome;
  double& now = outcome.seconds;
  for (double left = total;;) {
    for (std::size_t i = 0; i < speeds.size(); ++i) {
      const auto rank = static_cast<int>(i);
      for (std::optional<double> size; left > 0 && (size = balance.next(rank, left, now));) {
        const double visits = std::min(*size, left);
        const double seconds = visits * cost(total - left) / speeds[i];
        busy_until[i] = std::max(busy_until[i], now) + seconds;
        away.emplace(busy_until[i], Away{rank, visits, seconds});
        balance.dealt(rank, visits, now);
        left -= visits;
        ++outcome.batches;
      }
    }
    if (away.empty()) return outcome;
    const auto first = away.extract(away.begin());
    now = first.key();
    balance.returned(first.mapped().rank, first.mapped().visits, first.mapped().seconds, now);
  }
}

constexpr BatchLimits gpu{.least = 5e8, .most = 1e12, .untimed = 4e9, .depth = 1};
constexpr BatchLimits cpu{.least = 1e3, .most = 5e4, .untimed = 5e4, .depth = 2};

TEST(Balance, OneGpuTakesARunWhole) { EXPECT_EQ(play({4e9}, gpu, 1e11).batches, 1); }

TEST(Balance, GpusSplitAShortRunEvenlyAndOnce) {
  const Outcome outcome = play({4e9, 4e9, 4e9, 4e9}, gpu, 3.2e9);
  EXPECT_EQ(outcome.batches, 4);
  EXPECT_NEAR(outcome.seconds, 0.2, 1e-9);
}

TEST(Balance, UnequalGpusFinishTogetherInFewBatches) {
  const Outcome outcome = play({4e9, 4e9, 1e9, 0.5e9}, gpu, 9.5e9 * 300);
  EXPECT_LT(outcome.seconds, 1.005 * 300);
  EXPECT_LT(outcome.batches, 4 * 15);
}

TEST(Balance, UnequalThreadsFinishTogetherThoughEventsGrowDearer) {
  const auto cost = [](double dealt) { return dealt < 0.9e7 ? 1 : 11; };
  const Outcome outcome = play({2e6, 2e6, 0.8e6, 0.2e6}, cpu, 1e7, cost);
  EXPECT_LT(outcome.seconds, 1.02 * 2e7 / 5e6);
}

TEST(Balance, NoRankTakesASecondEventWhileAnotherHasNone) {
  Balance balance({1, 1, 1}, cpu);
  balance.dealt(0, 1e8, 0);
  EXPECT_FALSE(balance.next(0, 2e8, 0));
  EXPECT_TRUE(balance.next(1, 2e8, 0));
}

TEST(Ledger, JoinsTheEventsThatArePutBack) {
  Ledger ledger;
  for (const Slice run : {Slice{20, 5}, Slice{0, 5}, Slice{10, 5}, Slice{7, 0}, Slice{15, 5}})
    ledger.put_back(run);
  ASSERT_EQ(ledger.left.size(), 2U);
  EXPECT_EQ(ledger.left[1].first, 10U);
  EXPECT_EQ(ledger.left[1].count, 15U);
  EXPECT_EQ(ledger.events_left(), 20U);
}

}  // namespace
}  // namespace tercet::transport
