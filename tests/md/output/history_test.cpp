#include "md/output/history.hpp"

#include <gtest/gtest.h>

#include "md/dlpoly/config_writer.hpp"
#include "md/output/revcon.hpp"
#include "scratch.hpp"
#include "support.hpp"

namespace tercet::md::output {
namespace {

dlpoly::Job job_with_key(int key) {
  dlpoly::Job job = test_job();
  job.schedule.trajectory = {.key = key};
  return job;
}

std::string written(const std::filesystem::path& path, const dlpoly::Job& job,
                    std::initializer_list<uint64_t> steps, const KeptPart& kept = {}) {
  History history(path, job, kept);
  for (const uint64_t step : steps) history.write(test_frame(step));
  return text_of(path);
}

TEST(History, HasTheFullLayout) {
  const Scratch scratch;
  const auto lines = lines_of(written(scratch.path() / "HISTORY", job_with_key(2), {0, 10}));
  ASSERT_EQ(lines.size(), 34U);
  EXPECT_EQ(lines[0], padded("Salt"));
  EXPECT_EQ(lines[1], "         2         2         3                    2                   34");
  EXPECT_EQ(lines[18], "timestep        10         3 2 2            0.500000            5.000000");
  EXPECT_EQ(lines[20], padded("        0.0000000000       20.0000000000        0.0000000000"));
  EXPECT_EQ(lines[22], padded("Na               1     23.000000      1.000000      0.500000"));
  EXPECT_EQ(lines[23], padded("     1.000000000         2.000000000        -14.00000000"));
  EXPECT_EQ(lines[24], padded("    0.1000000000        0.2000000000        0.3000000000"));
  EXPECT_EQ(lines[25], padded("    -100.0000000        0.1000000000E+13     0.000000000"));
}

TEST(History, HasTheCompressedLayout) {
  const Scratch scratch;
  EXPECT_EQ(written(scratch.path() / "HISTORY", job_with_key(3), {10}),
            "Salt                              \n"
            " 3 2         3         1         9\n"
            "timestep    10 0.50000     5.00000\n"
            "    10.000     0.000     0.000    \n"
            "     0.000    20.000     0.000    \n"
            "     0.000     0.000    30.000    \n"
            "Na        1.0    2.0  -14.0    0.5\n"
            "Na       -1.0    0.5    3.0    1.5\n"
            "Cl        4.0   -9.0   14.0    2.5\n");
}

TEST(History, KeepsItsLineLengthWhateverTheTitleAndStep) {
  const Scratch scratch;
  for (const int key : {0, 1, 2, 3}) {
    dlpoly::Job job = job_with_key(key);
    job.config_title = "two\nlines\r";
    for (int i = 0; i < 60; ++i) job.config_title += "Å";
    const uint64_t step = key == 3 ? 12'345'678 : 12'345'678'901;
    for (const auto& line : lines_of(written(scratch.path() / "HISTORY", job, {step}))) {
      EXPECT_EQ(line.size(), key == 3 ? 34U : 72U) << line;
    }
  }
}

TEST(History, ContinuesAfterTheLastWholeFrameBeforeTheRestart) {
  const Scratch scratch;
  const auto path = scratch.path() / "HISTORY";
  for (const int key : {0, 1, 2, 3}) {
    dlpoly::Job job = job_with_key(key);
    const std::string shorter = written(path, job, {0, 10});
    const std::string whole = written(path, job, {0, 10, 20, 30});

    job.settings.start.step = 10;
    EXPECT_EQ(written(path, job, {10}, history_to_keep(path, job)), shorter);
    EXPECT_EQ(written(path, job, {10, 20, 30}, history_to_keep(path, job)), whole);

    job.settings.start.step = 30;
    std::filesystem::resize_file(path, whole.size() - 1);
    EXPECT_EQ(written(path, job, {30}, history_to_keep(path, job)), whole);

    EXPECT_EQ(history_to_keep(path, job_with_key((key + 1) % 4)).bytes, 0U);
    job.system.field.molecules[0].copies = 1;
    EXPECT_EQ(history_to_keep(path, job).bytes, 0U);
  }
}

TEST(Revcon, IsTheSameConfigOnAnyNumberOfThreads) {
  dlpoly::Job job = test_job();
  ForceField& field = job.system.field;
  field.molecules[0].copies = 10'001;
  field.molecules[1] = {.copies = 7'000, .sites = {{1}, {0}, {0}}};
  Frame frame = test_frame(10);
  frame.positions.clear();
  for_each_atom(field,
                [&](uint32_t atom, const Site&) { frame.positions.push_back({1.0 * atom, 1, 2}); });
  frame.velocities.assign(frame.positions.size(), {3, 4, 5});
  frame.forces.assign(frame.positions.size(), {6, 7, 8});

  const Scratch scratch;
  dlpoly::write_config(scratch.path() / "CONFIG", field,
                       {"Salt", Boundary::orthorhombic, test_cell, frame.positions,
                        frame.velocities, frame.forces, 10, 0.5, 5});
  for (const int threads : {1, 3}) {
    write_revcon(scratch.path() / "REVCON", job, frame, threads);
    EXPECT_TRUE(text_of(scratch.path() / "REVCON") == text_of(scratch.path() / "CONFIG"));
  }
}

}  // namespace
}  // namespace tercet::md::output
