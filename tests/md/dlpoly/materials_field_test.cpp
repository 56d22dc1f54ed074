#include "md/dlpoly/nfold.hpp"
#include "support.hpp"

namespace tercet::md::dlpoly {
namespace {

class MaterialsField : public Input {
 protected:
  [[nodiscard]] ManyBody many_body(const std::string& lines) const {
    return job_with("FIELD", ions(lines)).system.field.many_body;
  }

  [[nodiscard]] double cutoff(const std::string& lines, std::optional<Dialect> dialect = {}) const {
    write("FIELD", ions(lines));
    return read_job({.folder = folder, .dialect = dialect}).settings.interactions.cutoff;
  }

  /// Two types whose outer radius is `outer`, and then the cross lines.
  static std::string tersoff(const std::string& cross, const std::string& outer = "3") {
    return "tersoff 2\nCl ters 1 2 3 4 2.5\n" + outer + " 5 6 7 8 -0.5\nNa ters 1 2 3 4 1\n" +
           "2 5 6 7 8 -0.5\n" + cross;
  }
};

TEST_F(MaterialsField, Shells) {
  const std::string lines = "shell 2 1\n1 3 2\n4 2 3 4";
  const Molecule modern = molecule(lines);
  ASSERT_EQ(modern.shells.size(), 2U);
  EXPECT_EQ(modern.shells[0].k2, 200);
  EXPECT_EQ(modern.shells[1].core, 3U);
  EXPECT_EQ(modern.shells[1].shell, 1U);
  EXPECT_EQ(modern.shells[1].k4, 400);
  EXPECT_EQ(molecule(lines, Dialect::classic).shells[1].k4, 2400);
  EXPECT_TRUE(mentions(field(chain(lines)).warnings, "--dialect classic"));
  EXPECT_TRUE(field(chain("shell 1\n1 3 2")).warnings.empty());
}

TEST_F(MaterialsField, RulesOfShells) {
  const auto oxide = [](const std::string& sites) {
    return "t\nunits\nmolecules 1\nm\nnummols 1\natoms 4\n" + sites +
           "\nshell 2\n1 3 5\n2 4 5\nfinish\nclose";
  };
  EXPECT_EQ(field(oxide("O 16 1 2\nS 1e-7 -2 2")).force_field.molecules[0].sites[3].mass, 0);
  expect_refusals(
      "FIELD", {{oxide("O 16 1 2\nS 0 -2\nS 0.1 -2"), "adiabatic or relaxed"},
                {oxide("O 16 0 2\nS 0 -2 2"), "no charge on site 1"},
                {oxide("O 16 1 2\nS 1 -2 2 1"), "frozen shell"},
                {oxide("O 0 1 2\nS 0 -2 2"), "site 1 of 'm' has no mass"},
                {chain("shell 1\n1 2 0"), "a spring constant above 0"},
                {chain("shell 2\n1 2 1\n2 3 1"), "site of line 10 again"},
                {chain("shell 1\n1 2 1\nconstraints 1\n2 3 1"), "a shell in a constraint"},
                {chain("rigid 1\n2 2 3\nshell 1\n1 2 1"), "a shell in a rigid body"},
                {chain("shell 1\n1 2 1\nteth 1\nharm 2 1"), "a shell in a tether"},
                {chain("shell 1\n1 2 1\nangles 1\nharm 1 3 2 1 90"), "shell in one angle"},
                {chain("shell 1\n1 2 1\npmf 1\npmf unit 1\n2\npmf unit 1\n3"), "in a PMF unit"}});
}

TEST_F(MaterialsField, TethersAndPmf) {
  const Molecule read = molecule(
      "tethers 3\nharm 1 2\nrhrm 1 2 3\nquartic 4 1 2 3\n"
      "PMF 4.5\npmf unit 2\n1\n3 0\npmf units 2\n2 3\n4 1");
  expect_parameters(read.tethers[1].parameters, {200, 3});
  expect_parameters(read.tethers[2].parameters, {100, 200, 300});
  EXPECT_EQ(read.tethers[2].site, 3U);
  EXPECT_EQ(read.pmf->length, 4.5);
  EXPECT_EQ(read.pmf->units[0][1].site, 2U);
  EXPECT_DOUBLE_EQ(read.pmf->units[0][1].weight, 14.0 / 26);
  EXPECT_DOUBLE_EQ(read.pmf->units[1][0].weight, 0.75);

  const std::string pmf = "pmf 15\npmf unit 1\n1\npmf unit 1\n2\n";
  const std::string pair = "pair\nnummols 1\natoms 2\nNa 23 1\nCl 35 -1\n" + pmf + "finish\n";
  expect_refusals("FIELD", {{chain("teth 2\nharm 1 2\nharm 1 3"), "of line 10 again"},
                            {chain("pmf 1\npmf unit 1\n1\npmf unit 1\n1"), "site of line 11 again"},
                            {chain("pmf 1\npmf unit 1\n1\nbonds 0"), "expected 'pmf unit'"},
                            {chain(pmf + "rigid 1\n2 2 3"), "PMF unit and a rigid body"},
                            {"t\nunits\nmolecules 1\nm\nnummols 1\natoms 2\nA 1 0 2 1\n" + pmf,
                             "both PMF units"},
                            {"t\nunits\nmolecules 2\n" + pair + pair, "second PMF"},
                            {"t\nunits\nmolecules 1\n" + pair + "close", "PMF length of 15 Å"}});
}

TEST_F(MaterialsField, MetalParametersAreConverted) {
  const std::vector<std::pair<std::string, std::vector<double>>> lines{
      {"stch 1 2 8.6 6.2 5", {100, 2, 9, 6, 5}},
      {"gupt 1 2 3 4 5", {100, 2, 3, 400, 5}},
      {"fnsc 1 2 3 4 5 6 7", {100, 200, 300, 4, 500, 6, 7}},
      {"exfs 1 2 3 4 5 6 7 8 9", {100, 200, 300, 400, 500, 6, 700, 8, 9}},
      {"mbpc 1 2 8", {100, 2, 8, 20, 1.5}},
      {"mbpc 1 2 8 15 1.2", {100, 2, 8, 15, 1.2}},
      {"mbpc 1 2 8 0 0 15 1.2", {100, 2, 8, 15, 1.2}}};
  for (const auto& [line, parameters] : lines) {
    SCOPED_TRACE(line);
    expect_parameters(many_body("metal 1\nNa Na " + line).metal.pairs.at(0).parameters, parameters);
  }
  const std::string gupta = ions("metal 1\nNa Cl gupt 1 2 3 4 5");
  EXPECT_TRUE(mentions(field(gupta).warnings, "--dialect classic"));
  expect_parameters(field(gupta, Dialect::classic).force_field.many_body.metal.pairs[0].parameters,
                    {50, 2, 3, 400, 5});
  write("CONTROL", old_style("no vdw"));
  EXPECT_EQ(job().system.field.many_body.metal.pairs.size(), 1U);

  const std::string like = "Na Na stch 1 2 9 6 5\n";
  expect_refusals("FIELD", {{ions("metal 2\n" + like + "Na Cl stch 1 2 9 6 5"), "for Cl Cl"},
                            {ions("metal 2\n" + like + like), "pair of line 11 again"},
                            {ions("metal 2\nNa Na eam\nCl Cl eeam"), "expected eam throughout"},
                            {ions("metal 1\nNa Na stch 1 2 9 3 5"), "powers from 4"},
                            {ions("metal 1\nNa Na gupt 1 0 3 4 5"), "r0, p and q"}});
}

TEST_F(MaterialsField, Tersoff) {
  const Tersoff read = many_body(tersoff("Na Na\nNa Cl 0.9 0.8\nCl Cl 1")).tersoff;
  const TersoffType& first = read.types.at(0);
  EXPECT_EQ(first.type, 1U);
  expect_parameters(std::array{first.repulsion, first.repulsion_decay, first.attraction,
                               first.attraction_decay, first.inner, first.outer},
                    {100, 2, 300, 4, 2.5, 3});
  expect_parameters(first.bond_order, {5, 6, 7, 8, -0.5});
  EXPECT_EQ(read.pairs.at(0).chi, 1);
  EXPECT_EQ(read.pairs.at(1).omega, 0.8);

  const std::string start = "tersoff 1\nNa ters 1 2 3 4 1\n";
  expect_parameters(many_body(start + "2 5 6 7 8 9 lambda3 1.3\nNa Na").tersoff.types[0].bond_order,
                    {5, 6, 7, 8, 9, 1.3});
  const std::string kumagai = "tersoff 1\nNa kihs 1 2 3 4 1\n2 1 2 3 4 5\n6 7 8 9 1.2";
  expect_parameters(many_body(kumagai).tersoff.types[0].bond_order, {1, 2, 3, 4, 5, 6, 7, 8, 9, 1});
  EXPECT_TRUE(mentions(job().warnings, "three-body forces of kihs"));

  expect_refusals("FIELD", {{ions(tersoff("Na Na\nCl Cl")), "1 more lines"},
                            {ions(tersoff("Na Na\nCl Na\nNa Cl")), "pair of line 16 again"},
                            {ions(tersoff("", "2.5")), "S above R"},
                            {ions(start + "2 5 6 7 8 9\nNa Cl"), "a type of this block"},
                            {ions(start + "2 5 6 7 8 9 lambda3=1\nNa Na"), "and then a number"},
                            {ions(start + "2 5 0 7 8 9\nNa Na"), "eta above 0"}});
}

TEST_F(MaterialsField, WarnsExactlyWhereDlPolyTakesAnotherChi) {
  const auto warns = [&](const std::string& copies, const std::string& cross) {
    std::string text = ions(tersoff(cross));
    text.replace(text.find("nummols 1"), 9, "nummols " + copies);
    return mentions(field(text).warnings, "DL_POLY 5 takes it by the central atom");
  };
  EXPECT_FALSE(warns("2", "Cl Cl 0.9\nNa Cl 0.9 0.5\nNa Na 0.9"));
  EXPECT_TRUE(warns("2", "Cl Cl 1\nNa Cl 0.9\nNa Na 1"));
  // The second type takes the cross term, which is wrong only if it can meet its own kind.
  EXPECT_TRUE(warns("2", "Cl Cl 0.9\nNa Cl 0.9\nNa Na 1"));
  EXPECT_FALSE(warns("1", "Cl Cl 0.9\nNa Cl 0.9\nNa Na 1"));
}

TEST_F(MaterialsField, ThreeAndFourBodyTerms) {
  const ManyBody read = many_body(
      "tbp 3\nCl Na Na shrm 1 90 2 3\nCl Na Cl harm 1 90 0 0 3.5\n"
      "Na Cl Na sw 1 2 3 4 5 6 7 8 9 10\nfbp 1\nCl Cl Na Cl plan 2");
  EXPECT_EQ(read.three_body[0].types, (Counts{1, 0, 0}));
  expect_parameters(read.three_body[0].parameters, {100, pi / 2, 2, 3});
  expect_parameters(read.three_body[2].parameters, {100, 2, 3, 4, 5, 6, 7, 8, 9});
  EXPECT_EQ(read.three_body[0].cutoff, 10);
  EXPECT_EQ(read.three_body[1].cutoff, 3.5);
  expect_parameters(read.four_body[0].parameters, {200});
  EXPECT_EQ(read.four_body[0].cutoff, 6);
  EXPECT_TRUE(mentions(field(ions("tbp 1\nCl Na Cl harm 1 90 3.5")).warnings, "is number 5"));
  expect_refusals("FIELD",
                  {{ions("tbp 2\nCl Na Na harm 1 90\nNa Na Cl harm 1 90"), "of line 11 again"},
                   {ions("fbp 2\nCl Na Na Cl plan 1\nCl Cl Na Na plan 1"), "of line 11 again"},
                   {ions("tbp 1\nCl Na Na bvs1 1 180 1 1"), "other than 180"},
                   {ions("fbp 1\nCl Na Na Na harm 1 0 13"), "fbp cutoff of 13 Å"}});
}

TEST_F(MaterialsField, TheCutoffCoversEveryRange) {
  const std::string cross = "Na Na\nNa Cl\nCl Cl\nvdw 1\nNa Na lj 1 1";
  EXPECT_EQ(cutoff("metal 1\nNa Na fnsc 1 2 3 4 5 13 7"), 13);
  EXPECT_EQ(cutoff(tersoff(cross, "7"), Dialect::classic), 12);
  EXPECT_EQ(cutoff(tersoff(cross, "8")), 12);
  EXPECT_EQ(cutoff(tersoff(cross, "13")), 13);
  EXPECT_EQ(cutoff(tersoff(cross, "7")), 14);
  EXPECT_EQ(job().settings.interactions.vdw_cutoff, 14);
  EXPECT_EQ(job_with("CONTROL", new_style("")).settings.interactions.vdw_cutoff, 12);
  expect_refusals("FIELD", {{ions(tersoff(cross, "15")), "the range of the many-body terms"}});
}

TEST_F(MaterialsField, ExternalFields) {
  const std::vector<std::pair<std::string, std::vector<double>>> lines{
      {"elec 0 0 1.037837512e-4", {0, 0, 1}},
      {"osel 1.037837512e-4 0 0 4", {1, 0, 0, 4}},
      {"magn 0 1.037837512e4 0", {0, 1}},
      {"electric 3\n1 2\n3", {100, 200, 300}},
      {"grav 1 2 3", {100, 200, 300}},
      {"sphr\n1 9 4 7 0", {100, 9, 4, 7}},
      {"zbnd 1 2 -3", {100, 2, -1}},
      {"zrs- 1 2 3 4 5", {0, 1, 300, 4, 5}},
      {"ushr 2 2 1 1 5 6", {1, 1, 0, 0, 500, 6}},
      {"xpis 1 2 0.163882576", {0, 1, 1}}};
  for (const auto& [line, parameters] : lines) {
    SCOPED_TRACE(line);
    const Job read = job_with("FIELD", ions("extern\n" + line));
    expect_parameters(read.system.field.external->parameters, parameters);
    EXPECT_EQ(read.settings.ensemble.fixed_centre_of_mass, !line.starts_with("xpis"));
  }
  expect_refusals("CONTROL", {{old_style("ensemble nvt ber 1"), "FIELD:11: found a piston"}});
  EXPECT_FALSE(field(ions("extern 0")).force_field.external);
  expect_refusals("FIELD", {{ions("extern\nzres 1 3 1 0 1"), "within 1 to 2"},
                            {ions("extern\nzres 1 2 1 1 0"), "zmin above zmax"},
                            {ions("extern\nushr 1 2 2 2 1 1"), "overlap"},
                            {ions("extern\nshrx 1 2"), "expected imcon 6"},
                            {ions("extern\ngrav 1 g 3"), "found 'g'"},
                            {ions("extern\ngrav 1 2 3\nextern\ngrav 1 2 3"), "second external"}});
}

TEST_F(MaterialsField, NfoldKeepsShellsWithTheirCores) {
  write("CONTROL", old_style("nfold 2 1 1"));
  write("CONFIG", "t\n0 1\n30 0 0\n0 30 0\n0 0 30\nNa\n14.75 0 0\nCl\n-15 0 0");
  std::string text = ions(tersoff("Na Na\nNa Cl\nCl Cl"));
  const Job original = job_with("FIELD", text.insert(text.find("finish"), "shell 1\n1 2 5\n"));
  write_replicated(original, [&](const std::string& name) { return folder / name; });
  const System replica =
      job_with("CONTROL", old_style("io config CONFIG_2_1_1\nio field FIELD_2_1_1")).system;
  EXPECT_EQ(replica.field.many_body.tersoff.types.size(), 2U);
  const std::vector<Vec3d>& positions = replica.configuration.positions;
  EXPECT_EQ(components(positions.at(1) - positions.at(0)), (Triple{0.25, 0, 0}));
}

}  // namespace
}  // namespace tercet::md::dlpoly
