#include "plasma/equilibrium/cells.hpp"

#include <algorithm>

#include "core/io/words.hpp"
#include "plasma/equilibrium/file_numbers.hpp"

namespace tercet::plasma {
namespace {

constexpr std::string_view filler = " \t,;\"";
constexpr std::string_view comment_marks = "#%!/";

bool opens(char c) { return c == '(' || c == '['; }

std::string_view without(std::string_view text, std::string_view marks) {
  return text.substr(std::min(text.find_first_not_of(marks), text.size()));
}

/// The length of the first cell. Separators in quotes or brackets do not count.
std::size_t cell_length(std::string_view line, char separator) {
  bool is_quoted = false;
  bool is_bracketed = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (c == '"') is_quoted = !is_quoted;
    is_bracketed = opens(c) || (is_bracketed && c != ')' && c != ']');
    const bool separates = c == separator || (separator == ' ' && c == '\t');
    if (separates && !is_quoted && !is_bracketed) return at;
  }
  return line.size();
}

}  // namespace

Cells cells_of(std::string_view line, char separator, bool joins_units) {
  constexpr std::size_t most = 1000;
  Cells cells;
  while (!line.empty() && cells.size() < most) {
    if (separator == ' ') line = trimmed(line);
    const std::size_t length = cell_length(line, separator);
    std::string cell(line.substr(0, length));
    line.remove_prefix(std::min(length + 1, line.size()));
    std::erase(cell, '"');
    cell = std::string(trimmed(cell));
    if (joins_units && separator == ' ' && !cells.empty() && !cell.empty() && opens(cell.front())) {
      cells.back() += " " + cell;
    } else {
      cells.push_back(cell);
    }
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::optional<double> number_in(std::string_view cell) {
  std::string pointed(cell);
  std::ranges::replace(pointed, ',', '.');
  std::string_view rest = pointed;
  const std::optional<double> value = take_field(rest);
  return rest.empty() ? value : std::nullopt;
}

bool starts_with_number(std::string_view line) {
  line = without(line, filler);
  // A row of units may start with the 1 of a pure number.
  return number_in(line.substr(0, line.find_first_of(filler))) &&
         (!line.starts_with('1') || lower_case(line).find("ev") == std::string::npos);
}

bool is_comment(std::string_view line) {
  line = without(line, " \t\"");
  return !line.empty() && comment_marks.find(line.front()) != std::string_view::npos;
}

std::string_view uncommented(std::string_view line) {
  return is_comment(line) ? without(trimmed(line), comment_marks) : line;
}

std::optional<std::string_view> next_content(TextReader& file) {
  std::optional<std::string_view> line = file.next();
  while (line && (is_comment(*line) || without(*line, filler).empty())) line = file.next();
  return line;
}

}  // namespace tercet::plasma
