#include "core/io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>
#include <numeric>
#include <optional>

#include "core/errors.hpp"
#include "core/io/numbers.hpp"
#include "core/io/words.hpp"

namespace tercet {
namespace {

/// Reads a number from the front of `text` and leaves the rest there.
std::optional<double> take_number(std::string_view& text) {
  text = trimmed(text);
  const std::optional<double> value = take_real(text, BareExponent::three_digits_after_point);
  text = trimmed(text);
  return value;
}

/// Case tells milli from mega and pico from peta. It does not count anywhere else.
const Unit* find_unit(std::string_view symbol, std::span<const Unit> units) {
  auto unit = std::ranges::find(units, symbol, &Unit::symbol);
  if (unit != units.end()) return &*unit;
  unit = std::ranges::find_if(units, [&](const Unit& known) {
    return same_word(symbol, known.symbol) &&
           (symbol[0] == known.symbol[0] || symbol.find_first_of("mMpP") != 0);
  });
  return unit == units.end() ? nullptr : &*unit;
}

}  // namespace

double parse_quantity(std::string_view text, std::span<const Unit> units) {
  std::string_view symbol = text;
  const auto number = take_number(symbol);
  if (!number || !std::isfinite(*number)) {
    throw InputError(fmt::format("found '{}', expected a number", text));
  }
  if (symbol.empty()) return *number;
  if (symbol.starts_with(',')) {
    throw InputError(fmt::format("found '{}', expected one number with a decimal point", text));
  }
  if (symbol.starts_with("\u00a0")) symbol.remove_prefix(2);  // a no-break space
  if (symbol.starts_with('*')) symbol = trimmed(symbol.substr(1));
  if (const Unit* const unit = find_unit(symbol, units)) {
    if (std::isfinite(*number * unit->size)) return *number * unit->size;
    throw InputError(fmt::format("'{}' is too large", text));
  }
  std::string known;
  for (const Unit& unit : units)
    known += fmt::format("{}{}", known.empty() ? "one of " : ", ", unit.symbol);
  throw InputError(fmt::format("unknown unit '{}' in '{}', expected {}", symbol, text,
                               known.empty() ? "none" : known));
}

std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most) {
  std::string_view rest = trimmed(text);
  const char* const first = std::to_address(rest.begin()) + (rest.starts_with('+') ? 1 : 0);
  const char* const end = std::to_address(rest.end());
  std::optional<std::uint64_t> count = 0;
  const auto [after, error] = std::from_chars(first, end, *count);
  if (error != std::errc{} || after != end) {
    const double real = error == std::errc{} ? take_number(rest).value_or(-1) : -1;
    count.reset();
    if (rest.empty() && real >= 0 && real < 0x1p53 && real == std::floor(real)) {
      count = static_cast<std::uint64_t>(real);
    }
  }
  if (!count || *count < least || *count > most) {
    throw InputError(
        fmt::format("found '{}', expected a whole number from {} to {}", text, least, most));
  }
  return *count;
}

std::vector<std::string_view> parse_list(std::string_view text, std::size_t count,
                                         std::string_view form) {
  std::vector<std::string_view> items;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(',', start), text.size());
    items.push_back(trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  if (items.size() != count) throw InputError(fmt::format("found '{}', expected {}", text, form));
  return items;
}

double rounded(double value, int digits) {
  const std::string text = fmt::format("{:.{}g}", value, digits);
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

std::string printable(std::string_view text) {
  std::string line;
  for (const char c : text) {
    if (static_cast<unsigned char>(c) > ' ' && c != '\x7f') {
      line += c;
    } else if (!line.empty() && line.back() != ' ') {
      line += ' ';
    }
  }
  return std::string(trimmed(line));
}

std::string digest(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (lower_case(letter) == lower_case(b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace tercet
