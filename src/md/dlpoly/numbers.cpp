#include "md/dlpoly/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>

#include "core/io/text.hpp"
#include "md/dlpoly/spelling.hpp"

namespace tercet::md::dlpoly {
namespace {

constexpr std::string_view digits = "0123456789";
constexpr auto nowhere = std::string_view::npos;

bool starts_with_one_of(std::string_view text, std::string_view characters) {
  return !text.empty() && characters.find(text.front()) != nowhere;
}

std::string_view take_run(std::string_view& text, std::string_view characters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(run.size());
  return run;
}

/// Removes an exponent, such as E5, d-3 or just -3, from the front of `text`.
std::string_view take_exponent(std::string_view& text) {
  const bool lettered = starts_with_one_of(text, "eEdDqQ");
  const std::string_view start = text.substr(lettered ? 1 : 0);
  std::string_view rest = start.substr(starts_with_one_of(start, "+-") ? 1 : 0);
  // In 1.5-2.5 the sign begins the next number.
  if (take_run(rest, digits).empty() || rest.starts_with('.')) return "0";
  text = rest;
  return start.substr(0, start.size() - rest.size());
}

std::optional<double> take_real(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (starts_with_one_of(text, "+-")) text.remove_prefix(1);
  const std::string_view mantissa = take_run(text, "0123456789.");
  const std::string_view exponent = take_exponent(text);
  const std::string plain = fmt::format("{}e{}", mantissa, exponent);
  const char* const end = std::to_address(plain.end());
  double value = 0;
  const auto [rest, error] = std::from_chars(plain.data(), end, value);
  const bool underflow = error == std::errc::result_out_of_range && exponent.starts_with('-');
  if (rest != end || (error != std::errc{} && !underflow)) return std::nullopt;
  return negative ? -value : value;
}

/// Reads a word that from_chars could not, and returns how many of `values` it filled.
std::size_t read_unusual_word(const TextFile& file, std::string_view word,
                              std::span<double> values) {
  const auto refuse = [&] {
    file.fail(fmt::format("found {}, expected a number", describe(word)));
  };
  if (has_decimal_comma(word)) refuse();
  std::size_t count = 0;
  std::string_view rest = word.substr(0, word.find_first_of("#!"));
  take_run(rest, ",");
  while (!rest.empty() && count < values.size()) {
    std::optional<double> value = take_real(rest);
    double repeats = 1;
    if (value && *value >= 1 && rest.starts_with('*')) {
      rest.remove_prefix(1);
      repeats = *value;
      value = take_real(rest);
    }
    if (!value || !(rest.empty() || starts_with_one_of(rest, ",+-"))) refuse();
    const auto room = static_cast<double>(values.size() - count);
    const auto filled = static_cast<std::size_t>(std::min(repeats, room));
    std::ranges::fill(values.subspan(count).first(filled), *value);
    count += filled;
    if (rest.starts_with(',')) rest.remove_prefix(1);
  }
  return count;
}

}  // namespace

std::optional<double> to_number(std::string_view word) {
  std::optional<double> value = take_real(word);
  if (value && word.starts_with('/')) {
    word.remove_prefix(1);
    *value /= take_real(word).value_or(0);
  }
  if (!value || !word.empty() || !std::isfinite(*value)) return std::nullopt;
  return value;
}

bool looks_like_number(std::string_view word) {
  if (word.starts_with("\xe2\x88\x92")) return true;  // a typeset minus sign
  take_run(word, "+-.");
  const std::string lower = lower_case(word);
  return starts_with_one_of(word, digits) || word.starts_with("***") || lower == "nan" ||
         lower == "inf" || lower == "infinity";
}

bool has_decimal_comma(std::string_view word) {
  take_run(word, "+-");
  if (take_run(word, digits).empty() || !word.starts_with(',')) return false;
  word.remove_prefix(1);
  if (take_run(word, digits).empty()) return false;
  take_exponent(word);
  return word.empty() || word == ",";
}

std::string quotation(std::string_view word) {
  std::size_t shown = std::min<std::size_t>(word.size(), 60);
  while (shown < word.size() && shown > 0 && (word[shown] & 0xc0) == 0x80) --shown;  // UTF-8
  return fmt::format("'{}{}'", printable(word.substr(0, shown)), shown < word.size() ? "..." : "");
}

std::string describe(std::string_view word) {
  if (word.empty()) return "nothing";
  std::string text = quotation(word);
  if (has_decimal_comma(word)) text += " with a decimal comma in place of a point";
  if (word.find("\xc2\xa0") != nowhere) text += " with a no-break space in place of a blank";
  return text;
}

std::size_t read_numbers(const TextFile& file, std::span<double> values) {
  std::string_view rest = file.line();
  const char* const end = std::to_address(rest.end());
  std::size_t count = 0;
  while (count < values.size() && !(rest = trimmed(rest)).empty()) {
    const auto [after, error] = std::from_chars(std::to_address(rest.begin()), end, values[count]);
    if (error == std::errc{} && (after == end || is_blank(*after)) &&
        std::isfinite(values[count])) {
      rest = {after, end};
      ++count;
      continue;
    }
    const std::string_view word = take_word(rest);
    if (!looks_like_number(word) && !word.starts_with(',')) break;
    count += read_unusual_word(file, word, values.subspan(count));
    if (word.find_first_of("#!") != nowhere) break;
  }
  return count;
}

}  // namespace tercet::md::dlpoly
