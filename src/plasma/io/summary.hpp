#pragma once

#include <string>

#include "plasma/io/outcome.hpp"
#include "plasma/io/plan.hpp"

namespace tercet::plasma::io {

std::string name_of(Status status);

/// The text of summary.json.
std::string summary_text(const Plan& plan, const Outcome& outcome);

}  // namespace tercet::plasma::io
