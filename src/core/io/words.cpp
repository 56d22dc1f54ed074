#include "core/io/words.hpp"

#include <algorithm>

#include "core/io/encoding.hpp"
#include "core/io/text.hpp"

namespace tercet {

void split_words(std::string_view text, std::vector<std::string_view>& words) {
  words.clear();
  for (std::string_view word = take_word(text); !word.empty(); word = take_word(text))
    words.push_back(word);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = lower_case(c);
  return lower;
}

bool same_word(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return lower_case(x) == lower_case(y); });
}

std::string_view nearest_word(std::string_view word, const std::vector<std::string>& known) {
  constexpr std::size_t longest = 200;
  return *std::ranges::min_element(known, {}, [&](const std::string& other) {
    return edit_distance(word.substr(0, longest), other);
  });
}

std::string excerpt(std::string_view text) {
  const std::string_view start = whole_letters(text, 70);
  return '\'' + as_utf8(printable(start)) + (start.size() < text.size() ? "...'" : "'");
}

}  // namespace tercet
