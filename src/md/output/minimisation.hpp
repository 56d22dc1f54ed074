// What OUTPUT says of minimisations and of relaxed shells, and CFGMIN.
#pragma once

#include "md/output/timetable.hpp"
#include "md/relax/log.hpp"
#include "md/results.hpp"

namespace tercet::md::output {

/// The first step after `step` that ends with a minimisation, or `never`.
uint64_t next_minimisation(const Settings& settings, uint64_t step);

/// Empty if it converged.
std::string minimisation_warning(const dlpoly::Job& job, const MinimisationReport& report);

/// With the warning, if there is one.
std::string minimisation_lines(const dlpoly::Job& job, const MinimisationReport& report);

/// For the end of OUTPUT. Empty if no shells were relaxed.
std::string relaxation_lines(const RelaxationTotals& totals);

/// The positions alone. As in DL_POLY, the second line has the passes, the energy and the first
/// energy where REVCON has the step, the timestep and the time.
void write_cfgmin(const std::filesystem::path& path, const dlpoly::Job& job, Frame frame,
                  const MinimisationReport& report, int threads);

}  // namespace tercet::md::output
