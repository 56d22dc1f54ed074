#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "plasma/io/cases.hpp"
#include "plasma/io/keys.hpp"

namespace tercet::plasma::io {
namespace {

/// It goes on from the [profiles] table.
constexpr const char* everything_new = R"(R_over_LTe = 5
[collisions]
scale = 2
coulomb_logarithm = 17
[heating]
power_MW = 3
r = [0.25, 0.35]
[sink]
rate = 0.4
width = 0.15
[electrons]
model = "hybrid"
mass_ratio = 400
[units]
B0_T = 2
T_keV = 2.14
n_per_m3 = 5e19
)";

TEST(PlasmaReader, TurnsPhysicalUnitsIntoTheEngines) {
  const Case c = case_of(turbulence + everything_new);
  using std::tuple;
  EXPECT_EQ(tuple(c.heating.r.low, c.sink.rate, c.sink.width, c.electrons.model,
                  c.electrons.mass_ratio, c.profiles.electron_temperature_gradient),
            tuple(0.25, 0.4, 0.15, ElectronModel::hybrid, 400, std::optional(5.0)));
  // The NRL Plasma Formulary, for a deuteron of 2 proton masses, in SI.
  const double speed = 9.79e3 * std::sqrt(2140 / 2.);
  const double gyroradius = speed / (9.58e7 * 2 / 2);
  const double frequency = 4.80e-8 * 5e13 * 17 / (std::sqrt(2) * std::pow(2140, 1.5));
  EXPECT_NEAR(c.units->minor_radius / (180 * gyroradius), 1, 2e-3);
  EXPECT_NEAR(c.collisions.nu_star /
                  (2 * frequency * 1.41 * 500 * gyroradius / (std::pow(0.18, 1.5) * speed)),
              1, 2e-3);
  EXPECT_NEAR(c.heating.power * 5e19 * 2140 * 1.602e-19 * speed * gyroradius * gyroradius, 3e6,
              6e3);
  // Any three of B0, a, T and rho* give the fourth.
  const Settings size{fmt::format("units.a_m={}", c.units->minor_radius), "units.n_per_m3=1e19"};
  EXPECT_NEAR(case_of(turbulence, {size[0], size[1], "units.B0_T=2"}).units->temperature, 2140,
              1e-6);
  EXPECT_NEAR(case_of(turbulence, {size[0], size[1], "units.T_keV=2.14"}).units->field, 2, 1e-9);
  EXPECT_EQ(case_of(turbulence + everything_new, {"collisions.nu_star=0.3"}).collisions.nu_star,
            0.3);
}

TEST(PlasmaReader, KeysThatDoNothingStayOutOfTheEcho) {
  EXPECT_EQ(
      echo_of(case_of(turbulence, {"collisions.nu_star=0", "heating.power=0", "heating.r=[0.3,0.4]",
                                   "sink.rate=0", "electrons.model=adiabatic",
                                   "electrons.mass_ratio=400", "equilibrium.shape=circular"})),
      echo_of(case_of(turbulence)));
  EXPECT_EQ(echo_of(case_of(turbulence)).size(), 11);
}

TEST(PlasmaReader, RefusesPhysicsThatDoesNotGoTogether) {
  expect_refusal(neoclassical, {"collisions.nu_star=0"}, "above 0 in a neoclassical run");
  expect_refusal(neoclassical, {"profiles.neoclassical_drive=false"}, "true in a neoclassical run");
  expect_refusal(neoclassical, {"electrons.model=hybrid"}, R"("adiabatic" in a neoclassical run)");
  expect_refusal(neoclassical, {"grid.mu=3"}, "at least 4 with collisions");
  expect_refusal(turbulence, {"collisions.nu_star=1e-200"}, "0, or at least 1e-30");
  expect_refusal(linear, {"heating.power=1"}, "only in turbulence and neoclassical runs");
  expect_refusal(turbulence, {"heating.power_MW=1"}, "only with physical units");
  expect_refusal(turbulence, {"units.B0_T=1"},
                 "units.B0_T: found, expected only with physical units");
  expect_refusal(turbulence, {"heating.power=1", "heating.r=[0.1,0.3]"}, "within domain.r");
  expect_refusal(turbulence, {"electrons.mass_ratio=400"}, "only with electrons.model");
  expect_refusal(turbulence + everything_new, {"heating.power=1", "heating.power_MW=1"},
                 "only one of it and heating.power_MW");
  expect_refusal("run = 'zonal'\nequilibrium = {a_over_R = 0.3, q = 1}\nstart.k_r = 0.1", {},
                 "inverse_rho_star: missing");
}

TEST(PlasmaReader, PutsEachKeyInItsPlace) {
  const Case c = case_of(turbulence + R"(Te_over_Ti = 1.5
width = 0.25
maxwellian = "canonical"
[domain]
wedge = 3
r = [0.2, 0.9]
v_max = 6
[grid]
r = 100
theta = 20
alpha = 48.0
v = 44
mu = 10
[field]
polarisation = "long_wavelength"
zonal_flows = false
[dissipation]
theta = 0.11
r = 0.12
alpha = 0.13
buffer_width = 0.14
buffer_rate = 0.15
[source]
rate = 0.02
[start]
centre = 0.45
width = 0.07
amplitude = 1e-4
seed = 7
[time]
end = 300
window = [120, 280]
cfl = 2
step = 0.01
[output]
interval = 2
planes = 5
r = [0.35, 0.65]
)");
  using std::tuple;
  EXPECT_EQ(tuple(c.equilibrium.inverse_rho_star, c.equilibrium.aspect, c.equilibrium.q),
            tuple(180, 0.36, std::vector{0.86, -0.16, 2.52}));
  EXPECT_EQ(tuple(c.profiles.temperature_gradient, c.profiles.density_gradient,
                  c.profiles.te_over_ti, c.profiles.width, c.profiles.maxwellian),
            tuple(6.96, 2.23, 1.5, 0.25, Maxwellian::canonical));
  EXPECT_EQ(tuple(c.domain.wedge, c.domain.r.low, c.domain.r.high, c.domain.v_max),
            tuple(3U, 0.2, 0.9, 6));
  EXPECT_EQ(tuple(c.grid.r, c.grid.theta, c.grid.alpha, c.grid.v, c.grid.mu),
            tuple(100U, 20U, 48U, 44U, 10U));
  EXPECT_EQ(tuple(c.run, c.field.polarisation, c.field.zonal_flows),
            tuple(Run::turbulence, Polarisation::long_wavelength, false));
  const Case::Dissipation& d = c.dissipation;
  EXPECT_EQ(tuple(d.theta, d.r, d.alpha, d.buffer_width, d.buffer_rate, c.source_rate),
            tuple(0.11, 0.12, 0.13, 0.14, 0.15, 0.02));
  EXPECT_EQ(tuple(c.start.centre, c.start.width, c.start.amplitude, c.start.seed),
            tuple(0.45, 0.07, 1e-4, 7U));
  EXPECT_EQ(tuple(c.time.end, c.time.window.low, c.time.window.high, c.time.cfl, c.time.step),
            tuple(300, 120, 280, 2, std::optional(0.01)));
  EXPECT_EQ(tuple(c.output.interval, c.output.planes, c.output.r.low, c.output.r.high),
            tuple(2, 5U, 0.35, 0.65));
}

TEST(PlasmaReader, SettingsOverrideTheFileAndEachOther) {
  const Case c = case_of(turbulence, {"run=linear", "domain.n=5", "domain.n = [10, 20]",
                                      "field.polarisation=\"exact\"", "profiles.R_over_LT=8"});
  EXPECT_EQ(c.run, Run::linear);
  EXPECT_EQ(c.domain.modes, (std::vector<std::uint32_t>{10, 20}));
  EXPECT_EQ(c.field.polarisation, Polarisation::exact);
  EXPECT_EQ(c.profiles.temperature_gradient, 8);
}

TEST(PlasmaReader, TheEchoGivesTheSameCase) {
  for (const std::string& text :
       {zonal, linear, turbulence, neoclassical, turbulence + everything_new}) {
    const Json echo = echo_of(case_of(text, {"time.end=50", "profiles.R_over_LT=3"}));
    Settings settings{"run=" + echo["run"].dump()};
    for (const auto& [table, values] : echo.items()) {
      if (!values.is_object()) continue;
      for (const auto& [key, value] : values.items()) {
        settings.push_back(fmt::format("{}.{}={}", table, key, value.dump()));
      }
    }
    EXPECT_EQ(echo["time"]["end"], 50);
    EXPECT_EQ(echo_of(case_of("", settings)), echo);
  }
}

TEST(PlasmaReader, LetterCaseDoesNotCount) {
  EXPECT_EQ(case_of(linear + "[Grid]\nR = 48", {"RUN=Linear"}).grid.r, 48U);
  expect_refusal(linear + "[grid]\nr = 48\nR = 64", {}, "grid.r: found twice");
}

TEST(PlasmaReader, SuggestsTheNearestName) {
  expect_refusal(linear + "vmax = 5", {},
                 "case.toml:11: domain.vmax: unknown key; the nearest is domain.v_max");
  expect_refusal(linear + "cfl = 1", {}, "the nearest is time.cfl");
  expect_refusal(linear + "[gird]\nr = 64", {}, ":11: gird: unknown table; the nearest is [grid]");
  expect_refusal(linear, {"profiles.r_ovr_lt=5"},
                 "--set: profiles.r_ovr_lt: unknown key; the nearest is profiles.R_over_LT");
  expect_refusal(linear, {"end=5"}, "the nearest is time.end");
}

TEST(PlasmaReader, RefusesAFileOfTheWrongShape) {
  expect_refusal("", {}, "case.toml: run: missing, expected one of \"zonal\"");
  expect_refusal(turbulence, {"run=linear"}, "domain.n: missing");
  expect_refusal(linear + "r = [0,2; 0,8]", {}, "case.toml:11: ");
  expect_refusal("grid = 4\n" + linear, {}, ":1: grid: found 4, expected a table");
  expect_refusal(linear, {"run=turbulence"},
                 ":10: domain.n: found in a turbulence run, expected only in linear runs");
  expect_refusal(linear, {"grid.r"}, "--set: found 'grid.r', expected table.key=value");
}

TEST(PlasmaReader, RefusesValuesOutsideTheirLimits) {
  const std::vector<std::pair<std::string, std::string>> refusals{
      {"grid.r=7", "--set: grid.r: found 7, expected a whole number from 8 to 4096"},
      {"grid.mu=8.5", "found 8.5"},
      {"grid.v=-32", "found -32"},
      {"grid.theta=many", "found \"many\""},
      {"time.end=nan", "found nan"},
      {"time.end=inf", "found inf"},
      {"time.end=2020-01-01", "found a date"},
      {"equilibrium.a_over_R=0", "above 0 and at most 0.8"},
      {"equilibrium.q=[]", "found []"},
      {"equilibrium.q=[1.45,-2]", "q > 0 from the axis to r/a = 0.73"},
      {"profiles.R_over_LT=500", "within a factor of 1000"},
      {"profiles.neoclassical_drive=1", "true or false"},
      {"field.polarisation=padé", R"(one of "pade", "exact", "long_wavelength")"},
      {"domain.n=[10,20,10]", "each mode once"},
      {"domain.n=5000", "grid.r: the default here is"},
      {"domain.r=[0.8,0.2]", "low < high"},
      {"domain.r=[0.01,0.9]", "more than 4 cells from the axis"},
      {"start.centre=0.9", "a radius within domain.r"},
      {"output.r=[0.8,0.9]", "holds one of the"},
      {"output.interval=2", "alias"},
      {"output.interval=1e-9", "fewer outputs"},
      {"output.planes=61", "each of the 60 output intervals"}};
  for (const auto& [setting, words] : refusals) expect_refusal(linear, {setting}, words);

  expect_refusal(linear, {"time.end=10", "time.window=[5,11]"}, "within 0 and time.end = 10");
  expect_refusal(linear, {"output.interval=1", "time.window=[5,6]"}, "at least 2 times");
  expect_refusal(linear, {"profiles.maxwellian=canonical", "profiles.neoclassical_drive=true"},
                 "false with the canonical Maxwellian");
  expect_refusal(linear, {"profiles.neoclassical_drive=true"}, "no n = 0 potential");
  expect_refusal(turbulence, {"profiles.neoclassical_drive=true", "field.zonal_flows=false"},
                 "no n = 0 potential");
  expect_refusal(turbulence, {"source.rate=14"}, "found 14");
  expect_refusal(linear, {"start.width=1e-6"}, "a quarter of a radial cell");
  expect_refusal(zonal, {"start.k_r=10", "grid.r=16"}, "four to a wavelength");
  expect_refusal(zonal, {"grid.alpha=8"}, "found 8, expected 1");
  expect_refusal(zonal, {"output.interval=0.6"}, "at most 0.5");
  expect_refusal(zonal, {"start.k_r=0.003"}, "start.k_r: found 0.003, expected more than 0.00393");
}

}  // namespace
}  // namespace tercet::plasma::io
