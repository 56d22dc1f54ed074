#include <gtest/gtest.h>

#include "plasma/equilibrium/equilibrium.hpp"
#include "plasma/io/eqdsk_writer.hpp"
#include "plasma/io/facts.hpp"
#include "plasma/io/keys.hpp"
#include "plasma/io/saved_run.hpp"
#include "plasma/io/warnings.hpp"
#include "plasma/simulation.hpp"

namespace tercet::plasma::io {
namespace {

template <class Function>
double slope_of(Function function, double at, double step) {
  return (function(at + step) - function(at - step)) / (2 * step);
}

Settings d_shape() {
  return {"equilibrium.elongation=1.7",    "equilibrium.elongation_shear=0.2",
          "equilibrium.triangularity=0.3", "equilibrium.triangularity_shear=0.25",
          "equilibrium.shift=-0.15",       "equilibrium.beta_prime=-0.1"};
}

/// The greatest of |R^2 div(grad psi/R^2) + R^2 dp/dpsi + F dF/dpsi| at r = a/2, over psi'/r.
double force_imbalance(const Case& given) {
  const Equilibrium e(given.equilibrium);
  const double r = e.minor_radius() / 2;
  const auto radial = [&](double s, double theta) {
    const Metric m = e.at(s, theta);
    return m.root_g * m.g_rr * e.flux_slope(s) / square(m.major_radius);
  };
  const auto poloidal = [&](double theta) {
    return -radial(r, theta) * (e.at(r, theta).tilt + e.q_slope(r) * theta) / e.q(r);
  };
  double worst = 0;
  for (int k = -16; k < 16; ++k) {
    const double theta = 0.2 * k;
    const Metric m = e.at(r, theta);
    const double divergence = slope_of([&](double s) { return radial(s, theta); }, r, 0.01) +
                              slope_of(poloidal, theta, 1e-4);
    const double force =
        square(m.major_radius) * given.equilibrium.miller.beta_prime / (2 * e.minor_radius()) +
        slope_of([&](double s) { return square(e.current(s)) / 2; }, r, 0.01);
    worst = greater(worst,
                    abs(square(m.major_radius) * divergence / m.root_g + force / e.flux_slope(r)));
  }
  return worst * r / e.flux_slope(r);
}

TEST(PlasmaMiller, ObeysTheGradShafranovEquationAtTheMiddle) {
  EXPECT_LT(force_imbalance(case_of(linear, d_shape())), 1e-3);
  EXPECT_LT(force_imbalance(case_of(linear, {"equilibrium.shape=miller"})), 1e-3);
  EXPECT_LT(force_imbalance(
                case_of(linear, {"equilibrium.triangularity=-0.4", "equilibrium.a_over_R=0.7"})),
            1e-3);
  EXPECT_GT(force_imbalance(case_of(linear)), 0.1);
}

TEST(PlasmaMiller, HasMillersShapeAndPoloidalFieldAtTheMiddle) {
  const Case given = case_of(linear, d_shape());
  const Equilibrium e(given.equilibrium);
  const double x = std::asin(0.3);
  const double s_delta = 0.25 / std::cos(x);
  for (const double theta : {-2.9, -2.5, -0.8, 0.0, 0.3, 0.9, 2.6, pi}) {
    const Metric m = e.at(90, theta);
    const double rising = std::asin(m.height / (1.7 * 90));
    const double t = abs(theta) < 1.5 ? rising : pi - rising;
    const double turn = t + x * std::sin(t);
    EXPECT_NEAR(m.major_radius, 500 + 90 * std::cos(turn), 1e-4);
    const double gradient =
        std::hypot(std::sin(turn) * (1 + x * std::cos(t)) / 1.7, std::cos(t)) /
        (std::cos(x * std::sin(t)) - 0.15 * std::cos(t) +
         (0.2 - s_delta * std::cos(t) + 1.2 * x * std::cos(t)) * std::sin(t) * std::sin(turn));
    EXPECT_NEAR(sqrt(m.g_rr), gradient, 1e-5);
  }
  const Json local = equilibrium_facts(given)["local"];
  for (const std::string key : miller_keys) {
    const std::string name = key.substr(key.find('.') + 1);
    EXPECT_NEAR(local[name], echo_of(given)["equilibrium"][name], 1e-4) << name;
  }
}

TEST(PlasmaMiller, BecomesTheSAlphaModelInAThinTorus) {
  // alpha = -q^2 R0 d beta/dr = 0.8, and s = 1.
  const Equilibrium e(case_of(linear, {"equilibrium.a_over_R=0.001", "equilibrium.q=[1,0,4]",
                                       "equilibrium.beta_prime=-2e-4"})
                          .equilibrium);
  for (const double theta : {0.5, 1.5, 3.0, 4.0})
    EXPECT_NEAR(-e.at(90, theta).tilt * 90 / 2, theta - 0.8 * std::sin(theta), 3e-3);
}

TEST(PlasmaShapes, FieldLinesAreStraightAndTheStrongestFieldIsAMaximum) {
  for (const Case& given : {case_of(linear, d_shape()), case_on(solovev(0.5).text())}) {
    const Equilibrium e(given.equilibrium);
    for (const double r : {20., 61., 97., 150.}) {
      double strongest = 0;
      for (int k = 0; k < 2000; ++k) {
        const Metric m = e.at(r, 2 * pi * k / 2000);
        strongest = greater(strongest, m.field);
        ASSERT_NEAR(e.current(r) * m.root_g / (square(m.major_radius) * e.flux_slope(r) * e.q(r)),
                    1, 2e-4)
            << r;
      }
      EXPECT_NEAR(e.strongest_field(r), strongest, 1e-5);
    }
  }
}

TEST(PlasmaShapes, DefaultsGiveNoWarnings) {
  for (const std::string& text : {zonal, linear, turbulence})
    EXPECT_EQ(warnings_about(case_of(text, d_shape()), 1), Settings{});
  EXPECT_EQ(warnings_about(case_on(solovev(0.5).text()), 1), Settings{});
}

TEST(PlasmaMiller, SurfacesThatCrossAreRefused) {
  expect_refusal(turbulence, {"equilibrium.elongation_shear=-0.6", "domain.r=[0.2,0.8]"},
                 "the surfaces are mapped no further");
  expect_refusal(linear, {"equilibrium.elongation_shear=-1.2"}, "since they cross");
  expect_refusal(linear, {"equilibrium.shape=miller", "equilibrium.q=[1,-3]"}, "q falls to zero");
  expect_refusal(linear, {"equilibrium.shape=circular", "equilibrium.elongation=2"},
                 "only with equilibrium.shape");
}

void expect_solovev(const std::string& text) {
  const Json facts = equilibrium_facts(case_on(text));
  EXPECT_NEAR(facts["axis_m"]["R"], 2, 1e-6);
  EXPECT_NEAR(facts["axis_m"]["Z"], 0.05, 1e-6);
  EXPECT_NEAR(facts["a_m"], (sqrt(6.4) - sqrt(1.6)) / 2, 1e-5);
  ASSERT_EQ(facts["q"]["psi_N"].size(), 19);
  for (std::size_t k = 0; k < 19; ++k)
    EXPECT_NEAR(facts["q"]["mapped"][k], solovev().q(facts["q"]["psi_N"][k]), 1e-4);
}

TEST(PlasmaEqdsk, FindsTheExactAxisAndSafetyFactorOfSolovev) {
  expect_solovev(solovev().text());
  const Json facts = equilibrium_facts(case_on(solovev().text()));
  // The ends of a surface are at R^2 = 4 +- 2.4 sqrt(psi_N), so R0^2 + r^2 = 4.
  const double major = sqrt(4 - square(facts["a_m"].get<double>() / 2));
  EXPECT_NEAR(facts["R0_m"], major, 1e-6);
  EXPECT_NEAR(facts["B0_T"], 4 / major, 1e-6);
}

void expect_same_field(const Case& one, const Case& other, double tolerance, double mirror = 1) {
  const Equilibrium first(one.equilibrium);
  const Equilibrium second(other.equilibrium);
  for (const double r : {50., 90., 140.}) {
    for (const double theta : {-4., -1., 0.3, 2.}) {
      const Metric a = first.at(r, theta);
      const Metric b = second.at(r, mirror * theta);
      for (const auto part :
           {&Metric::field, &Metric::root_g, &Metric::g_rr, &Metric::b_theta, &Metric::binormal})
        EXPECT_NEAR(a.*part / b.*part, 1, tolerance);
      EXPECT_NEAR(a.tilt * r, mirror * b.tilt * r, 100 * tolerance);
    }
  }
}

TEST(PlasmaEqdsk, EverySignAndUnitOfFluxGivesTheSameField) {
  const Case usual = case_on(solovev(0.5).text());
  for (const double factor : {1., -1., 2 * pi, -2 * pi}) {
    for (const double sign : {1, -1}) {
      Eqdsk file = solovev(0.5);
      file.flux_factor = factor;
      file.flux_offset = 0.3;
      file.fpol *= sign;
      file.q = [=](double level) { return sign * solovev().q(level); };
      const Case given = case_on(file.text());
      expect_same_field(usual, given, 1e-6);
      const Json facts = equilibrium_facts(given);
      EXPECT_EQ(facts["psi"]["unit"], abs(factor) > 1 ? "Wb" : "Wb/rad");
      EXPECT_EQ(facts["file_signs"]["fpol"], sign);
      EXPECT_EQ(facts["file_signs"]["psi_slope"], std::copysign(1, factor));
    }
  }
}

TEST(PlasmaEqdsk, TheCurrentTellsTheUnitOfFluxWhereQIsMissing) {
  Eqdsk file = circles();
  file.q = [](double) { return 0; };
  file.flux_factor = 2 * pi;
  // 2 pi a^2 B0/(mu0 q R0)
  file.current = -4e5;
  EXPECT_NEAR(equilibrium_facts(case_on(file.text()))["local"]["q"], 1.41, 1e-3);
  file.current = 0;
  EXPECT_NE(warnings_about(case_on(file.text()), 1).at(0).find("2 pi too low"), std::string::npos);
}

TEST(PlasmaEqdsk, WarnsWhereTheFilesQDiffersWithinTheDomain) {
  Eqdsk file = solovev();
  file.q = [](double level) { return solovev().q(level) * (level > 0.68 ? 1.1 : 1); };
  EXPECT_EQ(warnings_about(case_on(file.text()), 1), Settings{});
  EXPECT_NE(
      warnings_about(case_on(file.text(), {"domain.r=[0.3,0.9]"}), 1).at(0).find("psi_N = 0.7"),
      std::string::npos);
}

TEST(PlasmaEqdsk, FindsTheBoundaryOfAFluxThatIsFlatOutside) {
  Eqdsk file = circles();
  file.flux = [whole = file](double major, double height) {
    return lesser(whole.flux(major, height), whole.boundary_flux);
  };
  // A cell is 14 mm.
  EXPECT_NEAR(equilibrium_facts(case_on(file.text()))["a_m"], 0.36, 1e-3);
}

TEST(PlasmaEqdsk, AFillerOutsideTheBoundaryReadsAsAFlatFlux) {
  for (const double offset : {0., -0.3, 2.}) {
    const auto filled_with = [&](double filler) {
      Eqdsk file = circles();
      file.flux_offset = offset;
      file.flux = [&, whole = file](double major, double height) {
        const double flux = whole.flux(major, height);
        return flux < whole.boundary_flux ? flux : filler;
      };
      return case_on(file.text());
    };
    const Case flat = filled_with(circles().boundary_flux);
    for (const double written : {0., 1e10}) {
      const Case filled = filled_with(written - offset);
      EXPECT_NEAR(equilibrium_facts(filled)["a_m"], 0.36, 1e-3) << offset << ' ' << written;
      expect_same_field(flat, filled, 1e-9);
    }
  }
}

TEST(PlasmaEqdsk, TheOtherIonDriftTurnsThePlasmaOver) {
  expect_same_field(case_on(solovev(0.5).text()),
                    case_on(solovev(0.5).text(), {"equilibrium.ion_drift=up"}), 1e-7, -1);
}

TEST(PlasmaEqdsk, CirclesGiveTheAnalyticFieldAndGrowthRate) {
  const Settings small{"equilibrium.inverse_rho_star=60",
                       "domain.n=6",
                       "domain.r=[0.3,0.7]",
                       "grid.r=16",
                       "grid.theta=8",
                       "grid.v=16",
                       "grid.mu=4"};
  const std::string file = circles().text();
  expect_same_field(case_of(linear), case_on(file), 1e-4);
  const auto growth = [](Case given) {
    given.domain.wedge = given.domain.modes.front();
    Simulation simulation(given, Device{});
    simulation.advance_to(8);
    std::ignore = simulation.sample();
    simulation.advance_to(9);
    return simulation.sample().growth_rate.front();
  };
  const double analytic = growth(case_of(linear, small));
  EXPECT_GT(analytic, 0.05);
  EXPECT_NEAR(growth(case_on(file, small)) / analytic, 1, 1e-3);
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

TEST(PlasmaEqdsk, ReadsNumbersAsAnyWriterSpellsThem) {
  const std::string plain = solovev().text();
  expect_solovev("\xef\xbb\xbf" + replaced(plain, "\n", "  \r\n"));
  expect_solovev(replaced(plain, "E", "D") + "  7  0.5\n &OUT1 ISHOT = 1 /\n");
  expect_solovev(replaced(replaced(plain, "E+", "+0"), "E-", "-0"));
  expect_solovev(replaced(plain, "  33  45\n", "  33  45  33\n"));
  Eqdsk file = solovev();
  file.field = [](double x) { return fmt::format("{:.10e}", x); };
  expect_solovev(file.text());
  file.field = [](double x) { return fmt::format("{:+.9e}", x); };
  file.q = [](double level) { return level < 1 ? solovev().q(level) : infinity; };
  file.rows = 1025;
  file.columns = 17;
  expect_solovev(file.text());
}

TEST(PlasmaEqdsk, TakesTheHeaderAsAHint) {
  Eqdsk file = solovev();
  file.alter_header = [](auto& header) { std::swap(header[7], header[8]); };
  expect_solovev(file.text());
  file.alter_header = [](auto& header) { header[5] = header[6] = header[11] = header[17] = 0; };
  expect_solovev(file.text());
  EXPECT_NE(warnings_about(case_on(file.text()), 1).at(0).find("states an axis at R = 0"),
            std::string::npos);
  file.alter_header = [](auto& header) { header[7] = header[8] = header[11] = header[17] = 0; };
  for (int k = 0; k < 20; ++k) {
    const double major = sqrt(4 + 2.4 * std::cos(0.3 * k));
    file.outline.insert(file.outline.end(), {major, 0.05 + 1.7 * 1.2 * std::sin(0.3 * k) / major});
  }
  expect_solovev(file.text());
}

TEST(PlasmaEqdsk, WhatCannotBeMappedIsRefusedWithTheReason) {
  const auto expect = [](const std::string& text, const std::string& words,
                         const Settings& settings = {}) {
    expect_input_error([&] { case_on(text, settings); }, words);
  };
  const auto with_flux = [](const std::function<double(double, double)>& flux) {
    Eqdsk file = solovev();
    file.flux = flux;
    return file.text();
  };
  const std::string good = solovev().text();
  expect("", "found nothing, expected the first line");
  expect(good.substr(0, good.size() / 2), "expected 1670 for a grid of 33 x 45");
  expect(replaced(good, "  33  45\n", " 2000 2000\n"), "truncated");
  expect(replaced(good, "  33  45\n", " 99999 99999\n"), "each from 9 to 2049");
  expect(replaced(good, "  33  45\n", "  33  33\n"), "do not match the data");
  expect(replaced(good, "4.000000000E+00", "0.000000000E+00"), "a toroidal field of one sign");
  expect(with_flux([](double, double) { return std::nan(""); }),
         ":34: found NaN or an overflow in psirz");
  expect(with_flux([](double r, double z) { return square(r - 2) - z * z; }), "no magnetic axis");
  expect(with_flux([](double, double) { return 0; }), "no magnetic axis");
  expect(with_flux([](double r, double z) { return 0.1 * (square(r - 2) + z * z); }),
         "the surfaces are open");
  expect(with_flux([](double r, double z) { return square(r - 2) + z * z + 2 * z * z * z; }),
         "is open, or not star-shaped");
  expect(with_flux([](double r, double z) { return 1 + square(r - 2) + z * z; }),
         "expected one of them near 1");
  expect(good, "the map ends at psi_N = 0.98", {"domain.r=[0.5,1]"});
  Eqdsk low = solovev();
  low.height = {-0.75, 1.5};
  expect(low.text(), "leaves the grid", {"domain.r=[0.3,0.85]"});
  expect_refusal(linear, {"equilibrium.file=/no/such"},
                 "--set: equilibrium.file: /no/such: cannot be read: No such file");
  expect(good, "found, expected only without equilibrium.file", {"equilibrium.q=2"});
}

TEST(PlasmaEqdsk, ThePhysicsRecordFollowsTheNumbersAndNotThePlace) {
  const Scratch scratch;
  std::ignore = scratch.write("g 1", replaced(solovev().text(), "\n", "\r\n"));
  const Case beside = read_case(
      scratch.write("case.toml",
                    "run = 'linear'\nequilibrium = {file = 'g 1', inverse_rho_star = 180}\n"
                    "profiles = {R_over_LT = 6.96, R_over_Ln = 2.23}\ndomain.n = 20\n"));
  EXPECT_EQ(physics_of(beside), physics_of(case_on(solovev().text())));
  EXPECT_NE(physics_of(beside), physics_of(case_on(solovev(1e-4).text())));
  const std::string pin = "equilibrium.digest=" + echo_of(beside)["equilibrium"]["digest"].dump();
  EXPECT_NO_THROW(case_on(solovev().text(), {pin}));
  expect_input_error([&] { case_on(solovev(1e-4).text(), {pin}); }, "which the file has now");
}

}  // namespace
}  // namespace tercet::plasma::io
