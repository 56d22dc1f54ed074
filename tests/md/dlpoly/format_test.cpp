#include "md/dlpoly/config_writer.hpp"
#include "md/dlpoly/fortran_format.hpp"
#include "md/dlpoly/numbers.hpp"
#include "md/dlpoly/unit_algebra.hpp"
#include "support.hpp"

namespace tercet::md::dlpoly {
namespace {

std::string formatted(void (*append)(std::string&, double, int, int), double value, int width,
                      int digits) {
  std::string text;
  append(text, value, width, digits);
  return text;
}

TEST(FortranFormat, GChoosesItsFormAfterRounding) {
  EXPECT_EQ(formatted(append_g, 0, 20, 10), "     0.000000000    ");
  EXPECT_EQ(formatted(append_g, -12.5, 20, 10), "    -12.50000000    ");
  EXPECT_EQ(formatted(append_g, 0.25, 20, 10), "    0.2500000000    ");
  EXPECT_EQ(formatted(append_g, -0.025, 20, 10), "   -0.2500000000E-01");
  EXPECT_EQ(formatted(append_g, 0.099999999999, 20, 10), "    0.1000000000    ");
  EXPECT_EQ(formatted(append_g, 9999999999.0, 20, 10), "     9999999999.    ");
  EXPECT_EQ(formatted(append_g, 9999999999.7, 20, 10), "    0.1000000000E+11");
}

TEST(FortranFormat, EAndF) {
  EXPECT_EQ(formatted(append_e, -123.456, 14, 6), " -1.234560E+02");
  EXPECT_EQ(formatted(append_f, 39.948, 12, 6), "   39.948000");
}

TEST(FortranFormat, AFieldThatOverflowsStaysReadable) {
  EXPECT_EQ(formatted(append_f, -123456.789, 12, 6), " -123456.789");
  EXPECT_EQ(formatted(append_f, 2e30, 12, 6), " 2.00000E+30");
  EXPECT_EQ(formatted(append_e, -1.5e-120, 14, 6), " -1.50000E-120");
  EXPECT_EQ(formatted(append_g, 1.5e120, 20, 10), "    1.500000000E+120");
}

TEST(FortranFormat, TextIsNotCutInsideALetter) {
  std::string text;
  append_a(text, "10 Å", 4);
  EXPECT_EQ(text, "10  ");
}

TEST(Numbers, FortranSpellings) {
  const std::vector<std::pair<std::string, double>> spellings{
      {"1.", 1},      {".5", 0.5},         {"+1e-3", 1e-3},
      {"1D-3", 1e-3}, {"9.661-1", 0.9661}, {"-1.5+100", -1.5e100},
      {"-6/5", -1.2}, {"1e-400", 0}};
  for (const auto& [word, value] : spellings) EXPECT_EQ(to_number(word), value) << word;
  for (const char* word :
       {"", "-", ".", "1e", "1.2.3", "1,5", "nan", "inf", "1e400", "1/0", "3K"}) {
    EXPECT_FALSE(to_number(word)) << word;
  }
}

TEST(Units, Algebra) {
  // The internal units in SI: 1.66053907e-23 J, 1.66053907e7 Pa and 1.66053907e-13 N.
  const std::vector<std::pair<std::string, double>> sizes{
      {"fs", 1e-3},
      {"PS", 1},
      {"ns^-1", 1e-3},
      {"1/nm", 0.1},
      {"kJ/mol", 100},
      {"kcal/mol/Ang^2", 418.4},
      {"e.V", 9648.5332},
      {"GPa", 1e9 / 1.66053907e7},
      {"katm", 1.01325e8 / 1.66053907e7},
      {"nN", 1e-9 / 1.66053907e-13},
      {"dyn/cm", 1e-13 / 1.66053907e-13},
      {"steps", 0.002},
      {"k_B.temp/ang", 200 * 1.380649e-23 / 1.66053907e-23}};
  for (const auto& [text, size] : sizes) {
    EXPECT_NEAR(parse_unit(text, {0.002, 200}).size / size, 1, 2e-5) << text;
  }
  EXPECT_EQ(parse_unit("N/m^2", {}).dimension, parse_unit("atm", {}).dimension);
  for (const char* text : {"furlong", "ps^x", "ps/", "ps^0.5"}) {
    EXPECT_THROW(parse_unit(text, {}), InputError) << text;
  }
}

TEST_F(Input, AWrittenConfigIsPaddedAndReadsBack) {
  const ForceField ions = job().system.field;
  const std::vector<Vec3d> positions{{1.25, -0.001, 1e12}, {0, 7, -8}};
  const std::vector<Vec3d> velocities{{1e-120, 2, 3}, {4, 5, 6}};
  write_config(folder / "REVCON", ions,
               {"title", Boundary::cubic, scalar_matrix(30), positions, velocities, positions,
                12'345'678'901, 0.002, 24.5});
  const std::string text = contents("REVCON");
  ASSERT_EQ(text.size(), 13U * 73);
  for (std::size_t end = 72; end < text.size(); end += 73) EXPECT_EQ(text[end], '\n');
  EXPECT_EQ(text.substr(std::size_t{5} * 73, 18), "Na               1");

  const Config config = read_config(folder / "REVCON", ions, AtomOrder::by_index, true);
  EXPECT_EQ(components(config.configuration.positions[0]), components(positions[0]));
  EXPECT_EQ(components(config.configuration.velocities[0]), components(velocities[0]));
  EXPECT_EQ(config.position->step, 12'345'678'901U);
  EXPECT_EQ(config.position->time, 24.5);
  EXPECT_THROW(write_config(folder / "missing" / "REVCON", ions, {.positions = positions}),
               std::runtime_error);
}

}  // namespace
}  // namespace tercet::md::dlpoly
