// The stages of `read_job` that weigh one file against another.
#pragma once

#include <fmt/format.h>

#include "core/errors.hpp"
#include "md/dlpoly/control.hpp"

namespace tercet::md::dlpoly {

template <class... Arguments>
void warn(Job& job, fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  job.warnings.push_back(fmt::format(format, std::forward<Arguments>(arguments)...));
}

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw InputError(fmt::format(format, std::forward<Arguments>(arguments)...));
}

inline std::string name_of(const Job& job, const std::filesystem::path& file) {
  return (job.folder / file).lexically_normal().string();
}

/// The distances at which the tables end.
struct TableReach {
  double vdw = infinity;
  double bonds = 0;
};

/// CONTROL, FIELD and the tables, which do not depend on where the atoms are.
struct UnplacedJob {
  Job job;
  Control control;
  std::optional<Dialect> dialect;
  TableReach reach;
  std::string external_place;
};

UnplacedJob read_unplaced_job(const JobRequest& request);

/// Takes the stages below, once the job has been given a configuration.
Job settled(UnplacedJob placed);

/// With a warning, if a restart leaves no steps.
void end_no_earlier_than_start(Job& job);

/// Also gives the many-body terms the lengths that follow from the cutoff.
void settle_cutoffs(Job& job, const Control& control, std::optional<Dialect> dialect,
                    TableReach reach);

/// Half the smallest width of the cell along a direction that repeats; infinite if none does.
double half_periodic_width(const Configuration& configuration);

void check_cutoff_fits(Job& job, const Control& control);

/// Shells, PMF constraints, the impact, the boundary thermostat and the search for defects.
void settle_materials(Job& job, const Control& control);

/// `place` is the field's in FIELD.
void settle_external_field(Job& job, std::string_view place);

}  // namespace tercet::md::dlpoly
