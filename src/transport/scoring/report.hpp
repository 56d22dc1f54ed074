#pragma once

#include <string>
#include <vector>

#include "transport/scoring/results.hpp"

namespace tercet::transport {

/// The results as a screenful of text.
std::string report(const Results& results);

/// A line for each of the worst few places where tracks were killed.
std::vector<std::string> kill_warnings(const Results& results);

}  // namespace tercet::transport
