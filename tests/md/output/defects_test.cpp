#include <gtest/gtest.h>

#include <random>

#include "md/output/defect_files.hpp"
#include "scratch.hpp"
#include "support.hpp"

namespace tercet::md::output {
namespace {

constexpr Mat3d skewed{{15, 0, 0}, {6, 14, 0}, {-5, 4, 13}};

double least_squared_distance(std::span<const Vec3d> sites, const Cell& cell, Vec3d position) {
  double least = infinity;
  for (int code = 0; code < 125; ++code) {
    const Vec3d shift = Vec3<int>{code % 5 - 2, code / 5 % 5 - 2, code / 25 - 2}.as<double>();
    if (shift.z != 0 && cell.periodic.z == 0) continue;
    for (const Vec3d site : sites) {
      const Vec3d d = (site + shift) * cell.edges - position;
      least = lesser(least, dot(d, d));
    }
  }
  return least;
}

TEST(SiteGrid, FindsWhatASearchOfAllImagesFinds) {
  // NOLINTNEXTLINE(bugprone-random-generator-seed): the test must repeat.
  std::mt19937_64 random(3);
  const auto point = [&](double size) {
    std::uniform_real_distribution<double> uniform(-size / 2, size / 2);
    return Vec3d{uniform(random), uniform(random), uniform(random)};
  };
  for (const Boundary boundary : {Boundary::parallelepiped, Boundary::slab}) {
    for (const std::size_t count : {1U, 7U, 300U}) {
      std::vector<Vec3d> sites(count);
      for (Vec3d& site : sites) site = point(1);
      const SiteGrid grid(sites, make_cell(skewed, boundary));
      const Cell cell = make_cell(skewed * Mat3d{{1.2, 0.1, 0}, {0, 0.8, 0}, {0, 0, 1}}, boundary);
      for (int trial = 0; trial < 100; ++trial) {
        const Vec3d position = point(1.8) * cell.edges;
        const double least = least_squared_distance(sites, cell, position);
        EXPECT_NEAR(grid.nearest(cell, position, 50).squared_distance, least, 1e-9);
        EXPECT_EQ(grid.nearest(cell, position, 2).site != SiteGrid::none, least < 4);
      }
    }
  }
}

/// 5 x 5 x 5 sites of alternate types, the first of which lies on a corner of the cell.
class Crystal : public testing::Test {
 protected:
  Crystal() {
    job.system.field.molecules = {{.copies = 62, .sites = {{0, 23}, {1, 35}}},
                                  {.copies = 1, .sites = {{0, 23}}}};
    job.system.configuration = {Boundary::parallelepiped, skewed, {}, {}};
    job.schedule.defects = {.distance = 0.75};
    for (uint32_t site = 0; site < 125; ++site) {
      const Vec3d place = Vec3<uint32_t>{site % 5, site / 5 % 5, site / 25}.as<double>();
      lattice.labels.push_back({site % 2, site + 1});
      lattice.fractions.push_back(0.2 * place - Vec3d{0.5, 0.5, 0.5});
      atoms.push_back(lattice.fractions.back() * skewed);
    }
  }

  [[nodiscard]] Defects find(const Mat3d& stretch = scalar_matrix(1)) const {
    const Cell cell = make_cell(skewed, Boundary::parallelepiped);
    std::vector<Vec3d> positions = atoms;
    for (Vec3d& position : positions) position = cell.wrapped(position) * stretch;
    return DefectFinder(lattice, job.system.field, cell, 0.75, 4).find(positions, skewed * stretch);
  }

  using List = std::vector<uint32_t>;
  dlpoly::Job job = test_job();
  Lattice lattice{.names = {"Na", "Cl"}};
  std::vector<Vec3d> atoms;
};

TEST_F(Crystal, HasPlantedPairsAcrossTheFacesOfAStretchedCell) {
  EXPECT_EQ(find().counts.interstitials + find().counts.vacancies, 0U);
  // A dumbbell on the corner, whose nearer atom is the newcomer, and an atom between sites.
  atoms[62] = atoms[0] + Vec3d{-0.2, -0.2, -0.2};
  atoms[0] = atoms[0] + Vec3d{0.3, 0.3, 0.3};
  atoms[31] = atoms[5] + Vec3d{-1.1, 0, -0.1};
  for (const Mat3d& stretch : {scalar_matrix(1), Mat3d{{1.2, 0.1, 0}, {0, 0.9, 0}, {0, 0, 1.1}}}) {
    const Defects found = find(stretch);
    EXPECT_EQ(found.interstitials, (List{0, 31}));
    EXPECT_EQ(found.vacancies, (List{31, 62}));
    EXPECT_EQ(found.counts.frenkel_pairs(), 2U);
    EXPECT_EQ(found.counts.antisites, 0U);
  }
}

TEST_F(Crystal, CountsAHotAtomOnlyBySpheresAndAnExchangeOnlyAsAntisites) {
  atoms[7].x += 0.76;
  atoms[8].y += 0.74;
  std::swap(atoms[20], atoms[21]);
  std::swap(atoms[40], atoms[42]);
  const Defects found = find();
  EXPECT_EQ(found.interstitials, List{7});
  EXPECT_EQ(found.vacancies, List{7});
  EXPECT_EQ(found.counts.surplus_atoms + found.counts.empty_cells, 0U);
  EXPECT_EQ(found.counts.antisites, 2U);
}

TEST_F(Crystal, MayHaveMoreSitesThanAtoms) {
  lattice.names.emplace_back("Void");
  lattice.labels.push_back({2, 126});
  lattice.fractions.push_back({0, 0, 0});
  const Defects found = find();
  EXPECT_EQ(found.vacancies, List{125});
  EXPECT_EQ(found.counts.empty_cells, 1U);
  EXPECT_EQ(found.counts.frenkel_pairs(), 0U);
}

TEST_F(Crystal, LeavesOutShellsAndFrozenAtomsWithTheirSites) {
  auto& molecules = job.system.field.molecules;
  molecules[0].shells = {{.core = 0, .shell = 1}};
  molecules[1].sites[0].frozen = true;
  for (std::size_t shell = 1; shell < 124; shell += 2) atoms[shell] = atoms[shell - 1];
  for (auto& label : lattice.labels) label.index += label.name;  // so only names tell of shells
  atoms[124] = atoms[2];
  atoms[10] = atoms[12] + Vec3d{0.1, 0, 0};
  const Defects found = find();
  EXPECT_EQ(found.interstitials, List{10});
  EXPECT_EQ(found.counts.vacancies, 1U);
  EXPECT_EQ(found.counts.empty_cells, 1U);
}

TEST_F(Crystal, IsWrittenInDlPolysLayoutAndContinued) {
  const Scratch scratch;
  const auto path = scratch.path() / "DEFECTS";
  const auto table = scratch.path() / "counts";
  atoms[1] = atoms[62] + Vec3d{0.5, 0, 0};
  const auto write = [&](std::initializer_list<uint64_t> steps, const KeptParts& kept) {
    DefectFiles files(path, table, job, {"REFERENCE", lattice}, kept);
    for (const uint64_t step : steps)
      files.add({.step = step, .time = 2, .timestep = 0.5, .cell = skewed, .positions = atoms});
    return text_of(path) + text_of(table);
  };
  const std::string whole = write({0, 10, 20}, {});
  const auto lines = lines_of(whole);
  ASSERT_EQ(lines.size(), 29U + 4U);
  EXPECT_EQ(lines[1], "  0.750                                           3                   29");
  EXPECT_EQ(lines[11], "timestep        10            0.500000            2.000000    3  0.750  ");
  EXPECT_EQ(lines[12], padded("defects          2 interstitials          1 vacancies          1"));
  EXPECT_EQ(lines[16], padded("i_Cl               2"));
  EXPECT_EQ(lines[18], padded("v_Cl               2"));
  EXPECT_EQ(lines[19], padded("    -5.000000000        -9.000000000        -6.500000000"));

  for (const auto& file : {path, table})
    std::filesystem::resize_file(file, std::filesystem::file_size(file) - 1);
  const KeptParts kept{
      {{path, defects_to_keep(path, job, 20)}, {table, defect_counts_to_keep(table, job, 20)}}};
  EXPECT_EQ(kept.of(path).last_step, 10U);
  EXPECT_EQ(defects_to_keep(path, job, 9).last_step, 0U);
  EXPECT_EQ(write({10, 20}, kept), whole);
}

}  // namespace
}  // namespace tercet::md::output
