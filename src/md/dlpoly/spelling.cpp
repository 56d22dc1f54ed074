#include "md/dlpoly/spelling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace tercet::md::dlpoly {
namespace {

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

/// Levenshtein's: the fewest letters to insert, delete or replace.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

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
