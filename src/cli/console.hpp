#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <string_view>

#include "core/io/text.hpp"

namespace tercet::cli {

inline constexpr int exit_failed = 1;
inline constexpr int exit_bad_input = 2;

/// One line on standard error. If that cannot be written, the run still goes on.
inline void tell(std::string_view kind, std::string_view message) {
  std::fputs(fmt::format("{}: {}\n", kind, printable(message)).c_str(), stderr);
}

}  // namespace tercet::cli
