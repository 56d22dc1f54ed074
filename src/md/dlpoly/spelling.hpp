#pragma once

#include <span>
#include <string>
#include <string_view>

namespace tercet::md::dlpoly {

/// DL_POLY reads only the first letters of most words. A keyword marks their end with a bar, as in
/// "temp|erature"; one with no bar must match in full. `word` may be in any case.
bool matches(std::string_view word, std::string_view keyword);

/// The keyword without its bar.
std::string spelled_out(std::string_view keyword);

/// What to expect in place of `word`: all the keywords if they are few, else the nearest one.
std::string suggestion(std::string_view word, std::span<const std::string_view> keywords);

}  // namespace tercet::md::dlpoly
