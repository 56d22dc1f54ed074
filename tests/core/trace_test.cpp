#include <gtest/gtest.h>

#include "core/io/summary.hpp"
#include "core/trace/bursts.hpp"
#include "core/trace/profile.hpp"

namespace tercet::trace {
namespace {

using Type = Event::Type;
constexpr std::uint64_t ms = 1'000'000;

void plain() {}
template <class Real, int Order>
void spread() {}
template <auto Stage>
void wrapper() {}

TEST(KernelNames, AreThoseOfTheirFunctions) {
  EXPECT_STREQ(kernel_name<plain>(), "plain");
  EXPECT_STREQ((kernel_name<spread<float, 4>>()), "spread");
  EXPECT_STREQ((kernel_name<spread<Event, 4>>()), "spread");
  EXPECT_STREQ((kernel_name<wrapper<spread<double, 2>>>()), "spread");
}

Event begin(std::uint64_t time, const char* name, Kind kind) {
  return {time * ms, name, 0, Type::begin, kind};
}
Event end(std::uint64_t time, const char* name, Kind kind) {
  return {time * ms, name, 0, Type::end, kind};
}

GpuActivity kernel(std::uint64_t from, std::uint64_t to, const char* stage) {
  return {from * ms, to * ms, "kernel", stage};
}

void add_step(Profile& profile, std::uint64_t time) {
  profile.add(std::vector<ThreadEvents>{
      {.events = {begin(time, "step", Kind::step), end(time + 1, "step", Kind::step)}}});
}

TEST(Profile, CountsOverlappingKernelsOnceAgainstIdleTimeAndLeavesOutTheSetUp) {
  Profile profile(true, 1e9);
  add_step(profile, 100);
  // Busy from 110 to 150 and from 180 to 200, and reported out of order.
  profile.add(std::vector{kernel(180, 200, "pairs"), kernel(10, 90, "pairs")});
  profile.add(
      std::vector{kernel(120, 150, "mesh"), kernel(110, 140, "pairs"), kernel(125, 130, "mesh")});
  const Json json = profile.json();
  EXPECT_DOUBLE_EQ(json["seconds"], 0.1);
  EXPECT_DOUBLE_EQ(json["gpu_idle"], 0.4);
  EXPECT_DOUBLE_EQ(json["stages"]["pairs"]["share"], 0.5);
  EXPECT_DOUBLE_EQ(json["stages"]["mesh"]["seconds"], 0.035);
  EXPECT_EQ(json["stages"]["mesh"]["kernels"]["kernel"]["calls"], 2);
  EXPECT_EQ(json["largest_cost"],
            "The largest cost is the stage 'pairs', which runs for 50 % of the time.");

  // After a gap, a burst of 100 ms in which the GPU does next to nothing.
  profile.skip_gap();
  add_step(profile, 5000);
  profile.add(std::vector{kernel(5090, 5100, "pairs")});
  EXPECT_DOUBLE_EQ(profile.json()["seconds"], 0.2);
  EXPECT_DOUBLE_EQ(profile.json()["gpu_idle"], 0.65);
  EXPECT_NE(
      profile.json()["largest_cost"].get<std::string>().find("65 % of the time, is an idle GPU"),
      std::string::npos);
}

TEST(Profile, GivesTheMeanOverThreadsThatStepAndTheirBytesAgainstTheLimit) {
  Profile profile(false, 1e9);
  for (const auto& [thread, length] : {std::pair{1, 60U}, {2, 100U}}) {
    profile.add(std::vector<ThreadEvents>{{thread,
                                           nullptr,
                                           {begin(0, "round", Kind::step),
                                            begin(0, "sweep", Kind::stage),
                                            end(length, "sweep", Kind::stage),
                                            {100 * ms, "sweep", 1e7, Type::moved},
                                            {100 * ms, "event", 3, Type::worked},
                                            end(100, "round", Kind::step)}}});
  }
  const Json json = profile.json();
  EXPECT_DOUBLE_EQ(json["stages"]["sweep"]["share"], 0.8);
  EXPECT_DOUBLE_EQ(json["stages"]["sweep"]["share_of_limit"], 0.25);
  EXPECT_EQ(json["work"], (Json{{"unit", "event"}, {"count", 6}}));
  EXPECT_TRUE(json["gpu_idle"].is_null());
}

/// The share of 100 s that is recorded, at so many kernels a second.
double share_recorded(double kernels_per_second) {
  Bursts bursts;
  bool recording = true;
  int ticks = 0;
  for (int tick = 1; tick <= 1000; ++tick) {
    ticks += recording ? 1 : 0;
    const auto change = bursts.update(
        0.1 * tick, recording ? static_cast<std::size_t>(kernels_per_second / 10) : 0);
    if (change != Bursts::Change::none) recording = change == Bursts::Change::resume;
  }
  return ticks / 1000.;
}

TEST(Bursts, KeepTheCostOfShortKernelsWithinBoundsAndLeaveOthersAlone) {
  EXPECT_EQ(share_recorded(1e3), 1);
  EXPECT_EQ(share_recorded(4e4), 1);
  for (const double rate : {1e5, 3e5, 1e6}) {
    EXPECT_LT(share_recorded(rate) * rate * Bursts::kernel_seconds, Bursts::allowed_share);
    EXPECT_GT(share_recorded(rate), 0.01);
  }
}

}  // namespace
}  // namespace tercet::trace
