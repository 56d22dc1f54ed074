#include <algorithm>
#include <array>
#include <cctype>
#include <string_view>

#include "core/trace/journal.hpp"

namespace tercet::trace {
namespace {

bool names_a_function(std::string_view word) {
  constexpr std::array<std::string_view, 4> others{"float", "double", "true", "false"};
  return !word.empty() && std::islower(static_cast<unsigned char>(word.front())) != 0 &&
         std::ranges::find(others, word) == others.end();
}

}  // namespace

// Compilers write "... Function = space::name<first, ...>]". If `first` is a function too, then
// `name` only wraps it.
const char* function_in(const char* signature) {
  std::string_view rest = signature;
  rest.remove_prefix(rest.find("= ") + 2);
  std::string_view name = "kernel";
  for (bool opens = true; opens;) {
    const std::size_t end = std::min(rest.find_first_of("<>,;]"), rest.size());
    std::string_view word = rest.substr(0, end);
    word.remove_prefix(word.find_last_of(":&") + 1);
    if (!names_a_function(word)) break;
    name = word;
    rest.remove_prefix(end);
    opens = rest.starts_with('<');
    if (opens) rest.remove_prefix(1);
  }
  return lasting(std::string(name));
}

}  // namespace tercet::trace
