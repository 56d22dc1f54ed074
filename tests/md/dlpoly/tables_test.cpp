#include <fmt/format.h>

#include "support.hpp"

namespace tercet::md::dlpoly {
namespace {

class Tables : public Input {
 protected:
  /// A function of five points from 1 to `last`, which are all `value`.
  static std::string function(const std::string& heading, int value, int last = 5) {
    return fmt::format("{0} 5 1 {2}\n{1} {1} {1} {1}\n{1}\n", heading, value, last);
  }

  void use_metal(const std::string& key) const {
    write("FIELD", ions(fmt::format("metal 3\nNa Na {0}\nCl Na {0}\nCl Cl {0}", key)));
  }

  /// The densities at sodium and at chlorine, due to the other.
  static std::array<double, 2> cross_densities(const Job& job, std::size_t band) {
    const auto& [here, there] = job.system.field.many_body.metal.pairs.at(1).densities.at(band);
    return {here.values.at(0), there.values.at(0)};
  }

  /// Rows of U = k and a third column of 6, at `first` + k `spacing`.
  static std::string rows(int from, double first, double spacing) {
    std::string text;
    for (int k = from; k <= 6; ++k) text += fmt::format("{} {} 6\n", first + k * spacing, k);
    return text;
  }

  void use_chain(const std::string& lines) const {
    write("FIELD", "t\nunits kJ\nmolecules 1\nm\nnummols 1\natoms 4\nA 1 0\nB 1 0 2\n1H 1 0\n" +
                       lines + "\nfinish\nclose");
    write("CONFIG", "t\n0 0\nA\n0 0 0\nB\n1 0 0\nB\n1 1 0\n1H\n1 1 1\n");
  }
};

using Two = std::array<double, 2>;

TEST_F(Tables, EmbeddedAtoms) {
  use_metal("eam");
  write("CONTROL", old_style("metal sqrtrho\nio tabeam alloy.eam"));
  const Job read =
      job_with("alloy.eam", "t\n7\n" + function("EMBED Na", 1, 99) + function("PAIR Cl Na", 2, 13) +
                                function("dens Na", 3) + function("dens Cl", 4) +
                                function("pair K K", 5, 14) + "pair Na Na 1 0 0\n0\n" +
                                function("pair Cl Cl", 6));
  const Metal& metal = read.system.field.many_body.metal;
  EXPECT_TRUE(metal.by_root);
  EXPECT_TRUE(metal.pairs[0].energy.values.empty());
  EXPECT_EQ(metal.pairs[1].energy.values, std::vector<double>(5, 200));
  EXPECT_EQ(metal.pairs[1].energy.spacing(), 3);
  EXPECT_EQ(cross_densities(read, 0), (Two{4, 3}));
  ASSERT_EQ(metal.embeddings.size(), 1U);
  EXPECT_EQ(metal.embeddings[0].energy.values[4], 100);
  EXPECT_TRUE(mentions(read.warnings, "no 'embed Cl'"));
  EXPECT_EQ(read.settings.interactions.cutoff, 13);
}

TEST_F(Tables, ExtendedAndTwoBandDensities) {
  const std::string extended = function("dens Na Cl", 1) + function("dden Cl Na", 2);
  use_metal("eeam");
  EXPECT_EQ(cross_densities(job_with("TABEAM", "t\n2\n" + extended), 0), (Two{1, 2}));

  use_metal("2beeam");
  const Job both_ways = job_with(
      "TABEAM", "t\n4\n" + extended + function("sden Na Cl", 3) + function("sden Cl Na", 4));
  EXPECT_EQ(cross_densities(both_ways, 0), (Two{1, 2}));
  EXPECT_EQ(cross_densities(both_ways, 1), (Two{3, 4}));

  use_metal("2beam");
  const Job shared = job_with("TABEAM", "t\n4\n" + function("dden Na", 1) + function("dden Cl", 2) +
                                            function("sden Na Cl", 3) + function("semb Cl", 4));
  EXPECT_EQ(cross_densities(shared, 0), (Two{2, 1}));
  EXPECT_EQ(cross_densities(shared, 1), (Two{3, 3}));
  const Embedding& second = shared.system.field.many_body.metal.embeddings.at(0);
  EXPECT_EQ(std::pair(second.type, second.band), std::pair(1U, 1U));
}

TEST_F(Tables, MistakesInTabeam) {
  use_metal("eam");
  const std::string pair = function("pair Na Cl", 1);
  expect_refusals("TABEAM", {{"t\n2\n" + pair, "expected function 2 of 2"},
                             {"t\n2\n" + pair + function("pair Cl Na", 1), "of line 3 again"},
                             {"t\n900000000\n", "the number of functions from 1 to 12"},
                             {"t\n1\ndens Na 900000000 1 2\n", "bytes can hold"},
                             {"t\n1\ndens Na 5 1 2\n1 2 3 4\n", "value 5 of 5 of dens Na"},
                             {"t\n2\ndens Na 5 1 2\n5*1\n5*1\n", "points may be wrong"},
                             {"t\n1\ndens Na 2 1 2\n1 2\n", "5 or more"},
                             {"t\n1\ndens Na 5 2 2\n5*1\n", "the last above the first"},
                             {"t\n1\n" + function("dens Na Cl", 1), "found 'Cl'"},
                             {"t\n1\n" + function("pair Na", 1), "a second name"},
                             {"t\n1\n" + function("semb Na", 1), "2beam"}});
}

TEST_F(Tables, ThatCannotFitInMemoryAreRefusedBeforeTheyAreRead) {
  constexpr int types = 400;
  std::string sites;
  std::string pairs;
  for (int a = 0; a < types; ++a) {
    sites += fmt::format("A{} 1 0\n", a);
    for (int b = 0; b < a; ++b) pairs += fmt::format("A{} A{} eam\n", a, b);
  }
  const auto use = [&](const char* block) {
    write("FIELD",
          fmt::format("t\nunits\nmolecules 1\nm\nnummols 1\natoms {}\n{}finish\n{} {}\n{}close",
                      types, sites, block, types * (types - 1) / 2, pairs));
  };
  const std::string padding(10'000'000, '\n');
  use("metal");
  write("TABEAM", "t\n1\ndens A0 10000000 1 5\n" + padding);
  EXPECT_TRUE(refused("10000000 points for each of 239401 curves, which need about 19152 GB"));
  for (std::size_t at = 0; (at = pairs.find("eam", at)) != std::string::npos;)
    pairs.replace(at, 3, "tab");
  use("vdw");
  write("TABLE", "t\n1e-6 10 10000000\n" + padding);
  EXPECT_TRUE(refused("10000000 points for each of 159600 curves, which need about 12768 GB"));
}

TEST_F(Tables, BondedTerms) {
  use_chain(
      "bonds 3\ntab 1 2\n-tab 2 3\ntab 3 1\nangles 1\ntab 4 3 2\ndihedrals 1\n"
      "tab 1 2 3 4 0 0 0 0.5 0.25\ninversions 1\ntab 2 4 3 1");
  write("TABBND", "# t\n# 3 6\n\n# B B\n" + rows(0, 0, 0.5) + "#\n# A A\n" + rows(1, 0, 0.5) +
                      "\n# B A\n" + rows(1, 0, 0.5));
  write("TABANG", "# t\n# 6\n# r U F\n# B B 1H\n" + rows(1, 0, 30));
  write("TABDIH", "t\n6\n\n1H B B A\n" + rows(1, -180, 60));
  write("TABINV", "# t\n# 6\n\n# B A 1H B\n" + rows(0, 0, 30));
  const ForceField read = job().system.field;
  const Molecule& molecule = read.molecules[0];
  const auto table_of = [&](const auto& term) {
    return read.bonded_tables.at(static_cast<std::size_t>(term.parameters[0]));
  };
  EXPECT_EQ(read.bonded_tables.size(), 5U);
  EXPECT_FALSE(molecule.bonds[1].excludes);
  EXPECT_EQ(table_of(molecule.bonds[1]).energy.first, 0);
  const BondedTable bond = table_of(molecule.bonds[2]);
  EXPECT_EQ(std::pair(bond.slope.first, bond.slope.last), std::pair(0.5, 3.0));
  expect_parameters(bond.energy.values, {100, 200, 300, 400, 500, 600});
  expect_parameters(bond.slope.values, {-1200, -600, -400, -300, -240, -200});

  const BondedTable angle = table_of(molecule.angles[0]);
  EXPECT_DOUBLE_EQ(angle.energy.first, pi / 6);
  EXPECT_DOUBLE_EQ(angle.slope.values[2], -600 * 180 / pi);
  const Curve torsion = table_of(molecule.dihedrals[0]).energy;
  EXPECT_DOUBLE_EQ(torsion.first, -pi);
  expect_parameters(torsion.values, {600, 100, 200, 300, 400, 500, 600});
  EXPECT_EQ(molecule.dihedrals[0].vdw_scale, 0.25);
  EXPECT_EQ(table_of(molecule.inversions[0]).energy.values.size(), 7U);
}

TEST_F(Tables, MistakesInBondedTables) {
  use_chain("bonds 1\ntab 1 2");
  EXPECT_TRUE(refused("TABBND: cannot be read"));
  const std::string other = "# B B\n" + rows(1, 0, 0.5);
  expect_refusals("TABBND", {{"t\n# 3 6\n" + other, "expected the table of A B"},
                             {"t\n# 3.5 7\n" + other, "expected row 7 of 7"},
                             {"t\n# 2.5 5\n" + other, "ngrid may be wrong"},
                             {"t\n# 6 6\n" + other, "found the abscissa 0.5, expected 0"},
                             {"t\n# 3 6\n# A\n" + rows(1, 0, 0.5), "2 names"},
                             {"t\n# 3 6\n# A B\n0.5 1\n", "a force"},
                             {"t\n# 3 900000000\n", "bytes can hold"}});
}

}  // namespace
}  // namespace tercet::md::dlpoly
