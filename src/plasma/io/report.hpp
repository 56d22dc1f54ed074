#pragma once

#include <string>

#include "plasma/io/outcome.hpp"
#include "plasma/io/plan.hpp"

namespace tercet::plasma::io {

/// The main results, for a terminal.
std::string report(const Plan& plan, const Outcome& outcome);

}  // namespace tercet::plasma::io
