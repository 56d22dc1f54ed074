#include "md/dlpoly/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>

#include "core/io/numbers.hpp"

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

std::optional<double> take_finite(std::string_view& text) {
  const std::optional<double> value = take_real(text, BareExponent::any);
  return value && std::isfinite(*value) ? value : std::nullopt;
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
    std::optional<double> value = take_finite(rest);
    double repeats = 1;
    if (value && *value >= 1 && rest.starts_with('*')) {
      rest.remove_prefix(1);
      repeats = *value;
      value = take_finite(rest);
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
  std::optional<double> value = take_finite(word);
  if (value && word.starts_with('/')) {
    word.remove_prefix(1);
    *value /= take_finite(word).value_or(0);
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
  if (!starts_with_one_of(word, digits) || word.find('.') != nowhere) return false;
  take_real(word, BareExponent::any);
  return word.empty() || word == ",";
}

std::string describe(std::string_view word) {
  if (word.empty()) return "nothing";
  std::string text = excerpt(word);
  if (has_decimal_comma(word)) text += " with a decimal comma in place of a point";
  if (text.find("\u00a0") != nowhere) text += " with a no-break space in place of a blank";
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
