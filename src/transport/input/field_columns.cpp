#include "transport/input/field_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "core/errors.hpp"
#include "core/io/encoding.hpp"
#include "core/io/words.hpp"
#include "transport/settings.hpp"
#include "transport/units.hpp"

namespace tercet::transport {
namespace {

constexpr std::string_view layouts = "'r z Br Bz', 'r z Br Bz Bphi' or 'x y z Bx By Bz'";
constexpr std::string_view comment_marks = "#%";
constexpr std::size_t fewest_columns = 4;
constexpr double farthest = 1e12;

/// By slot.
using Names = std::array<std::string_view, 6>;
constexpr Names cartesian_names{"x", "y", "z", "bx", "by", "bz"};
constexpr Names cylindrical_names{"r", "", "z", "br", "bphi", "bz"};

std::size_t slot_in(const Names& names, std::string_view name) {
  return static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
}

struct Heading {
  std::string name, unit;
};

/// Names, each perhaps with a unit: "Bx[T]", "B_x (T)", "bx/T" or "Bx_T". Empty for other text.
std::vector<Heading> headings_in(std::string_view text) {
  std::string spaced = as_utf8(text);
  std::ranges::replace_if(
      spaced, [](char c) { return std::string_view(",;\"'[]()/_").find(c) != std::string::npos; },
      ' ');
  std::vector<std::string_view> words;
  split_words(spaced, words);
  std::vector<Heading> headings;
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string name = lower_case(words[i]);
    if (name == "b" && i + 1 < words.size()) name += lower_case(words[++i]);
    if (std::min(slot_in(cartesian_names, name), slot_in(cylindrical_names, name)) < 6) {
      headings.push_back({name});
    } else if (!headings.empty() && headings.back().unit.empty()) {
      headings.back().unit = words[i];
    } else if (headings.size() < fewest_columns) {
      return {};
    } else {
      throw InputError(
          fmt::format("found '{}' in the header, expected only {}", words[i], layouts));
    }
  }
  return headings;
}

double size_of(const Heading& heading, std::span<const Unit> units) {
  std::string known;
  for (const Unit& unit : units) {
    if (same_word(unit.symbol, heading.unit)) return unit.size;
    known += fmt::format(" {}", unit.symbol);
  }
  if (heading.unit.empty()) return 1;
  throw InputError(
      fmt::format("found '{}' after '{}', expected a column's name or one of the units{}",
                  heading.unit, heading.name, known));
}

std::string_view content_of(std::string_view line) {
  return trimmed(
      line.substr(0, std::min(line.find(comment_marks[0]), line.find(comment_marks[1]))));
}

}  // namespace

bool FieldColumns::has_content(std::string_view line) {
  const std::size_t first = line.find_first_not_of(" \t,;\"");
  return first != std::string_view::npos &&
         comment_marks.find(line[first]) == std::string_view::npos;
}

bool FieldColumns::read_header(std::string_view text) {
  const std::vector<Heading> headings = headings_in(text);
  if (headings.size() < fewest_columns) return false;
  const bool axial = std::ranges::count(headings, "r", &Heading::name) > 0;
  const Names& names = axial ? cylindrical_names : cartesian_names;
  std::vector<Column> columns;
  std::array<int, 7> seen{};
  for (const Heading& heading : headings) {
    const std::size_t slot = slot_in(names, heading.name);
    ++seen.at(slot);
    columns.push_back({slot, heading.name[0] == 'b' ? size_of(heading, field_units)
                                                    : size_of(heading, length_units)});
  }
  const int bphi = axial && seen[4] == 0 ? 0 : 1;
  if (seen != std::array{1, axial ? 0 : 1, 1, 1, bphi, 1, 0})
    throw InputError(
        fmt::format("found the columns '{}', expected {}, in any order", text, layouts));
  if (!columns_.empty() && columns != columns_)
    throw InputError("this header's columns or units differ from those of the lines above");
  kind_ = axial ? GridKind::cylindrical : GridKind::cartesian;
  columns_ = columns;
  return true;
}

/// One kind of separator holds in a row, so that a decimal comma is never taken for one.
void FieldColumns::split_cells(std::string_view text) {
  const char separator = text.find(';') != std::string_view::npos ? ';' : ',';
  if (text.find(separator) == std::string_view::npos) {
    split_words(text, cells_);
  } else {
    cells_.clear();
    for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
      end = std::min(text.find(separator, start), text.size());
      cells_.push_back(trimmed(text.substr(start, end - start)));
    }
  }
  for (std::string_view& cell : cells_) {
    if (cell.size() > 1 && cell.front() == '"' && cell.back() == '"')
      cell = cell.substr(1, cell.size() - 2);
  }
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
}

std::optional<FieldRow> FieldColumns::read(std::string_view line) {
  if (!has_content(line)) {
    // NumPy and gnuplot write the header as a comment, and people put "columns:" before it.
    if (const std::size_t colon = line.find(':'); colon != std::string_view::npos)
      line.remove_prefix(colon + 1);
    const std::size_t start = line.find_first_not_of(" \t#%");
    if (start != std::string_view::npos) read_header(content_of(line.substr(start)));
    return std::nullopt;
  }
  const std::string_view text = content_of(line);
  if (std::isalpha(static_cast<unsigned char>(line[line.find_first_not_of(" \t,;\"")])) != 0) {
    if (read_header(text)) return std::nullopt;
    if (!has_rows_) {
      throw InputError(
          fmt::format("found {}, expected numbers, a comment that starts with #, or the header {}",
                      excerpt(text), layouts));
    }
  }
  split_cells(text);
  std::array<double, 6> values{};
  const std::size_t count = cells_.size();
  for (std::size_t i = 0; i < std::min(count, values.size()); ++i)
    values.at(i) = parse_quantity(cells_[i], {});
  if (columns_.empty()) {
    if (count < fewest_columns || count > 6)
      throw InputError(fmt::format("found {} columns, expected {}", count, layouts));
    read_header(
        std::array{"r z Br Bz", "r z Br Bz Bphi", "x y z Bx By Bz"}.at(count - fewest_columns));
  }
  if (count != columns_.size())
    throw InputError(fmt::format("found {} columns, expected {}", count, columns_.size()));

  std::array<double, 6> slots{};
  for (std::size_t i = 0; i < count; ++i)
    slots.at(columns_[i].slot) = values.at(i) * columns_[i].unit;
  const Vec3d position{slots[0], slots[1], slots[2]};
  const Vec3d tesla{slots[3], slots[4], slots[5]};
  if (!(norm(tesla) <= max_field))
    throw InputError(fmt::format("{:g} T is over the limit of {:g} T", norm(tesla), max_field));
  if (!(norm(position) <= farthest))
    throw InputError(fmt::format("the point is over {:g} mm from the origin", farthest));
  if (kind_ == GridKind::cylindrical && position.x < 0)
    throw InputError(fmt::format("found r = {:g} mm, expected 0 or more", position.x));
  has_rows_ = true;
  return FieldRow{position.as<float>(), tesla.as<float>()};
}

}  // namespace tercet::transport
