// The words of a line of a user's file.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tercet {

/// A space, a tab or any other control character.
constexpr bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }

constexpr char lower_case(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

constexpr std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Removes the first run of non-blank characters from `text`, and returns it.
constexpr std::string_view take_word(std::string_view& text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  std::size_t length = 0;
  while (length < text.size() && !is_blank(text[length])) ++length;
  const std::string_view word = text.substr(0, length);
  text.remove_prefix(length);
  return word;
}

/// Replaces `words` by those of `text`.
void split_words(std::string_view text, std::vector<std::string_view>& words);

std::string lower_case(std::string_view text);

/// Whether they differ in letter case at the most.
bool same_word(std::string_view a, std::string_view b);

/// The one that takes the fewest edits to reach, of at least one.
std::string_view nearest_word(std::string_view word, const std::vector<std::string>& known);

/// The start of a user's text, in quotes and safe for a message.
std::string excerpt(std::string_view text);

}  // namespace tercet
