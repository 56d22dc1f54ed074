#include "md/dlpoly/spelling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "core/io/text.hpp"

namespace tercet::md::dlpoly {
namespace {

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), lower);
  return result;
}

bool matches(std::string_view word, std::string_view keyword) {
  const std::size_t bar = keyword.find('|');
  return std::ranges::equal(word.substr(0, bar), keyword.substr(0, bar), {}, lower, lower);
}

std::string spelled_out(std::string_view keyword) {
  std::string word(keyword);
  std::erase(word, '|');
  return word;
}

std::string suggestion(std::string_view word, std::span<const std::string_view> keywords) {
  std::vector<std::string> words(keywords.size());
  std::ranges::transform(keywords, words.begin(), spelled_out);
  if (words.size() <= 10) return fmt::format("one of {}", fmt::join(words, ", "));
  const auto nearest = std::ranges::min_element(words, {}, [&](const std::string& known) {
    return edit_distance(word.substr(0, 60), known);
  });
  return fmt::format("a known word; the nearest is '{}'", *nearest);
}

}  // namespace tercet::md::dlpoly
