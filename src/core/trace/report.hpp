// A profile, as summary.json holds it, in words for a terminal.
#pragma once

#include <string>

#include "core/io/json.hpp"

namespace tercet::trace {

std::string largest_cost(const Json& profile);

std::string report(const Json& profile);

}  // namespace tercet::trace
