// The search on made-up machines, whose best is known, with a made-up clock.
#include "core/tune/search.hpp"

#include <gtest/gtest.h>

#include "core/errors.hpp"
#include "core/random.hpp"

namespace tercet::tune {
namespace {

Problem toy() {
  return {"toy",
          {},
          {numbers("size", {1, 2, 4, 8, 16, 32, 64, 128}, 8),
           {"order", {"none", "type", "energy"}, "type"},
           numbers("skin", {0.5, 1., 1.5, 2.}, 1.)}};
}

Choice poor() { return {{"size", 1}, {"order", "none"}, {"skin", 2.}}; }

/// 1 at its best, where the skin depends on the size. A size of 128 cannot be run.
double hilly(const Choice& choice) {
  if (choice["size"] == 128) throw InputError("too large");
  const double octave = std::log2(choice["size"].get<double>());
  const double order = choice["order"] == "energy" ? 1 : 0.8;
  return order /
         (1 + 0.1 * square(octave - 5) + square(choice["skin"].get<double>() - 0.3 * octave));
}

struct Machine {
  std::function<double(const Choice&)> speed;
  double noise = 0;
  double set_up = 0;  ///< seconds before each trial
  uint64_t seed = 0;

  [[nodiscard]] Outcome tune(const Choice& start, double budget) const {
    double time = 0;
    Random random(seed, 0);
    const auto trial = [&](const Choice& choice, double seconds) {
      time += set_up + seconds;
      return speed(choice) * (1 + noise * random.normal());
    };
    return search(toy(), start, trial, budget, [&] { return time; });
  }
};

TEST(Search, FindsTheBestFromAPoorStartThroughNoiseAndWithinItsBudget) {
  for (uint64_t seed = 0; seed < 200; ++seed) {
    const Outcome outcome = Machine{hilly, 0.02, 0.2, seed}.tune(poor(), 60);
    EXPECT_GE(hilly(outcome.best().choice), 0.9) << seed;
    EXPECT_NEAR(outcome.start.speed / hilly(poor()), 1, 0.1);
    EXPECT_NEAR(outcome.gain(), hilly(outcome.found.choice) / hilly(toy().usual()) - 1, 0.15);
    EXPECT_LE(outcome.seconds, 60);
  }
}

TEST(Search, NeverKeepsALossAboveTheNoiseAndSeldomAnyLoss) {
  const auto flat = [](const Choice& choice) { return choice == toy().usual() ? 1 : 0.98; };
  int losses = 0;
  for (uint64_t seed = 0; seed < 400; ++seed) {
    const Outcome outcome = Machine{flat, 0.05, 0, seed}.tune(toy().usual(), 60);
    losses += flat(outcome.best().choice) < 1 ? 1 : 0;
    EXPECT_GE(flat(outcome.best().choice), 1 - std::max(outcome.noise, 0.02)) << seed;
  }
  EXPECT_LE(losses, 8);
}

TEST(Search, KeepsTheDefaultsWhenTimeRunsOutBeforeAPoorStartIsMended) {
  const Outcome outcome = Machine{hilly, 0.01, 30}.tune(poor(), 60);
  EXPECT_EQ(outcome.trials, 7);
  EXPECT_EQ(outcome.found.choice, poor());
  EXPECT_EQ(outcome.best().choice, toy().usual());
}

TEST(Search, ReportsAStartThatCannotBeRun) {
  Choice start = poor();
  start["size"] = 128;
  EXPECT_THROW(static_cast<void>(Machine{hilly}.tune(start, 60)), InputError);
}

TEST(Values, AreReadAsNumbersOrWordsAndHeldToTheirLists) {
  const Json values = parse_values("size=4, order=energy,skin=2");
  EXPECT_EQ(text_of(values), "size=4,order=energy,skin=2");
  EXPECT_NO_THROW(toy().check(values));
  for (const char* text : {"size", "size=3", "size=four", "order=1", "colour=red", "size=4,"})
    EXPECT_THROW(toy().check(parse_values(text)), InputError) << text;
}

}  // namespace
}  // namespace tercet::tune
