#include <gtest/gtest.h>

#include <random>

#include "plasma/equilibrium/profiles.hpp"
#include "plasma/io/eqdsk_writer.hpp"
#include "plasma/io/keys.hpp"
#include "plasma/io/scales.hpp"
#include "plasma/io/warnings.hpp"

namespace tercet::plasma::io {
namespace {

/// In keV and 1e19/m^3, against r/a.
double ion(double x) { return 4 * exp(-2.5 * x * x) + 0.1; }
double electron(double x) { return 3 * exp(-2 * x); }
double density(double x) { return 5 * (1 - 0.6 * x * x); }

using Row = std::function<std::string(double)>;

std::string rows_of(const Row& row, int intervals = 40) {
  std::string text;
  for (int k = 0; k <= intervals; ++k) text += row(1.0 * k / intervals);
  return text;
}

/// `form` takes r/a, Ti, Te and n.
Row plain(const std::string& form, double temperature = 1, double per_m3 = 1) {
  return [=](double x) {
    return fmt::format(fmt::runtime(form), x, temperature * ion(x), temperature * electron(x),
                       per_m3 * density(x));
  };
}

std::string usual_table() {
  return "r/a,Ti [keV],Te [keV],ne [1e19 m^-3]\n" + rows_of(plain("{},{},{},{}\n"));
}

Case case_with(const std::string& data, Settings settings = {},
               const std::string& text = turbulence) {
  const Scratch scratch;
  settings.insert(settings.begin(),
                  {"profiles.file=" + scratch.write("p", data).string(), "units.B0_T=2"});
  return case_of(text, settings);
}

void expect_profiles(const Case& given, double tolerance = 2e-3) {
  EXPECT_NEAR(given.units->temperature / (1000 * ion(0.5)), 1, tolerance);
  EXPECT_NEAR(given.units->density / (1e19 * density(0.5)), 1, tolerance);
  EXPECT_NEAR(given.profiles.te_over_ti, electron(0.5) / ion(0.5), tolerance);
  EXPECT_NEAR(*given.profiles.electron_temperature_gradient * given.equilibrium.aspect, 2,
              5 * tolerance);
  for (const double x : {0.25, 0.5, 0.75}) {
    EXPECT_NEAR(Profile::density(given).at(x), density(x) / density(0.5), tolerance);
    EXPECT_NEAR(Profile::temperature(given).log_slope(x), -5 * x * (1 - 0.1 / ion(x)),
                5 * tolerance);
  }
}

std::string with_commas(std::string text) {
  std::ranges::replace(text, '.', ',');
  return text;
}

TEST(PlasmaMeasured, ReadsTablesAsPeopleSaveThem) {
  std::string utf16 = "\xff\xfe";
  for (const char letter : usual_table()) utf16 += std::string{letter, '\0'};
  const Row spaced = plain("  {:.4f}  {:.6e}  {:.6e}  {:.6e}\n", 1000, 1e19);
  for (const std::string& table : std::vector<std::string>{
           usual_table(),
           utf16,
           "\xef\xbb\xbfShot 1, fitted\r\n\r\n\"R/A\";\"T_I (KEV)\";\"T_E (KEV)\";\"N_E "
           "(10^19/M^3)\";;\r\n" +
               with_commas(rows_of(plain("{};{};{};{};;\r\n"))) + ";;;;;\r\n\r\n",
           "r/a,Ti_keV,Te_keV,ne_1e19m-3\n" +
               with_commas(rows_of(plain("\"{}\",\"{}\",\"{}\",\"{}\"\n"))),
           "# from Thomson scattering\n# r/a Ti [eV] Te [eV] ne [m^-3]\n" + rows_of(spaced) +
               "# the end\n",
           "rho [r/a],Ion temp (eV),T_elec,$n_e$ [$\\mathrm{m}^{-3}$]\n" +
               rows_of(plain("{},{},{},{}\n", 1000, 1e19)),
           "roa Ti Te ne\n" + rows_of([&](double x) { return spaced(1 - x); }),
           "r/a\tTi\tTe\tn_e\r1\tkeV\tkeV\t10¹³ cm⁻³\r" + rows_of(plain("{}\t{}\t{}\t{}\r")),
           ",t [s],r/a,Ti [eV],Ti_err [eV],Te [eV],ni [m-3]\n0,1.5,0.51,,,nan,#N/A\n" +
               rows_of(plain("7,1.5,{},{},50,{},{}\n", 1000, 1e19)),
       }) {
    SCOPED_TRACE(table.substr(0, 100));
    expect_profiles(case_with(table));
  }
}

TEST(PlasmaMeasured, EveryCoordinateNamesTheSameSurfaces) {
  // With a constant q on circles, both fluxes go as 1 - sqrt(1 - (r/R0)^2).
  const auto flux = [](double x) {
    return (1 - sqrt(1 - square(0.36 * x))) / (1 - sqrt(1 - square(0.36)));
  };
  const auto table = [](const std::string& name, const std::function<double(double)>& place) {
    return name + ",Ti [keV],Te [keV],ne [1e19 m^-3]\n" + rows_of([&](double x) {
             return fmt::format("{}", place(x)) + plain(",{1},{2},{3}\n")(x);
           });
  };
  const Settings flat{"equilibrium.q=1.4", "units.a_m=0.36"};
  expect_profiles(case_with(table("psi_N", flux), flat));
  expect_profiles(case_with(table("sqrt(psi_n)", [&](double x) { return sqrt(flux(x)); }), flat));
  expect_profiles(case_with(table("r [cm]", [](double x) { return 36 * x; }), flat));
  expect_profiles(case_with(table("R [m]", [](double x) { return 1 + 0.36 * x; }), flat));

  const Scratch scratch;
  const Eqdsk file = circles();
  const std::string path = scratch.write("g", file.text()).string();
  for (const Settings& settings : {Settings{}, Settings{"equilibrium.file=" + path}}) {
    expect_profiles(case_with(table("ρ_tor", [&](double x) { return sqrt(flux(x)); }), settings));
    expect_profiles(case_with(
        table("PSIN", [&](double x) { return file.flux(1 + 0.36 * x, 0) / file.boundary_flux; }),
        settings));
  }
}

std::string p_file() {
  const Eqdsk file = circles();
  const auto block = [&](const char* name, const std::function<double(double)>& value,
                         int intervals) {
    return fmt::format("{} psinorm {} d/dpsiN\n", intervals + 1, name) +
           rows_of(
               [&](double x) {
                 return fmt::format(" {:.6f}   {:.6f}   0.000000\n",
                                    file.flux(1 + 0.36 * x, 0) / file.boundary_flux, value(x));
               },
               intervals);
  };
  return block(
             "ne(10^20/m^3)", [](double x) { return density(x) / 10; }, 50) +
         block("te(KeV)", electron, 50) +
         block(
             "ni(10^20/m^3)", [](double) { return 0.3; }, 10) +
         block("ti(KeV)", ion, 30) +
         block(
             "omghb()", [](double) { return -1; }, 10) +
         "2 N Z A of ION SPECIES\n 6.0 6.0 12.0107\n 1.0 1.0 1.0\n";
}

TEST(PlasmaMeasured, APFileAndAnEquilibriumGiveTheUnitsAndRhoStar) {
  const Scratch scratch;
  std::ignore = scratch.write("g", circles().text());
  std::ignore = scratch.write("p", p_file());
  const auto file = scratch.write(
      "case.toml",
      "run = 'turbulence'\nequilibrium.file = 'g'\nprofiles.file = 'p'\ncollisions.scale = 1\n");
  const Case given = read_case(file);
  expect_profiles(given);
  // The NRL Plasma Formulary: rho_i = 1.02e-4 sqrt(T/eV)/(B/T) m for 1.007 u.
  EXPECT_NEAR(given.equilibrium.inverse_rho_star * 1.018e-4 * sqrt(1000 * ion(0.5)) / 2, 0.36,
              1e-3);
  EXPECT_EQ(warnings_about(given, 1), Settings{});

  const Case shrunk = read_case(file, Settings{"equilibrium.inverse_rho_star=60"});
  EXPECT_NEAR(shrunk.units->minor_radius, 0.36 * 60 / given.equilibrium.inverse_rho_star, 1e-5);
  EXPECT_NEAR(shrunk.collisions.nu_star / given.collisions.nu_star, 1, 1e-7);
  EXPECT_NE(warnings_about(shrunk, 1).at(0).find("changes a from 0.36 m"), std::string::npos);
}

TEST(PlasmaMeasured, NoiseIsSmoothedOutOfTheGradient) {
  std::mt19937_64 engine(3);  // NOLINT(bugprone-random-generator-seed): the test must repeat.
  const auto noisy = [&](double value) {
    return value * std::uniform_real_distribution(0.95, 1.05)(engine);
  };
  const Case given = case_with("r/a;Ti [keV];Te [keV];ne [1e19 m^-3]\n" +
                               rows_of(
                                   [&](double x) {
                                     return fmt::format("{};{};{};{}\n", x, noisy(ion(x)),
                                                        noisy(electron(x)), noisy(density(x)));
                                   },
                                   100));
  // Differences of neighbours would be wrong by 4.
  expect_profiles(given, 0.03);
}

TEST(PlasmaMeasured, AScaleChangesOneGradientAndKeepsTheMiddle) {
  const Case usual = case_with(usual_table());
  const Case steep =
      case_with(usual_table(), {"profiles.Ti_gradient_scale=1.2", "profiles.n_gradient_scale=0"});
  EXPECT_EQ(steep.units->temperature, usual.units->temperature);
  EXPECT_NEAR(steep.profiles.temperature_gradient / usual.profiles.temperature_gradient, 1.2,
              1e-12);
  EXPECT_NEAR(Profile::temperature(steep).at(0.7), std::pow(ion(0.7) / ion(0.5), 1.2), 1e-4);
  EXPECT_EQ(Profile::density(steep).at(0.7), 1);
  EXPECT_EQ(steep.profiles.electron_temperature_gradient,
            usual.profiles.electron_temperature_gradient);
  EXPECT_NE(echo_of(case_with(usual_table() + "0.99,0.4,0.4,2\n")), echo_of(usual));
}

TEST(PlasmaMeasured, DefaultsKeepASteepProfileWithinOneVelocityGrid) {
  const Case given = case_with(usual_table(), {"profiles.Ti_gradient_scale=2.5"});
  EXPECT_LT(Scales(given).temperatures().high / Scales(given).temperatures().low, 6.25);
  EXPECT_EQ(warnings_about(given, 1), Settings{});
  const Case wide =
      case_with(usual_table(), {"profiles.Ti_gradient_scale=2.5", "domain.r=[0.15,0.85]"});
  EXPECT_GT(wide.grid.mu, given.grid.mu);
  EXPECT_EQ(warnings_about(wide, 1), Settings{});
}

TEST(PlasmaMeasured, WarnsOfAnUnreadTeAndOfSeveralTimes) {
  const std::string rows = rows_of(plain("{},{},{},{}\n"));
  const std::string unread = "r/a,Ti [keV],Te_TS [keV],ne [1e19 m^-3]\n" + rows;
  EXPECT_NE(warnings_about(case_with(unread), 1).at(0).find("no column named Te"),
            std::string::npos);
  EXPECT_EQ(warnings_about(case_with(unread, {"profiles.Te_over_Ti=1.2"}), 1), Settings{});
  const Case twice = case_with(usual_table() + rows_of(plain("{},{},{},{}\n", 1.1)));
  EXPECT_NE(warnings_about(twice, 1).at(0).find("2 values of Ti at each"), std::string::npos);
}

TEST(PlasmaMeasured, BadDataAreRefusedWithTheCause) {
  const auto expect = [](const std::string& data, const std::string& words,
                         const Settings& settings = {}) {
    expect_input_error([&] { case_with(data, settings); }, words);
  };
  const std::string rows = rows_of(plain("{},{},{},{}\n"));
  const std::string header = "r/a,Ti [keV],Te [keV],ne [1e19 m^-3]\n";
  expect("", "found nothing");
  expect(header, "p:1: found no rows");
  expect("rho,Ti [keV],Te [keV],ne [1e19 m^-3]\n" + rows,
         "names its radial coordinate (psi_N, rho_pol");
  expect("r/a,Ti [keV],Te [F],ne [1e19 m^-3]\n" + rows, "found 'Te [F]', expected eV, keV");
  expect("r/a,Ti,Te,ne [1e19 m^-3]\n" + rows, "found Ti = 2.24 eV at r/a = 0.5");
  expect("r/a,x,Te [keV],ne [1e19 m^-3]\n" + rows, "found no values of Ti");
  expect("r/a,Ti [keV],T_i [keV],ne [1e19 m^-3]\n" + rows, "one column for each");
  expect("r [m],Ti [keV],Te [keV],ne [1e19 m^-3]\n" + rows, "only with units.a_m");
  expect(header + with_commas(rows), "a decimal comma needs quotes");
  expect("r/a;Ti;ne\n0,2;1,200;1e19\n0,4;950;1e19\n", "no marks between thousands");
  expect(header + rows + "0.3,hot,1,1\n", "p:43: found 'hot' under 'Ti [keV]'");
  expect(header + "O.0,1,1,1\n" + rows, "p:2: found 'O.0' under 'r/a'");
  expect(header + rows + "0.3,-1,1,1\n", "p:43: found Ti = -1000 eV");
  expect(header + "0.1,1,1,1\n0.2,1,1,1\n0.3,1,1,1\n0.4,1,1,1\n", "on both sides of r/a = 0.5");
  expect(header + "0.4,1,1,1\n0.5,1,1,1\n0.6,1,1,1\n0.7,1,1,1\n", "within r/a = 0.35 to 0.75",
         {"domain.r=[0.2,0.7]"});
  expect(p_file().substr(0, p_file().find("51 psinorm te") - 32), "expected row 51 of the 51");
  expect(usual_table(), "profiles.Ti_gradient_scale change", {"profiles.R_over_LT=7"});
  expect_refusal(linear, {"profiles.Ti_gradient_scale=2"}, "only with profiles.file");
}

}  // namespace
}  // namespace tercet::plasma::io
