// The text of OUTPUT. dlpoly-py acts on lines whose first word is run, vdw, Loop, Pressure,
// Approximate or Average, so only DL_POLY's own lines may start with those.
#pragma once

#include <string>

#include "md/output/outcome.hpp"

namespace tercet::md::output {

/// The banner, the job as understood, and its warnings.
std::string log_opening(const dlpoly::Job& job, const Setup& setup);
/// In place of that, where a resumed run goes on.
std::string log_notes(const Setup& setup);

std::string table_rule();
std::string table_heading();
std::string table_block(const Record& record, const std::vector<double>& rolling, double seconds);
std::string table_averages(const Averages& averages, double seconds);

/// How the run ended, the averages and the timings.
std::string log_closing(const dlpoly::Job& job, const Outcome& outcome);

}  // namespace tercet::md::output
