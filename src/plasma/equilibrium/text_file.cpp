#include "plasma/equilibrium/text_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <iterator>
#include <limits>

#include "core/errors.hpp"
#include "core/io/text.hpp"

namespace tercet::plasma {
namespace {

constexpr std::size_t field_width = 16;
constexpr std::string_view blanks = " \t\f\v\x1a";

/// Spreadsheets write UTF-16 as "Unicode text".
std::string from_utf16(std::string_view bytes, bool is_big_endian) {
  std::string text;
  const auto byte = [&](std::size_t at) -> unsigned {
    return static_cast<unsigned char>(bytes[at]);
  };
  const auto put = [&](unsigned value) { text += static_cast<char>(value); };
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const unsigned code =
        is_big_endian ? byte(at) << 8U | byte(at + 1) : byte(at + 1) << 8U | byte(at);
    if (code >= 0x800) {
      put(0xe0U | code >> 12U);
      put(0x80U | (code >> 6U & 0x3fU));
    } else if (code >= 0x80) {
      put(0xc0U | code >> 6U);
    }
    put(code < 0x80 ? code : 0x80U | (code & 0x3fU));
  }
  return text;
}

bool is_one_of(std::string_view text, std::size_t at, std::string_view letters) {
  return at < text.size() && letters.find(text[at]) != std::string_view::npos;
}

std::size_t past(std::string_view text, std::size_t from, std::string_view letters) {
  return std::min(text.find_first_not_of(letters, from), text.size());
}

std::size_t past_digits(std::string_view text, std::size_t from) {
  return past(text, from, "0123456789");
}

/// Takes the exponent that `text` starts with, if any, and returns its sign and digits.
std::string_view take_exponent(std::string_view& text) {
  const std::size_t sign = is_one_of(text, 0, "eEdDqQ") ? 1 : 0;
  const std::size_t digits = sign + (is_one_of(text, sign, "+-") ? 1 : 0);
  std::size_t end = past_digits(text, digits);
  const bool runs_on = is_one_of(text, end, ".");
  // Fortran drops the letter to make room for a third digit.
  if (end == digits || (sign == 0 && (end != 4 || digits == 0 || runs_on))) return {};
  // The digit before a point belongs to the next number.
  if (runs_on && end - digits > 2) --end;
  const std::string_view exponent = text.substr(sign, end - sign);
  text.remove_prefix(end);
  return exponent;
}

std::optional<double> take_non_finite(std::string_view& text) {
  const std::size_t start = is_one_of(text, 0, "+-") ? 1 : 0;
  const std::string word = lower_case(text.substr(start, 8));
  std::size_t length = std::min(past(text.substr(0, field_width), 0, "*"), field_width);
  if (word.starts_with("nan") || word.starts_with("inf"))
    length = start + (word == "infinity" ? 8 : 3);
  if (length == 0) return std::nullopt;
  text.remove_prefix(length);
  return std::numeric_limits<double>::quiet_NaN();
}

}  // namespace

TextFile::TextFile(const std::filesystem::path& path, std::size_t most_megabytes)
    : name_(printable(path.string())) {
  std::error_code error;
  if (!exists(path, error)) refuse(0, "no such file");
  if (!is_regular_file(path, error)) refuse(0, "found a folder or a device, expected a text file");
  const std::uintmax_t size = file_size(path, error);
  if (!error && size > most_megabytes * 1'000'000) {
    refuse(0, fmt::format("found {} bytes, expected at most {} MB", size, most_megabytes));
  }
  std::ifstream stream(path, std::ios::binary);
  if (!error) text_.resize(size);
  if (error || !stream.read(text_.data(), std::ssize(text_))) refuse(0, "cannot be read");
  if (text_.starts_with("\xff\xfe") || text_.starts_with("\xfe\xff"))
    text_ = from_utf16(text_, text_.front() == '\xfe');
  if (text_.starts_with("\xef\xbb\xbf")) text_.erase(0, 3);
}

std::optional<std::string_view> TextFile::next_line() {
  if (place_ >= text_.size()) return std::nullopt;
  const std::size_t end = std::min(text_.find_first_of("\r\n", place_), text_.size());
  const std::string_view line = std::string_view(text_).substr(place_, end - place_);
  place_ = end + (text_.compare(end, 2, "\r\n") == 0 ? 2 : 1);
  ++line_;
  return line.substr(0, line.find_last_not_of(blanks) + 1);
}

void TextFile::refuse(std::size_t line, std::string_view why) const {
  throw InputError(fmt::format("{}{}: {}", name_, line > 0 ? fmt::format(":{}", line) : "", why));
}

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(past(text, 0, blanks));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t most = 70;
  std::string start = printable(text.substr(0, most));
  std::ranges::replace_if(start, [](char c) { return static_cast<unsigned char>(c) > 0x7f; }, '?');
  return fmt::format("'{}{}'", start, text.size() > most ? "..." : "");
}

std::string digest_of(std::span<const double> numbers) {
  std::string text;
  for (const double number : numbers) fmt::format_to(std::back_inserter(text), "{} ", number);
  return digest(text);
}

std::optional<double> take_real(std::string_view& text) {
  const std::size_t start = is_one_of(text, 0, "+-") ? 1 : 0;
  const std::size_t point = past_digits(text, start);
  const std::size_t end = is_one_of(text, point, ".") ? past_digits(text, point + 1) : point;
  if (point == start && end <= point + 1) return take_non_finite(text);
  std::string number(text.substr(0, end).substr(text.front() == '+' ? 1 : 0));
  text.remove_prefix(end);
  const std::string_view exponent = take_exponent(text);
  if (!exponent.empty()) number.append("e").append(exponent);
  double value = 0;
  const auto error = std::from_chars(number.data(), number.data() + number.size(), value).ec;
  if (error == std::errc{}) return value;
  return exponent.starts_with('-') ? 0 : std::numeric_limits<double>::quiet_NaN();
}

}  // namespace tercet::plasma
