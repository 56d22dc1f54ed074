#pragma once

namespace tercet::cli {

inline constexpr int exit_failed = 1;
inline constexpr int exit_bad_input = 2;

}  // namespace tercet::cli
