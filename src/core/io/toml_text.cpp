#include "core/io/toml_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/errors.hpp"
#include "core/io/encoding.hpp"
#include "core/io/numbers.hpp"
#include "core/io/text_reader.hpp"
#include "core/io/words.hpp"

namespace tercet {
namespace {

constexpr std::size_t most_megabytes = 16;
/// The parser recurses into each part of a dotted key, with no limit of its own.
constexpr int most_dots = 16;
constexpr std::string_view marks = " \t\n=,[]{}#\"'";
constexpr auto nowhere = std::string_view::npos;

bool is_digit_at(std::string_view text, std::size_t at) {
  return at < text.size() && text[at] >= '0' && text[at] <= '9';
}

std::size_t string_length(std::string_view text) {
  const char quote = text.front();
  const std::string triple(3, quote);
  const bool has_lines = text.starts_with(triple);
  for (std::size_t at = has_lines ? 3 : 1; at < text.size(); ++at) {
    if (!has_lines && (text[at] == quote || text[at] == '\n')) return at + 1;
    if (text.substr(at).starts_with(triple)) return text.find_first_not_of(quote, at);
    if (quote == '"' && text[at] == '\\') ++at;
  }
  return nowhere;
}

/// Takes a string, a comment, a mark or a bare word.
std::string_view take_token(std::string_view& text) {
  std::size_t length = std::max<std::size_t>(text.find_first_of(marks), 1);
  if (text.starts_with('#')) length = text.find('\n');
  if (text.starts_with('"') || text.starts_with('\'')) length = string_length(text);
  const std::string_view token = text.substr(0, length);
  text.remove_prefix(token.size());
  return token;
}

std::string respelled(std::string_view word) {
  for (const std::string_view truth : {"true", "false"}) {
    if (same_word(word, truth) || same_word(word, fmt::format(".{}.", truth)))
      return std::string(truth);
  }
  std::string_view rest = word;
  const std::optional<double> value = take_real(rest, BareExponent::three_digits_after_point);
  if (!value || !rest.empty() || !std::isfinite(*value)) return std::string(word);
  const std::size_t point = word.find('.');
  const bool has_open_point =
      point != nowhere && !(is_digit_at(word, point - 1) && is_digit_at(word, point + 1));
  const bool has_other_exponent =
      word.find_first_of("eE") == nowhere && word.find_first_of("dDqQ+-", 1) != nowhere;
  return has_open_point || has_other_exponent ? fmt::format("{:.16e}", *value) : std::string(word);
}

/// Follows the marks between words, to tell values from keys.
class Position {
 public:
  [[nodiscard]] bool is_at_value() const { return at_value_; }
  /// To the parser, a quote that follows the start of a bare value opens no string.
  [[nodiscard]] bool is_at_string() const { return at_value_ && !in_bare_value_; }

  void pass(std::string_view token) {
    const char mark = token.front();
    if (at_value_ && (mark == '[' || mark == '{')) open_ += mark;
    if (!open_.empty() && (mark == ']' || mark == '}')) open_.pop_back();
    if (mark == '=' || mark == '}') at_value_ = true;
    if (mark == '{' || mark == ',') at_value_ = open_.ends_with('[');
    if (mark == '\n' && open_.empty()) at_value_ = false;
    if (at_value_ && marks.find(mark) == nowhere) in_bare_value_ = true;
    if (std::string_view(" \t\n,]}").find(mark) != nowhere) in_bare_value_ = false;
    if (mark == '\n' || mark == '=') dots_ = 0;
    if (!at_value_ && marks.find(mark) == nowhere) dots_ += std::ranges::count(token, '.');
    if (dots_ > most_dots)
      throw InputError(fmt::format("found a key with over {} dots, expected fewer", most_dots));
  }

 private:
  std::string open_;
  bool at_value_ = false, in_bare_value_ = false;
  std::ptrdiff_t dots_ = 0;
};

/// The parser's test for white space is undefined for many letters beyond ASCII. It makes that test
/// outside strings, in keys, and after a backslash in a string of several lines.
void check_letters(std::string_view token, bool may_be_text) {
  if (token.starts_with('#')) return;
  const bool is_text = may_be_text && (token.starts_with('"') || token.starts_with('\''));
  if (is_text && !token.starts_with(R"(""")")) return;
  bool is_escaped = false;
  bool skips_blanks = false;
  for (const char c : token) {
    if ((!is_text || is_escaped || skips_blanks) && static_cast<unsigned char>(c) > 0x7f) {
      const bool has_quote =
          std::ranges::any_of(std::array{"“", "”", "‘", "’"},
                              [&](const char* quote) { return token.find(quote) != nowhere; });
      const char* expected = has_quote ? "plain quotes" : "ASCII outside a value's quotes";
      if (token.find("\u00a0") != nowhere) expected = "a blank in place of the no-break space";
      if (is_text) expected = "ASCII after a backslash";
      throw InputError(fmt::format("found {}, expected {}", excerpt(token), expected));
    }
    skips_blanks = (skips_blanks || is_escaped) && is_blank(c);
    is_escaped = c == '\\' && !is_escaped;
  }
}

/// If it throws, `strict` ends before the fault.
void append_strict(std::string& strict, std::string_view text) {
  Position position;
  while (!text.empty()) {
    const std::string_view token = take_token(text);
    position.pass(token);
    check_letters(token, position.is_at_string());
    const bool is_bare = marks.find(token.front()) == nowhere;
    strict += position.is_at_value() && is_bare ? respelled(token) : std::string(token);
  }
}

}  // namespace

std::string strict_toml(std::string_view text) {
  std::string strict;
  append_strict(strict, text);
  return strict;
}

std::string read_strict_toml(const std::filesystem::path& file) {
  TextReader reader(file, {.most_megabytes = most_megabytes});
  std::string text;
  while (const auto line = reader.next()) text.append(as_utf8(*line)).append(1, '\n');
  std::string strict;
  try {
    append_strict(strict, text);
  } catch (const InputError& error) {
    reader.refuse(static_cast<uint64_t>(std::ranges::count(strict, '\n')) + 1, error.what());
  }
  return strict;
}

std::string_view toml_advice(std::string_view text, uint64_t line) {
  for (; line > 1; --line) text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  text = text.substr(0, text.find('\n'));
  for (std::string_view before; !text.empty();) {
    const std::string_view token = take_token(text);
    if (token == "," && is_digit_at(before, before.size() - 1) && is_digit_at(text, 0))
      return "; if that is a decimal comma, write a point";
    if (token.starts_with('"') && token.find('\\') != nowhere)
      return "; text with backslashes needs single quotes";
    before = token;
  }
  return {};
}

}  // namespace tercet
