#include "core/io/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <locale>
#include <memory>
#include <numeric>
#include <optional>

#include "core/errors.hpp"

namespace tercet {
namespace {

std::string_view trimmed(std::string_view text) {
  const auto first = text.find_first_not_of(" \t");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t") - first + 1);
}

/// Reads a number from the front of `text` and leaves the rest there.
template <class Number>
std::optional<Number> take_number(std::string_view& text) {
  text = trimmed(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number value{};
  const char* const end = std::to_address(text.end());
  const auto [rest, error] = std::from_chars(std::to_address(text.begin()), end, value);
  if (error != std::errc{}) return std::nullopt;
  text = trimmed({rest, end});
  return value;
}

bool same_letter(char a, char b) {
  return std::tolower(a, std::locale::classic()) == std::tolower(b, std::locale::classic());
}

}  // namespace

double parse_quantity(std::string_view text, std::span<const Unit> units) {
  std::string_view symbol = text;
  const auto number = take_number<double>(symbol);
  if (!number || !std::isfinite(*number)) {
    throw InputError(fmt::format("found '{}', expected a number", text));
  }
  if (symbol.empty()) return *number;
  if (symbol.starts_with(',')) {
    throw InputError(fmt::format("found '{}', expected one number with a decimal point", text));
  }
  if (symbol.starts_with('*')) symbol = trimmed(symbol.substr(1));
  std::string known;
  for (const Unit& unit : units) {
    if (unit.symbol == symbol) {
      if (std::isfinite(*number * unit.size)) return *number * unit.size;
      throw InputError(fmt::format("'{}' is too large", text));
    }
    known += fmt::format("{}{}", known.empty() ? "one of " : ", ", unit.symbol);
  }
  throw InputError(fmt::format("unknown unit '{}' in '{}', expected {}", symbol, text,
                               known.empty() ? "none" : known));
}

std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most) {
  std::string_view rest = text;
  auto count = take_number<std::uint64_t>(rest);
  if (count && !rest.empty()) {
    rest = text;
    const double real = take_number<double>(rest).value_or(-1);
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
      const std::size_t replaced = diagonal + (same_letter(letter, b[j - 1]) ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace tercet
