#pragma once

#include <functional>
#include <string>

namespace tercet::cli {

/// Calls `work` in a forked copy of the process, and returns what it writes to the descriptor that
/// it is given. If a stop is asked for meanwhile, it kills the copy and throws.
std::string output_of_child(const std::function<void(int output)>& work);

}  // namespace tercet::cli
