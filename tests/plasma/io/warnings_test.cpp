#include "plasma/io/warnings.hpp"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include "plasma/io/cases.hpp"

namespace tercet::plasma::io {
namespace {

std::string warnings_of(const std::string& text, const Settings& settings) {
  return fmt::format("{}", fmt::join(warnings_about(case_of(text, settings), 0.02), "\n"));
}

TEST(PlasmaWarnings, DefaultsGiveNone) {
  for (const int size : {30, 72, 180, 500, 2000}) {
    for (const int gradient : {-4, 0, 7, 15}) {
      const Settings plasma{fmt::format("equilibrium.inverse_rho_star={}", size),
                            fmt::format("profiles.R_over_LT={}", gradient)};
      SCOPED_TRACE(fmt::format("{}", plasma));
      EXPECT_EQ(warnings_of(turbulence, plasma), "");
      EXPECT_EQ(warnings_of(turbulence,
                            {plasma[0], plasma[1], "heating.power=20", "collisions.nu_star=0.1"}),
                "");
      EXPECT_EQ(warnings_of(zonal, {plasma[0], plasma[1], "start.k_r=0.3"}), "");
      for (const int n : {1, size / 9, size / 4}) {
        EXPECT_EQ(warnings_of(linear, {plasma[0], plasma[1], fmt::format("domain.n={}", n)}), "");
      }
    }
  }
  for (const double nu_star : {0.01, 0.1, 1., 10.})
    EXPECT_EQ(warnings_of(neoclassical, {fmt::format("collisions.nu_star={}", nu_star)}), "");
}

TEST(PlasmaWarnings, EachFaultGivesItsOwn) {
  const std::vector<std::tuple<std::string, Settings, std::string>> faults{
      {zonal, {"grid.v=32"}, "recurrence begins at t = 15.6; use at least 66"},
      {zonal, {"grid.r=12"}, "wavelength; use at least 32"},
      {zonal, {"grid.mu=4"}, "trapped"},
      {zonal, {"domain.r=[0.45,0.55]"}, "1.59 wavelengths"},
      {zonal, {"electrons.model=hybrid"}, "their echo spoils"},
      {linear, {"domain.v_max=4"}, "hottest surface; use at least 5.1"},
      {linear, {"grid.v=24"}, "coldest surface; use at least 31"},
      {linear, {"grid.mu=8"}, "recurrence in mu can shift or split; use at least 16"},
      {linear, {"domain.n=30", "grid.mu=16"}, "use at least 24"},
      {linear, {"domain.n=30", "grid.v=40"}, "use at least 48"},
      {linear, {"grid.r=32"}, "grid.r = 32"},
      {linear, {"grid.theta=12"}, "grid.theta = 12"},
      {linear, {"grid.alpha=6"}, "grid.alpha = 6"},
      {linear, {"time.end=12"}, "opens at t = 8"},
      {linear, {"time.cfl=3"}, "stability limit"},
      {linear, {"time.step=0.03"}, "stable step of 0.02"},
      {neoclassical, {"time.end=30"}, "4 collision times"},
      {neoclassical, {"domain.r=[0.47,0.53]"}, "banana widths"},
      {neoclassical, {"collisions.nu_star=0.1", "grid.v=32"}, "trapped and passing"},
      {turbulence, {"heating.power=20", "source.rate=0.05"}, "against the heating"},
      {turbulence, {"heating.power=20", "heating.r=[0.6,0.8]"}, "taken out again"},
      {turbulence, {"heating.power=20", "sink.rate=0", "dissipation.buffer_rate=0"}, "without end"},
      {turbulence, {"grid.r=64"}, "use at least 84"},
      {turbulence, {"grid.alpha=32"}, "use at least 41"},
      {turbulence, {"grid.mu=4"}, "grid.mu = 4"},
      {turbulence, {"domain.wedge=5"}, "below k_theta rho_i = 0.078"},
      {turbulence, {"dissipation.r=0"}, "grid scale"},
      {turbulence, {"time.end=200"}, "first burst"},
      {turbulence, {"profiles.neoclassical_drive=true"}, "without collisions"}};
  for (const auto& [text, settings, words] : faults) {
    const std::string warnings = warnings_of(text, settings);
    EXPECT_NE(warnings.find(words), std::string::npos) << words << " is not in: " << warnings;
    EXPECT_EQ(warnings.find('\n'), std::string::npos) << warnings;
  }
}

}  // namespace
}  // namespace tercet::plasma::io
