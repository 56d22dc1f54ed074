#include "md/output/timetable.hpp"

#include <algorithm>

namespace tercet::md::output {
namespace {

/// A few tenths of a second's work, for a liquid with charges.
uint64_t longest_stretch(std::size_t atoms, const Device& device) {
  const uint64_t atom_steps = device.gpu ? 100'000'000 : 200'000;
  const uint64_t steps = atom_steps / greater<uint64_t>(atoms, 1);
  // Round, so that most pauses fall where the schedule has one anyway.
  for (const uint64_t round : {1000U, 500U, 100U, 50U, 10U, 5U}) {
    if (steps >= round) return round;
  }
  return greater<uint64_t>(steps, 1);
}

Series sampling(const std::optional<dlpoly::DistributionSchedule>& schedule, uint64_t from) {
  if (!schedule || !schedule->print) return {};
  return {schedule->interval, 0, from};
}

Series surveys(const std::optional<dlpoly::SurveySchedule>& schedule) {
  return schedule ? Series{greater<uint64_t>(schedule->interval, 1), schedule->start} : Series{};
}

}  // namespace

uint64_t Series::first_from(uint64_t step) const {
  if (empty()) return never;
  const uint64_t earliest = std::max({step, from, phase});
  return earliest + (interval - (earliest - phase) % interval) % interval;
}

Timetable::Timetable(const dlpoly::Job& job, const Device& device)
    : first(job.settings.start.step),
      last(greater(job.settings.last_step, first)),
      averages_from(job.schedule.record_equilibration
                        ? first
                        : greater(first, job.settings.equilibration.steps)),
      print{job.schedule.print_interval},
      statis{last == first ? 1 : job.schedule.statis_interval},
      dump{job.schedule.dump_interval, 0, first + 1},
      rdf(job.settings.rdf.bins > 0 ? sampling(job.schedule.rdf, averages_from) : Series{}),
      zdensity(sampling(job.schedule.zdensity, averages_from)),
      defects(surveys(job.schedule.defects)),
      displacements(surveys(job.schedule.displacements)),
      msd(surveys(job.schedule.msd)),
      pause_{longest_stretch(
          atom_count(job.system.field) / static_cast<std::size_t>(device.ranks.size()), device)} {
  if (const auto& frames = job.schedule.trajectory) trajectory = {frames->interval, frames->start};
  if (const auto& profiles = job.schedule.vaf) {
    vaf = {profiles->interval, averages_from};
    vaf_length = profiles->length;
  }
}

uint64_t Timetable::next_after(uint64_t step) const {
  if (prints(step + 1) || correlates(step + 1)) return step + 1;
  uint64_t next = step < averages_from ? lesser(averages_from, last) : last;
  for (const Series& series :
       {print, statis, dump, trajectory, rdf, zdensity, defects, displacements, msd, vaf, pause_}) {
    next = lesser(next, series.first_from(step + 1));
  }
  return next;
}

bool Timetable::prints(uint64_t step) const {
  return !print.empty() && (step <= first + 1 || print.has(step));
}

bool Timetable::correlates(uint64_t step) const {
  return !vaf.empty() && step >= vaf.phase && (step - vaf.phase) % vaf.interval <= vaf_length;
}

bool Timetable::needs_frame(uint64_t step) const {
  return trajectory.has(step) || zdensity.has(step) || dumps(step) || defects.has(step) ||
         displacements.has(step) || msd.has(step) || correlates(step);
}

bool Timetable::measures(uint64_t step) const {
  return step == first || step == last || step == averages_from || prints(step) || statis.has(step);
}

}  // namespace tercet::md::output
