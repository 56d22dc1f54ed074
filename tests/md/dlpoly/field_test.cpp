#include <cmath>

#include "support.hpp"

namespace tercet::md::dlpoly {
namespace {

using FieldFile = Input;

TEST_F(FieldFile, SitesAndRigidBodies) {
  const Field read = field(
      "Wässer\n\n# a remark\nUNITS keV\nMOLECULES 2\nbig one\nNUMMOLS 3\nATOMS 17\n"
      "LongerThan8 16, -1.5D0 16 0 ! oxygens\nc=1 0 .5 massless\nRIGID UNITS 1\n"
      "17 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15\n16 17\nshell 0\nFINISH\n"
      "wall\natoms 1\nLongerThanIt 0 0 1 1\nnummols 2\nfinish\ntbp 0\nrdf 1\nc=1 LongerTh\nCLOSE");
  EXPECT_EQ(read.title, "Wässer");
  EXPECT_DOUBLE_EQ(size_of(read.energy_unit), 9648530.821);
  EXPECT_EQ(read.force_field.types, (std::vector<std::string>{"LongerTh", "c=1"}));
  EXPECT_EQ(atom_count(read.force_field), 53U);
  const Molecule& big = read.force_field.molecules[0];
  EXPECT_EQ(big.name, "big one");
  EXPECT_EQ(big.sites[15].charge, -1.5);
  EXPECT_FALSE(big.sites[15].frozen);
  EXPECT_EQ(big.sites[16].type, 1U);
  EXPECT_EQ(big.rigid_bodies.at(0).at(16), 16U);
  EXPECT_TRUE(read.force_field.molecules[1].sites[0].frozen);
  EXPECT_EQ(read.rdf_pairs, (std::vector<std::array<uint32_t, 2>>{{0, 1}}));
}

TEST_F(FieldFile, BondedParametersAreConverted) {
  const Molecule read = molecule(
      "bonds 3\nquartic 1 2 1 2 3 4\n-126 2 3 1 2 # twin\nfene 3 4 1 -2 -5\n"
      "angles 2\ncmps 1 2 3 1 2 3 90 5 6\nstst 1 2 3 1 2 3\n"
      "dihedrals 2\ncos 1 2 3 4 1 180 3 5/6 0.5\nryck 4 3 2 1 2\n"
      "inversions 1\nxpln 2 1 3 4 1 45 2");
  expect_parameters(read.bonds[0].parameters, {100, 2, 300, 400});
  EXPECT_TRUE(read.bonds[0].excludes);
  expect_parameters(read.bonds[1].parameters, {100, 200});
  EXPECT_EQ(read.bonds[1].form, BondForm::twelve_six);
  EXPECT_FALSE(read.bonds[1].excludes);
  expect_parameters(read.bonds[2].parameters, {100, 2, -1});
  expect_parameters(read.angles[0].parameters, {100, 200, 300, pi / 2, 5, 6});
  expect_parameters(read.angles[1].parameters, {100, 2, 3});
  expect_parameters(read.dihedrals[0].parameters, {100, pi, 3});
  EXPECT_DOUBLE_EQ(read.dihedrals[0].coulomb_scale, 5.0 / 6);
  EXPECT_EQ(read.dihedrals[0].vdw_scale, 0.5);
  EXPECT_EQ(read.dihedrals[1].vdw_scale, 0);
  expect_parameters(read.inversions[0].parameters, {100, pi / 4, 2});
  EXPECT_EQ(read.inversions[0].sites, (std::array<uint32_t, 4>{1, 0, 2, 3}));
}

TEST_F(FieldFile, Dialects) {
  const std::string lines = "bonds 1\ncoul 1 3 0.5 1\ndihedrals 1\nopls 1 2 3 4 1 2 3 4 90 6 180";
  const Molecule modern = molecule(lines);
  EXPECT_EQ(modern.bonds[0].parameters[0], 0.5);
  expect_parameters(modern.dihedrals[0].parameters, {100, 200, 300, 600, pi});
  EXPECT_EQ(modern.dihedrals[0].coulomb_scale, 4);

  const Molecule classic = molecule(lines, Dialect::classic);
  EXPECT_EQ(classic.bonds[0].parameters[0], -4);
  expect_parameters(classic.dihedrals[0].parameters, {100, 200, 300, 400, pi / 2});
  EXPECT_EQ(classic.dihedrals[0].coulomb_scale, 0);

  EXPECT_EQ(field(chain(lines)).warnings.size(), 2U);
  EXPECT_TRUE(mentions(field(chain(lines)).warnings, "--dialect classic"));
  EXPECT_TRUE(field(chain(lines), Dialect::modern).warnings.empty());
}

TEST_F(FieldFile, VdwParametersAreConverted) {
  const std::vector<std::pair<std::string, std::vector<double>>> lines{
      {"LJ 1 3.4 argon", {100, 3.4}},    {"bhm 1 2 3 4 5", {100, 2, 3, 400, 500}},
      {"buckingham 0 0 3", {0, 1, 300}}, {"nm 1 9.7 6.2 3", {100, 9, 6, 3}},
      {"wca 1 -2 5", {100, 2, 1}},       {"zblb 11 17 3 4 5 6 7", {11, 17, 3, 4, 500, 6, 700}},
      {"ljf 1 2 4", {100, 2, 4}},        {"dpd 5", {0, 1}}};
  for (const auto& [line, parameters] : lines) {
    SCOPED_TRACE(line);
    expect_parameters(field(ions("vdw 1\nCl Na " + line)).force_field.vdw.at(0).parameters,
                      parameters);
  }
  EXPECT_TRUE(mentions(field(ions("vdw 1\nNa Cl mors 1 2")).warnings, "2 of 3 parameters"));
}

TEST_F(FieldFile, MixingRules) {
  // For (ε, σ) = (100, 2) and (400, 3).
  const std::vector<std::tuple<std::string, double, double>> rules{
      {"lorentz", 200, 2.5},
      {"fender", 160, 2.5},
      {"hogervorst", 200, 2.44948974278},
      {"halgren", 177.777777778, 2.69230769231},
      {"waldman", 108.95334174, 2.71044458113},
      {"tang", 137.835057167, 2.60627762747},
      {"functional", 100.735249275, 2.72860149678}};
  for (const auto& [rule, epsilon, sigma] : rules) {
    SCOPED_TRACE(rule);
    write("CONTROL", old_style("vdw mixing " + rule));
    const Vdw wells =
        job_with("FIELD", ions("vdw 2\nNa Na lj 1 2\nCl Cl lj 4 3")).system.field.vdw.at(2);
    EXPECT_EQ(wells.types, (std::array<uint32_t, 2>{0, 1}));
    EXPECT_NEAR(wells.parameters[0], epsilon, 1e-7);
    EXPECT_NEAR(wells.parameters[1], sigma, 1e-9);

    const Vdw powers =
        job_with("FIELD", ions("vdw 2\nNa Na 12-6 16384 256\nCl Cl 12-6 8503056 11664"))
            .system.field.vdw.at(2);
    EXPECT_NEAR(powers.parameters[0] / (4 * epsilon * std::pow(sigma, 12)), 1, 1e-8);
    EXPECT_NEAR(powers.parameters[1] / (4 * epsilon * std::pow(sigma, 6)), 1, 1e-8);
  }
}

TEST_F(FieldFile, MixingLeavesSomePairsAlone) {
  write("CONTROL", old_style("vdw mixing fender"));
  const auto pairs = [&](const std::string& lines) {
    return job_with("FIELD", ions(lines)).system.field.vdw.size();
  };
  EXPECT_EQ(pairs("vdw 3\nNa Na lj 1 2\nCl Cl lj 4 3\nCl Na lj 1 1"), 3U);
  EXPECT_EQ(pairs("vdw 2\nNa Na lj 1 2\nCl Cl 14-7 4 3"), 2U);
  EXPECT_EQ(pairs("vdw 2\nNa Na lj 0 0\nCl Cl lj 0 3"), 2U);
  expect_refusals("FIELD", {{ions("vdw 2\nNa Na 12-6 1 0\nCl Cl 12-6 4 3"), "for Na and Cl"}});
}

TEST_F(FieldFile, OtherPhysicsIsRefusedByName) {
  expect_refusals("FIELD", {{ions("multipolar 1"), "FIELD:10: 'multipolar 1'"},
                            {ions("kim_init model"), "OpenKIM"},
                            {ions("neutral groups"), "neutral groups"},
                            {chain("rigid 1\n2 1 2\nconstraints 1\n2 3 1"), "on a rigid body"}});
}

TEST_F(FieldFile, Mistakes) {
  const std::string start = "t\nunits\nmolecules 1\nm\n";
  expect_refusals(
      "FIELD",
      {{chain("bonds 1\nharm 1 5 1 1"),
        "FIELD:10: 'harm 1 5 1 1': found '5', expected a site from 1 to 4"},
       {chain("bonds 1\nharm 2 2 1 1"), "site 2 twice"},
       {chain("bonds 2\nharm 1 2 1 1\nharm 2 1 3 3"), "of line 10 again"},
       {chain("inversions 2\nplan 1 2 3 4 1\nplan 1 3 4 2 1"), "of line 10 again"},
       {chain("bonds 2\nharm 1 2 1 1"), "found 'finish'"},
       {chain("bonds 0\nbonds 0"), "second time"},
       {chain("bonds 900000000"), "bytes can hold"},
       {chain("angles 1\nhram 1 2 3 1 1"), "the nearest is"},
       {chain("constraints 2\n1 2 1\n2 1 1"), "of line 10 again"},
       {chain("constraints 1\n1 2 0"), "a length above 0"},
       {chain("rigid 2\n2 1 2\n2 2 3"), "share no sites"},
       {ions("vdw 1\nNa K lj 1 1"), "found 'K', expected one of Na, Cl"},
       {ions("vdw 2\nNa Cl lj 1 1\nCl Na lj 1 1"), "of line 11 again"},
       {ions("vdw 1\nNa Cl lj 1 3,4"), "decimal comma"},
       {ions("vdw 1\nNa Cl lj 1 sigma"), "found 'sigma'"},
       {ions("vdw 1\nNa Cl buck 1 0 1"), "0 for parameter 2"},
       {ions("vdw 1\nNa Cl nm 1 6 6 1"), "singular"},
       {start + "nummols 1\natoms 1\nM 0 1\nfinish\nclose", "site 1 of 'm' has no mass"},
       {start + "nummols 1\natoms 1\nM 1 1 2\nfinish\nclose", "a repeat count from 0 to 1"},
       {start + "atoms 1\nM 1 1\nfinish\nclose", "no nummols"},
       {start + "nummols 1\natoms 900000000\nM 1 0 900000000\nfinish\nclose", "CONFIG has room"},
       {start + "nummols 900000000\natoms 2\nM 1 0 2\nfinish\nclose", "1800000000 atoms"},
       {start + "nummols 1\natoms 1\nM 1 1\nfinish\n", "end of the file, expected 'close'"},
       {"t\nunits kelvins\nunits kbar\n", "found 'kbar'"},
       {"t\nmolecules 1\n", "no units"}});
}

}  // namespace
}  // namespace tercet::md::dlpoly
