#pragma once

#include <string>
#include <vector>

#include "plasma/case.hpp"

namespace tercet::plasma::io {

/// What may make the results wrong, though the case can be run. `stable_step` is in R0/v_ti.
std::vector<std::string> warnings_about(const Case& given, double stable_step);

}  // namespace tercet::plasma::io
