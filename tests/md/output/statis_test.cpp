#include "md/output/statis.hpp"

#include <gtest/gtest.h>

#include "md/output/yaml.hpp"
#include "scratch.hpp"
#include "support.hpp"

namespace tercet::md::output {
namespace {

void write(const std::filesystem::path& path, const dlpoly::Job& job,
           std::initializer_list<uint64_t> steps, const KeptPart& kept = {}) {
  Statis statis(path, job, kept);
  for (const uint64_t step : steps) statis.write(Columns(job).record_of(test_sample(step)));
}

TEST(Statis, HasEveryColumnInItsPlace) {
  const Scratch scratch;
  write(scratch.path() / "STATIS", test_job(), {10});
  // The enthalpy is 36 kJ/mol + 2 katm x 6000 Å³.
  EXPECT_EQ(text_of(scratch.path() / "STATIS"),
            "title: '" + padded("Salt") +
                "'\n"
                "energy unitS: kjoule/mol\n"
                "        10  5.000000E+00        39\n"
                "  4.500000E+01  3.000000E+02  2.100000E+01  1.000000E+00  2.000000E+00\n"
                "  3.000000E+00  4.000000E+00  1.100000E+01  0.000000E+00  7.682316E+02\n"
                "  3.100000E+02  3.600000E+02  1.000000E+01  2.000000E+01  3.000000E+01\n"
                "  4.000000E+01  7.000000E+01  0.000000E+00  6.000000E+03  0.000000E+00\n"
                "  0.000000E+00  0.000000E+00  9.000000E+01  9.000000E+01  9.000000E+01\n"
                "  0.000000E+00  2.000000E+00  9.000000E+00  1.000000E+00  4.000000E+00\n"
                "  5.000000E+00  4.000000E+00  2.000000E+00  6.000000E+00  5.000000E+00\n"
                "  6.000000E+00  3.000000E+00  2.500000E-01  7.500000E-01\n");
}

TEST(Statis, BarostatsAddColumns) {
  dlpoly::Job job = test_job();
  Ensemble& ensemble = job.settings.ensemble;
  ensemble.kind = EnsembleKind::nst;
  ensemble.pressure = scalar_matrix(3 * katm);
  Sample sample = test_sample(0);
  sample.cell.y.x = 20;
  std::vector<double> values;
  for (const auto& [freedom, count] : {std::pair{CellFreedom::all, 49U},
                                       {CellFreedom::height, 51U},
                                       {CellFreedom::lengths, 53U}}) {
    ensemble.freedom = freedom;
    values = Columns(job).record_of(sample).values;
    ASSERT_EQ(values.size(), count);
    ASSERT_EQ(Columns(job).labels().size(), count);
  }
  EXPECT_NEAR(values[column::enthalpy], 36 + 3 * katm * 60, 1e-9);
  EXPECT_NEAR(values[22], 90, 1e-9);
  EXPECT_NEAR(values[24], 45, 1e-9);
  EXPECT_EQ(values[42], 20);
  EXPECT_NEAR(values[48], 2 * katm * 60, 1e-9);
  EXPECT_NEAR(values[49], 30, 1e-9);
  EXPECT_NEAR(values[50], 200, 1e-9);
  // 1 katm Å = 10.1325 dyn/cm
  EXPECT_NEAR(values[51], 2 * 30 * 10.1325, 1e-3);
  EXPECT_NEAR(values[52], 1 * 30 * 10.1325, 1e-3);
}

TEST(Statis, ContinuesAfterTheLastWholeRecordBeforeTheRestart) {
  for (const bool yaml : {false, true}) {
    const Scratch scratch;
    const auto path = scratch.path() / "STATIS";
    dlpoly::Job job = test_job();
    job.schedule.statis_yaml = yaml;
    write(path, job, {0, 10, 20, 30});
    const std::string whole = text_of(path);

    job.settings.start.step = 10;
    write(path, job, {10, 20, 30}, statis_to_keep(path, job));
    EXPECT_EQ(text_of(path), whole);

    job.settings.start.step = 30;
    std::filesystem::resize_file(path, whole.size() - 1);
    EXPECT_EQ(statis_to_keep(path, job).last_step, 20U);
    write(path, job, {30}, statis_to_keep(path, job));
    EXPECT_EQ(text_of(path), whole);
  }
}

TEST(Statis, KeepsNothingOfAnotherLayout) {
  const Scratch scratch;
  const auto path = scratch.path() / "STATIS";
  write(path, test_job(), {0});
  EXPECT_GT(statis_to_keep(path, test_job()).bytes, 0U);
  std::vector others(3, test_job());
  others[0].schedule.statis_yaml = true;
  others[1].energy_unit = dlpoly::EnergyUnit::ev;
  others[2].settings.ensemble.kind = EnsembleKind::npt;
  for (const auto& job : others) EXPECT_EQ(statis_to_keep(path, job).bytes, 0U);
}

TEST(Yaml, KeepsTextAsText) {
  EXPECT_EQ(yaml_string("No"), "\"No\"");
  EXPECT_EQ(yaml_string("a: \"b\" \\\n#é"), R"("a: \"b\" \\ #é")");
  EXPECT_EQ(yaml_string("\xe9 \xc2\x80"), R"("é \x80")");
}

}  // namespace
}  // namespace tercet::md::output
