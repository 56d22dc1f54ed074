#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "plasma/io/cases.hpp"
#include "plasma/io/timetable.hpp"

namespace tercet::plasma::io {
namespace {

using Points = std::array<std::uint32_t, 5>;
Points points_of(const Case& c) {
  return {c.grid.r, c.grid.theta, c.grid.alpha, c.grid.v, c.grid.mu};
}

TEST(PlasmaDefaults, AZonalRunHoldsWholeWavelengthsAndEndsBeforeRecurrence) {
  const Case c = case_of(zonal);
  EXPECT_NEAR(c.domain.r.width() * 2000, 4 * std::numbers::pi / 0.05, 1e-9);
  EXPECT_NEAR(case_of(zonal, {"start.k_r=0.1"}).domain.r.width() * 2000, 6 * std::numbers::pi / 0.1,
              1e-9);
  EXPECT_DOUBLE_EQ(c.domain.r.middle(), 0.5);
  EXPECT_NEAR(c.output.r.width(), c.domain.r.width() / 3, 1e-12);
  EXPECT_EQ(c.dissipation.theta + c.dissipation.buffer_rate + c.source_rate, 0);
  EXPECT_EQ(points_of(c), (Points{32, 32, 1, 96, 12}));
  // 2 pi 1.4/(9/v) > 250 from v = 255.8.
  EXPECT_EQ(case_of(zonal, {"time.end=100"}).grid.v, 256);
}

TEST(PlasmaDefaults, OneLinearGridServesTheShortestMode) {
  EXPECT_EQ(points_of(case_of(linear)), (Points{56, 16, 8, 32, 20}));
  EXPECT_EQ(points_of(case_of(linear, {"domain.n=[30,10]"})), (Points{80, 16, 8, 48, 28}));
}

TEST(PlasmaDefaults, TurbulenceTakesTheNarrowestWedgeThatCarriesTheHeat) {
  const Case c = case_of(turbulence);
  EXPECT_EQ(c.domain.wedge, 4);
  EXPECT_EQ(c.domain.v_max, 5.3);
  EXPECT_EQ(points_of(c), (Points{128, 16, 64, 36, 12}));
  EXPECT_EQ(case_of(turbulence, {"equilibrium.inverse_rho_star=30"}).domain.wedge, 1);
}

TEST(PlasmaDefaults, ANeoclassicalRunLastsFourCollisionTimes) {
  const Case c = case_of(neoclassical, {"collisions.nu_star=0.1"});
  EXPECT_GE(c.time.end, 4 * 1.4 / (0.1 * std::pow(0.18, 1.5)));
  EXPECT_TRUE(c.profiles.neoclassical_drive);
  EXPECT_EQ(std::tuple(c.grid.alpha, c.domain.wedge, c.start.amplitude, c.source_rate),
            std::tuple(1U, 1U, 0, 0));
  EXPECT_GT(c.grid.v, case_of(neoclassical).grid.v);
}

TEST(PlasmaDefaults, HeatingLetsTheTemperatureEvolve) {
  const Case c = case_of(turbulence, {"heating.power=20"});
  EXPECT_EQ(c.source_rate, 0);
  EXPECT_GT(c.sink.rate * c.sink.width, 0);
  EXPECT_DOUBLE_EQ(c.heating.r.low, 0.15 + 0.07);
  EXPECT_GT(c.domain.v_max, 1.2 * case_of(turbulence).domain.v_max);
  EXPECT_FALSE(c.profiles.neoclassical_drive);
  EXPECT_TRUE(case_of(turbulence, {"heating.power=20", "collisions.nu_star=0.1"})
                  .profiles.neoclassical_drive);
}

TEST(PlasmaDefaults, FollowWhatIsGiven) {
  const Case narrow = case_of(turbulence, {"domain.r=[0.5,0.8]", "domain.wedge=2"});
  EXPECT_EQ(narrow.grid.r, 56);
  EXPECT_EQ(narrow.grid.alpha, 128);
  EXPECT_DOUBLE_EQ(narrow.start.centre, 0.65);
  EXPECT_DOUBLE_EQ(narrow.output.r.low, 0.6);

  const Case brief = case_of(turbulence, {"time.end=1.6"});
  EXPECT_DOUBLE_EQ(brief.time.window.low, 0.6);
  EXPECT_DOUBLE_EQ(brief.output.interval, 0.125);
  EXPECT_EQ(case_of(linear, {"time.window=[40,60]"}).time.end, 60);
}

TEST(PlasmaTimetable, EndsExactlyAtTheEndWithAPlane) {
  const Timetable uneven(case_of(linear, {"time.end=10.2", "output.planes=3"}));
  ASSERT_EQ(uneven.intervals(), 21);
  EXPECT_EQ(uneven.time(20), 10);
  EXPECT_EQ(uneven.time(21), 10.2);
  for (std::size_t i = 0; i <= 21; ++i) EXPECT_EQ(uneven.has_plane(i), i > 0 && i % 7 == 0) << i;

  // 2.1/0.3 is just over 7.
  EXPECT_EQ(Timetable(case_of(linear, {"time.end=2.1", "output.interval=0.3"})).intervals(), 7);
}

}  // namespace
}  // namespace tercet::plasma::io
