#pragma once

#include <string>
#include <vector>

namespace tercet::cli {

/// Does what `tercet` does with these arguments, and throws if that fails.
void run_command(std::vector<std::string> arguments);

}  // namespace tercet::cli
