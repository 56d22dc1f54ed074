#include <set>

#include "md/dlpoly/nfold.hpp"
#include "support.hpp"

namespace tercet::md::dlpoly {
namespace {

class JobFiles : public Input {
 protected:
  /// The atoms start at line 6.
  static std::string cube(const std::string& header, const std::string& atoms) {
    return "t\n" + header + "\n30 0 0\n0 30 0\n0 0 30\n" + atoms;
  }

  [[nodiscard]] Electrostatics electrostatics(const std::string& lines) const {
    return job_with("CONTROL", old_style(lines)).settings.interactions.electrostatics;
  }

  [[nodiscard]] Triple sodium(const std::string& config) const {
    return components(job_with("CONFIG", config).system.configuration.positions[0]);
  }
};

TEST_F(JobFiles, UntidyConfigsReadAlike) {
  const std::string cell = "30 0 0\n0 30 0\n0 0 30\n";
  for (const std::string& text : std::vector<std::string>{
           "\xef\xbb\xbft\r\n0 1\r\n30 0 0\r\n0 30 0\r\n0 0 30\r\nNa\r\n1\t-2\t3\r\nCl\r\n4 5 6",
           "t\r0 1\r30 0 0\r0 30 0\r0 0 30\rNa\r1 -2 3\rCl\r4 5 6\r",
           "\n0 1 7 -1.5E+03\n" + cell + "\nNa 1 11\n+1.0D0, -20.-1,3 remark\n\nCl 2\n3*4.0\n\n",
           "\nlate title\n0 1\n" + cell + "Na\n1.0E+00-2.0E+00 3#c\nCl\n4 5 6\n",
           "t\n0 0\nNa\n1 -2 3\nCl\n4 5 6\n",
           "t\n0 0\n30.0 0 0\n0 30 0\n0 0 30\nNa\n1 -2 3\nCl\n4 5 6\n",
           cube("2 1", "Cl 2\n4 5 6\n0 0 0\n0 0 0\nNa 1\n1 -2 3\n0 0 0\n0 0 0\n")}) {
    EXPECT_EQ(sodium(text), (Triple{1, -2, 3})) << text;
  }
}

TEST_F(JobFiles, AConfigLongerThanTheBuffer) {
  constexpr uint32_t atoms = 150'000;
  std::string text = cube("0 1", "");
  for (uint32_t i = 0; i < atoms; ++i) text += "Ar\n" + std::to_string(i) + ".5 -1 2\n";
  write("FIELD", "t\nunits\nmolecules 1\nm\nnummols 150000\natoms 1\nAr 40 0\nfinish\nclose");
  const std::vector<Vec3d> positions = job_with("CONFIG", text).system.configuration.positions;
  for (uint32_t i = 0; i < atoms; ++i)
    ASSERT_EQ(components(positions[i]), (Triple{i + 0.5, -1, 2}));
}

TEST_F(JobFiles, IndicesThatDoNotFit) {
  const std::string repeated = cube("0 1", "Na 1\n1 2 3\nCl 1\n4 5 6\n");
  expect_refusals("CONFIG", {{repeated, "CONFIG:8: found the index 1 again"}});
  write("CONTROL", old_style("no index"));
  EXPECT_EQ(sodium(repeated), (Triple{1, 2, 3}));
  EXPECT_TRUE(mentions(job_with("CONTROL", new_style("")).warnings, "indices do not fit"));
  EXPECT_EQ(sodium(cube("0 1", "Cl 2\n4 5 6\nNa 1\n7 8 9\n")), (Triple{7, 8, 9}));
  expect_refusals("CONTROL",
                  {{new_style("ignore_config_indices on"), "found 'Cl', expected 'Na'"}});
}

TEST_F(JobFiles, MistakesInConfig) {
  using std::string_literals::operator""s;
  expect_refusals(
      "CONFIG",
      {{"", "an empty file"},
       {"\xff\xfet\0\n\0"s, "CONFIG:1: found the end of the file"},
       {"t\0\n\0"s + "0\0\n\0"s, "UTF-16"},
       {std::string(5'000'000, 'x'), "more than 4 MB"},
       {cube("0 1", "Na\n1 2 3\n"), "after 1 atoms, expected the 2"},
       {cube("0 1", "Na\n1 2 3\nCl\n4 5"), "CONFIG:9: found '4 5', expected three numbers"},
       {cube("0 1", "Na\n1 2 3\nCl\n4 5 6\nCl\n7 8 9"), "more than the 2 atoms"},
       {cube("0 1", "Na\n1,5 2,5 3,5\nCl\n4 5 6"), "decimal comma"},
       {cube("0 1", "Na\n1 NaN 3\nCl\n4 5 6"), "found 'NaN'"},
       {cube("0 1", "Na 3\n1 2 3\nCl\n4 5 6"), "each of 1 to 2 once"},
       {cube("0 1", "Na\n1 2 3\n0 0 0\nCl\n4 5 6\n0 0 0"), "levcfg or imcon may be wrong"},
       {cube("0 4", ""), "truncated octahedron"},
       {cube("3 1", ""), "levcfg from 0 to 2"},
       {"t\n0 1\n30 0 0\n0 31 0\n0 0 30\n", "unequal sides"},
       {"t\n0 2\n30 1 0\n0 30 0\n0 0 30\n", "not diagonal"},
       {"t\n0 3\n30 0 0\n0 30 0\n30 30 0\n", "no finite volume"},
       {"t\n0 3\n30 0 0\n30 30 0\n0 0 30\nNa\n1 2 3\nCl\n4 5 6", "less than 10.6066"}});
  expect_refusals("FIELD",
                  {{"t\nunits\nmolecules 1\nm\nnummols 1e9\natoms 1\nNa 1 0\nfinish\nclose",
                    "expected the 1000000000 atoms"}});
  std::filesystem::remove(folder / "CONFIG");
  EXPECT_TRUE(refused("CONFIG: cannot be read"));
  std::filesystem::create_directory(folder / "CONFIG");
  EXPECT_TRUE(refused("a folder"));
}

TEST_F(JobFiles, Restart) {
  EXPECT_TRUE(mentions(job_with("CONTROL", old_style("restart")).warnings, "afresh"));
  EXPECT_FALSE(job().continues);

  const std::string atoms = "Na\n1 2 3\n7 8 9\nCl\n4 5 6\n0 0 0\n";
  const Job continued = job_with("CONFIG", cube("1 1 2 6 2.0E-03 1.2E-02", atoms));
  EXPECT_TRUE(continued.continues);
  EXPECT_EQ(continued.settings.start.velocities, Velocities::keep);
  EXPECT_EQ(continued.settings.start.step, 6U);
  EXPECT_EQ(continued.settings.start.time, 0.012);
  EXPECT_EQ(components(continued.system.configuration.velocities[0]), (Triple{7, 8, 9}));
  EXPECT_EQ(read_job({.folder = folder, .steps = 2}).settings.last_step, 6U);

  const Job scaled = job_with("CONTROL", old_style("restart scale"));
  EXPECT_EQ(scaled.settings.start.velocities, Velocities::rescale);
  EXPECT_EQ(scaled.settings.start.step, 0U);
  EXPECT_TRUE(job_with("CONTROL", old_style("")).system.configuration.velocities.empty());
}

TEST_F(JobFiles, RestartAtRestDrawsVelocitiesUnlessNoStepsFollow) {
  write("CONTROL", old_style("restart noscale"));
  const Job warm = job_with("CONFIG", cube("1 1", "Na\n1 2 3\n0 0 0\nCl\n4 5 6\n0 0 0\n"));
  EXPECT_EQ(warm.settings.start.velocities, Velocities::draw);
  EXPECT_TRUE(mentions(warm.warnings, "all zero"));
  EXPECT_EQ(read_job({.folder = folder, .steps = 0}).settings.start.velocities, Velocities::keep);
}

TEST_F(JobFiles, EwaldParameters) {
  // What DL_POLY 5 reports for these widths.
  write("CONFIG", "t\n0 2\n28.5 0 0\n0 98.78 0\n0 0 28.5\nNa\n1 2 3\nCl\n4 5 6");
  const Electrostatics chosen = electrostatics("ewald precision 1e-6");
  EXPECT_NEAR(chosen.alpha, 0.26506, 1e-5);
  EXPECT_EQ(chosen.grid, (Counts{16, 54, 16}));
  EXPECT_EQ(chosen.spline_order, 8);

  const Electrostatics given = electrostatics("ewald sum 0.3 2 7 10 5");
  EXPECT_EQ(given.alpha, 0.3);
  EXPECT_EQ(given.spline_order, 6);
  EXPECT_EQ(given.grid, (Counts{6, 15, 20}));
  EXPECT_EQ(electrostatics("spme 0.3 16 20 24").grid, (Counts{16, 20, 24}));
  EXPECT_NEAR(electrostatics("shift precision 1e-6").alpha, 0.26506, 1e-5);
  EXPECT_EQ(electrostatics("reaction field damp 0.2").alpha, 0.2);
  expect_refusals("CONTROL", {{old_style("spme 0.3 4000 4000 4000"), "too large"},
                              {old_style("spme precision 0.2\ncutoff 1"), "gives no mesh"}});
}

TEST_F(JobFiles, ElectrostaticsNeedChargesAndAMethod) {
  EXPECT_TRUE(mentions(job().warnings, "charges"));
  EXPECT_EQ(electrostatics("coul\nno elec").method, CoulombMethod::none);
  EXPECT_TRUE(job().warnings.empty());
  EXPECT_EQ(electrostatics("coul").method, CoulombMethod::direct);
  write("FIELD", "t\nunits\nmolecules 1\nm\nnummols 1\natoms 2\nNa 1 0\nCl 1 0\nfinish\nclose");
  EXPECT_EQ(electrostatics("coul").method, CoulombMethod::none);
}

TEST_F(JobFiles, Cutoffs) {
  write("FIELD", ions("vdw 1\nNa Cl wca 1 2 0"));
  EXPECT_EQ(job().settings.interactions.vdw_cutoff, 12);
  EXPECT_EQ(job_with("CONTROL", old_style("rvdw cutoff 14")).settings.interactions.cutoff, 14);
  const Job without = job_with("CONTROL", old_style("rvdw 14\nno vdw"));
  EXPECT_EQ(without.settings.interactions.cutoff, 12);
  EXPECT_TRUE(without.system.field.vdw.empty());
}

TEST_F(JobFiles, OpenDirectionsGetEdges) {
  write("CONTROL", old_style("spme precision 1e-4"));
  const Job cluster = job_with("CONFIG", "t\n0 0\nNa\n-20 1 2\nCl\n4 5 6");
  EXPECT_EQ(components(cluster.system.configuration.cell.x), (Triple{52, 0, 0}));
  EXPECT_EQ(components(cluster.system.configuration.cell.z), (Triple{0, 0, 36}));
  EXPECT_TRUE(mentions(cluster.warnings, "SPME is periodic"));
  const Job slab = job_with("CONFIG", "t\n0 6\n0 30 0\n0 0 30\n0 0 0\nNa\n-20 1 2\nCl\n4 5 6");
  EXPECT_EQ(components(slab.system.configuration.cell.z), (Triple{52, 0, 0}));
  expect_refusals("CONTROL", {{old_style("pres 1\nensemble npt ber 1 1"), "imcon 1, 2 or 3"},
                              {old_style("nfold 2 2 2"), "open direction"}});
}

TEST_F(JobFiles, ABarostatLoosensTheBoundary) {
  const auto boundary = [&](const std::string& ensemble) {
    return job_with("CONTROL", old_style("pres 1\nensemble " + ensemble))
        .system.configuration.boundary;
  };
  EXPECT_EQ(boundary("npt ber 1 1"), Boundary::cubic);
  EXPECT_EQ(boundary("nst ber 1 1 area"), Boundary::orthorhombic);
  EXPECT_EQ(boundary("nst ber 1 1"), Boundary::parallelepiped);
}

TEST_F(JobFiles, RdfBinsAndPairs) {
  const Job all = job_with("CONTROL", old_style("rdf 5\nbinsize 0.07"));
  EXPECT_EQ(all.settings.rdf.bins, 171U);
  EXPECT_EQ(all.schedule.rdf_pairs.size(), 3U);
  EXPECT_EQ(job_with("FIELD", ions("rdf 1\nCl Cl")).schedule.rdf_pairs.size(), 1U);
  EXPECT_EQ(job_with("CONTROL", old_style("rdf 5\nbinsize 0")).settings.rdf.bins, 240U);
}

TEST_F(JobFiles, Tables) {
  write("FIELD", ions("vdw 2\nNa Na tab\nNa Cl tab"));
  const std::string first = "Cl Na 0.5 -1.5\n1 2 3 4\n5 0 0 0\n6.0E+00-7.0E+00 8 9\n10\n";
  const std::string second = "Na Na\n5*1.0\n5*2.0\n";
  const Job read = job_with("TABVDW", "t\n2.5 10 5\n" + first + second);
  const PairTable& table = read.system.field.vdw[1].table;
  EXPECT_EQ(table.spacing, 2.5);
  EXPECT_EQ(table.energy, (std::vector<double>{100, 200, 300, 400, 500}));
  EXPECT_EQ(table.virial, (std::vector<double>{600, -700, 800, 900, 1000}));
  EXPECT_EQ(table.tail_energy, 50);
  EXPECT_EQ(table.tail_virial, -150);
  EXPECT_EQ(read.system.field.vdw[0].table.virial.back(), 200);
  EXPECT_EQ(read.settings.interactions.vdw_cutoff, 10);
  EXPECT_EQ(read.settings.interactions.cutoff, 12);
  EXPECT_EQ(read.inputs.at(2).filename(), "TABVDW");

  expect_refusals("TABLE", {{"t\n2.5 10 5\n" + first, "expected the table of Na Na"},
                            {"t\n2.5 10 5\nNa Na\n1 2 3 4\nNa Cl", "value 5 of 5 of the energy"},
                            {"t\n2.5 10 4\n" + first + second, "ngrid may be wrong"},
                            {"t\n2.5 10 900000000\n", "bytes can hold"}});
}

TEST_F(JobFiles, NfoldMakesMoleculesWhole) {
  write("CONTROL", old_style("nfold 2 1 3"));
  write("FIELD",
        "t\nunits\nmolecules 1\nm\nnummols 1 # one\natoms 2\nNa 1 0\nCl 1 0\nconstraints 1\n1 2 2\n"
        "finish\nclose");
  const Job original = job_with("CONFIG", cube("0 1", "Na\n14 0 0\nCl\n-14 0 0"));
  write_replicated(original, [&](const std::string& name) { return folder / name; });

  const Configuration replica =
      job_with("CONTROL", old_style("io config CONFIG_2_1_3\nio field FIELD_2_1_3"))
          .system.configuration;
  EXPECT_EQ(replica.boundary, Boundary::orthorhombic);
  EXPECT_EQ(components(Vec3d{1, 1, 1} * replica.cell), (Triple{60, 30, 90}));
  ASSERT_EQ(replica.positions.size(), 12U);
  std::set<Triple> sodiums;
  for (std::size_t i = 0; i < 12; i += 2) {
    EXPECT_EQ(components(replica.positions[i + 1] - replica.positions[i]), (Triple{2, 0, 0}));
    sodiums.insert(components(replica.positions[i]));
  }
  EXPECT_EQ(sodiums,
            (std::set<Triple>{
                {-1, 0, -30}, {-1, 0, 0}, {-1, 0, 30}, {29, 0, -30}, {29, 0, 0}, {29, 0, 30}}));
}

TEST_F(JobFiles, NfoldRefusesANetwork) {
  write("CONTROL", old_style("nfold 2 2 2"));
  write("FIELD",
        "t\nunits\nmolecules 1\nm\nnummols 1\natoms 3\nC 1 0 3\nconstraints 3\n1 2 10\n2 3 10\n"
        "3 1 10\nfinish\nclose");
  const Job ring = job_with("CONFIG", cube("0 1", "C\n-10 0 0\nC\n0 0 0\nC\n10 0 0"));
  EXPECT_THROW(write_replicated(ring, [&](const std::string& name) { return folder / name; }),
               InputError);
}

TEST_F(JobFiles, ACellTooSmallToRunCanBeReplicated) {
  EXPECT_TRUE(job_with("CONTROL", old_style("nfold 2 2 2\ncutoff 20\nsteps 0")).replicates_only);
  expect_refusals("CONTROL", {{old_style("nfold 2 2 2\ncutoff 20"), "CONTROL:7: found a cutoff"}});
}

}  // namespace
}  // namespace tercet::md::dlpoly
