#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tercet::md::output {

inline constexpr std::string_view yaml_start = "%YAML 1.2\n---\n";

/// A string that stays one whatever it holds, such as the name "No" or a title with quotes.
std::string yaml_string(std::string_view text);

/// Numbers separated by commas, without brackets.
std::string yaml_numbers(std::span<const double> values);

}  // namespace tercet::md::output
