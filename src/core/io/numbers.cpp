#include "core/io/numbers.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <memory>
#include <string>

#include "core/io/words.hpp"

namespace tercet {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

bool is_one_of(std::string_view text, std::size_t at, std::string_view letters) {
  return at < text.size() && std::ranges::find(letters, text[at]) != letters.end();
}

std::size_t past_digits(std::string_view text, std::size_t from) {
  while (from < text.size() && text[from] >= '0' && text[from] <= '9') ++from;
  return from;
}

/// Takes the exponent that `text` starts with, if any, and returns its sign and digits.
std::string_view take_exponent(std::string_view& text, BareExponent bare, bool has_point) {
  const std::size_t sign = is_one_of(text, 0, "eEdDqQ") ? 1 : 0;
  const std::size_t digits = sign + (is_one_of(text, sign, "+-") ? 1 : 0);
  std::size_t end = past_digits(text, digits);
  const bool runs_on = is_one_of(text, end, ".");
  const bool may_be_bare =
      bare == BareExponent::any || (end == 4 && (has_point || bare == BareExponent::three_digits));
  // In 1.5-2.5 the sign begins the next number.
  if (end == digits || (sign == 0 && (runs_on || !may_be_bare))) return {};
  // The digit before a point belongs to the next number.
  if (runs_on && end - digits > 2) --end;
  const std::string_view exponent = text.substr(sign, end - sign);
  text.remove_prefix(end);
  return exponent;
}

std::optional<double> take_non_finite(std::string_view& text) {
  constexpr std::size_t field_width = 16;
  const std::size_t start = is_one_of(text, 0, "+-") ? 1 : 0;
  const std::string word = lower_case(text.substr(start, 8));
  const std::string_view field = text.substr(0, field_width);
  std::size_t length = std::min(field.find_first_not_of('*'), field.size());
  if (word.starts_with("nan") || word.starts_with("inf"))
    length = start + (word == "infinity" ? 8 : 3);
  if (length == 0) return std::nullopt;
  text.remove_prefix(length);
  return not_a_number;
}

}  // namespace

std::optional<double> take_real(std::string_view& text, BareExponent bare) {
  const std::size_t start = is_one_of(text, 0, "+-") ? 1 : 0;
  const std::size_t point = past_digits(text, start);
  const std::size_t end = is_one_of(text, point, ".") ? past_digits(text, point + 1) : point;
  if (point == start && end <= point + 1) return take_non_finite(text);
  const std::size_t plus = text.front() == '+' ? 1 : 0;
  std::string_view number = text.substr(plus);
  text.remove_prefix(end);
  const bool is_as_in_c = is_one_of(text, 0, "eE");
  const std::string_view exponent = take_exponent(text, bare, end > point);
  number.remove_suffix(text.size());
  std::string respelled;
  if (!exponent.empty() && !is_as_in_c)
    number = respelled.append(number.substr(0, end - plus)).append("e").append(exponent);
  double value = 0;
  const auto error =
      std::from_chars(std::to_address(number.begin()), std::to_address(number.end()), value).ec;
  if (error == std::errc{}) return value;
  return exponent.starts_with('-') ? 0 : not_a_number;
}

}  // namespace tercet
