#include "md/dlpoly/spelling.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <vector>

#include "core/io/words.hpp"

namespace tercet::md::dlpoly {

bool matches(std::string_view word, std::string_view keyword) {
  const std::size_t bar = keyword.find('|');
  return same_word(word.substr(0, bar), keyword.substr(0, bar));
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
  return fmt::format("a known word; the nearest is '{}'", nearest_word(word, words));
}

}  // namespace tercet::md::dlpoly
