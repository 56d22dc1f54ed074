#include "md/output/timetable.hpp"

#include <gtest/gtest.h>

#include "support.hpp"

namespace tercet::md::output {
namespace {

/// The steps at which a run pauses; negative if it evaluates no energies there.
std::vector<int64_t> pauses(const dlpoly::Job& job, const Device& device = {}) {
  const Timetable timetable(job, device);
  std::vector<int64_t> steps;
  for (uint64_t step = timetable.first; step < timetable.last;) {
    step = timetable.next_after(step);
    steps.push_back(static_cast<int64_t>(step) * (timetable.measures(step) ? 1 : -1));
  }
  return steps;
}

TEST(Timetable, PausesOnlyWhereSomethingIsDue) {
  dlpoly::Job job = test_job();
  job.settings.last_step = 105;
  job.settings.equilibration.steps = 55;
  job.settings.rdf.bins = 10;
  job.schedule.print_interval = 100;
  job.schedule.statis_interval = 40;
  job.schedule.trajectory = {.start = 33, .interval = 50};
  job.schedule.rdf = {.interval = 30, .print = true};
  EXPECT_EQ(pauses(job), (std::vector<int64_t>{1, -33, 40, 55, -60, 80, -83, -90, 100, 105}));

  job.schedule.record_equilibration = true;
  job.settings.start.step = 10;
  job.settings.last_step = 60;
  EXPECT_EQ(pauses(job), (std::vector<int64_t>{11, -30, -33, 40, 60}));
}

TEST(Timetable, PausesAtEveryStepOfAProfileButMeasuresNoneForAnAnalysis) {
  dlpoly::Job job = test_job();
  job.settings.last_step = 30;
  job.settings.equilibration.steps = 5;
  job.schedule.vaf = {.interval = 12, .length = 2};
  job.schedule.defects = {.start = 3, .interval = 20};
  EXPECT_EQ(pauses(job), (std::vector<int64_t>{-3, 5, -6, -7, -17, -18, -19, -23, -29, 30}));
}

TEST(Timetable, LooksAtTheClockMoreOftenInALargeSystem) {
  dlpoly::Job job = test_job();
  job.settings.last_step = 25;
  EXPECT_EQ(pauses(job), (std::vector<int64_t>{25}));
  job.system.field.molecules[0].copies = 9'999'999;
  EXPECT_EQ(pauses(job, {.gpu = Gpu{}}), (std::vector<int64_t>{-10, -20, 25}));
  EXPECT_EQ(pauses(job).size(), 25U);
}

}  // namespace
}  // namespace tercet::md::output
