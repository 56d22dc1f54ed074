#pragma once

#include <fmt/format.h>

#include <string_view>

#include "core/io/text.hpp"

namespace tercet::cli {

inline constexpr int exit_failed = 1;
inline constexpr int exit_bad_input = 2;

/// One line on standard error.
inline void tell(std::string_view kind, std::string_view message) {
  fmt::print(stderr, "{}: {}\n", kind, printable(message));
}

}  // namespace tercet::cli
