#pragma once

#include <string>

#include "md/output/outcome.hpp"

namespace tercet::md::output {

/// summary.json
std::string summary_text(const dlpoly::Job& job, const Setup& setup, const Outcome& outcome);

/// The main results, for a terminal.
std::string report(const dlpoly::Job& job, const Outcome& outcome);

}  // namespace tercet::md::output
