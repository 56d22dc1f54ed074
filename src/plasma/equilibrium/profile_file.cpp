#include "plasma/equilibrium/profile_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/io/words.hpp"
#include "plasma/case.hpp"
#include "plasma/equilibrium/cells.hpp"
#include "plasma/equilibrium/file_numbers.hpp"

namespace tercet::plasma {
namespace {

double unit_or_refuse(const TextReader& file, std::size_t line, const Heading& heading,
                      std::string_view text) {
  if (heading.unit) return *heading.unit;
  const char* known = heading.meaning >= Meaning::electron_density
                          ? "a unit such as m^-3, 1e19 m^-3 or cm^-3"
                          : "eV, keV, K or J";
  file.refuse(line, fmt::format("found {}, expected {}", excerpt(text),
                                is_coordinate(heading.meaning) ? coordinate_names : known));
}

/// Osborne's format: blocks headed "256 psinorm ne(10^20/m^3) dne/dpsiN" or "3 N Z A of ION
/// SPECIES".
class PFile {
 public:
  explicit PFile(TextReader& file) : file_(file) {}

  static bool is_title(std::string_view line) {
    const Cells words = cells_of(line, ' ');
    if (words.size() < 3 || !number_in(words[0])) return false;
    const auto coordinate = heading_of(words[1]);
    return is_species(words) || (coordinate && is_coordinate(coordinate->meaning));
  }

  ProfileFile read() {
    while (const auto line = next_content(file_)) {
      if (!is_title(*line)) {
        file_.fail(fmt::format(
            "found {}, expected a heading such as '256 psinorm ne(10^20/m^3) dne/dpsiN'",
            excerpt(*line)));
      }
      read_block(cells_of(*line, ' '));
    }
    return profiles_;
  }

 private:
  static bool is_species(const Cells& words) {
    return lower_case(words[1]) == "n" && lower_case(words[2]) == "z";
  }

  void read_block(const Cells& title) {
    const bool species = is_species(title);
    const std::optional<Heading> heading = species ? std::nullopt : heading_of(title[2]);
    const bool is_wanted = heading && !is_coordinate(heading->meaning);
    const double unit =
        is_wanted ? unit_or_refuse(file_, file_.line_number(), *heading, title[2]) : 0;
    const double count = *number_in(title[0]);
    for (int done = 0; done < count; ++done) {
      const std::vector<double> row =
          next_row(species ? 3 : 2,
                   fmt::format("row {} of the {} of {}", done + 1, count, excerpt(title[2])));
      // Impurities come first, then the main ions, then the beam's.
      if (species && row[1] == 1 && !profiles_.ion_mass && Range{0.9, 3.1}.holds(row[2]))
        profiles_.ion_mass = row[2];
      if (!is_wanted || std::isnan(row[0] + row[1])) continue;
      Measurement& measurement = profiles_.quantities[heading->meaning];
      const Heading coordinate = *heading_of(title[1]);
      measurement.coordinate = coordinate.meaning;
      measurement.points.push_back(
          {row[0] * coordinate.unit.value_or(1), row[1] * unit, file_.line_number()});
    }
  }

  std::vector<double> next_row(std::size_t least, std::string_view expected) {
    const auto line = next_content(file_);
    std::vector<double> row;
    std::string_view rest = trimmed(line.value_or(""));
    while (const auto value = take_field(rest)) {
      row.push_back(*value);
      rest = trimmed(rest);
    }
    if (row.size() >= least && rest.empty()) return row;
    file_.fail(fmt::format("found {}, expected {}{}", line ? excerpt(*line) : "the end of the file",
                           expected,
                           rest.starts_with(',') ? ", with decimal points and no commas" : ""));
  }

  TextReader& file_;
  ProfileFile profiles_;
};

/// What a column has shown of how its numbers are written.
struct Marks {
  bool point = false, comma = false;
  bool thousands = false, hundreds = false;  ///< such as 1,200 and 950

  void add(std::string_view cell, double value) {
    const std::size_t place = cell.find(',');
    const bool has_comma = place != std::string_view::npos;
    point = point || cell.find('.') != std::string_view::npos;
    comma = comma || has_comma;
    thousands = thousands || (has_comma && place + 4 == cell.size() && Range{1, 10}.holds(value));
    hundreds = hundreds || (!has_comma && Range{100, 999}.holds(value));
  }
  [[nodiscard]] bool are_consistent() const {
    return !(point && comma) && !(thousands && hundreds);
  }
};

class Table {
 public:
  explicit Table(TextReader& file) : file_(file) {}

  ProfileFile read() {
    std::optional<std::string_view> line = find_header();
    const auto columns = columns_of_header();
    const auto& [coordinate, places] = *columns.begin();
    ProfileFile profiles;
    for (; line; line = next_content(file_)) {
      // A footer, or a rule.
      if (line->find_first_of("0123456789") == std::string_view::npos) continue;
      const Cells cells = row_of(*line);
      const double place = value_in(cells, places);
      for (const auto& [meaning, column] : columns) {
        if (is_coordinate(meaning)) continue;
        const double value = value_in(cells, column);
        Measurement& measurement = profiles.quantities[meaning];
        measurement.coordinate = coordinate;
        if (!std::isnan(place + value))
          measurement.points.push_back({place, value, file_.line_number()});
      }
    }
    return profiles;
  }

 private:
  struct Column {
    std::size_t index;
    double unit;
  };

  /// The header may be a comment, and have a row of units below. Returns the first row of numbers.
  std::optional<std::string_view> find_header() {
    std::pair<std::size_t, std::string> likeliest{0, "nothing"};
    std::size_t filled = 0;
    while (const auto line = file_.next()) {
      if (line->empty()) continue;
      const std::size_t last_filled = std::exchange(filled, file_.line_number());
      const bool is_numbers = !is_comment(*line) && starts_with_number(*line);
      if (!header_.empty() && (is_numbers || is_row_after_first_cell(*line))) return line;
      if (is_numbers || try_header(uncommented(*line))) continue;
      if (header_.empty()) likeliest = {file_.line_number(), excerpt(*line)};
      if (!header_.empty() && last_filled == header_line_) try_units(uncommented(*line));
    }
    if (!header_.empty()) file_.refuse(header_line_, "found no rows of numbers below the header");
    file_.refuse(
        likeliest.first,
        fmt::format(
            "found {}, expected a p-file, or a table whose header names its radial coordinate ({}) "
            "and columns such as Ti [keV], Te [keV] and ne [1e19 m^-3]",
            likeliest.second, coordinate_names));
  }

  /// A fault in the first cell must not make the first row pass for a remark.
  [[nodiscard]] bool is_row_after_first_cell(std::string_view line) const {
    const Cells cells = cells_of(line, separator_);
    return !is_comment(line) && cells.size() == header_.size() && cells.size() > 2 &&
           std::all_of(cells.begin() + 1, cells.end(), number_in);
  }

  bool try_header(std::string_view line) {
    for (const char separator : {';', '\t', ',', ' '}) {
      // After a comma, a tab only lines the columns up.
      if (separator == '\t' && line.find(",\t") != std::string_view::npos) continue;
      const Cells cells = cells_of(line, separator);
      const auto has = [&](bool coordinate) {
        return std::ranges::any_of(cells, [&](const std::string& cell) {
          const auto heading = heading_of(cell);
          return heading ? is_coordinate(heading->meaning) == coordinate
                         : coordinate && lower_case(cell) == "r";
        });
      };
      if (!has(true) || !has(false)) continue;
      header_ = cells;
      header_line_ = file_.line_number();
      separator_ = separator;
      return true;
    }
    return false;
  }

  void try_units(std::string_view line) {
    const bool has_separator = line.find(separator_) != std::string_view::npos;
    const Cells units = cells_of(line, has_separator ? separator_ : ' ', false);
    if (units.size() > header_.size()) return;
    Cells joined = header_;
    for (std::size_t k = 0; k < units.size(); ++k) {
      joined[k] += fmt::format(" [{}]", units[k]);
      const auto heading = heading_of(joined[k]);
      if (heading_of(header_[k]) && !(heading && heading->unit)) return;
    }
    header_ = joined;
  }

  /// In the order of `Meaning`, so the coordinate to use is first.
  [[nodiscard]] std::map<Meaning, Column> columns_of_header() const {
    std::map<Meaning, Column> columns;
    for (std::size_t k = 0; k < header_.size(); ++k) {
      const auto heading = heading_of(header_[k]);
      if (!heading) continue;
      const Column column{k, unit_or_refuse(file_, header_line_, *heading, header_[k])};
      const auto [first, is_new] = columns.emplace(heading->meaning, column);
      if (is_new || is_coordinate(heading->meaning)) continue;
      file_.refuse(header_line_,
                   fmt::format("found both {} and {}, expected one column for each quantity",
                               excerpt(header_[first->second.index]), excerpt(header_[k])));
    }
    if (columns.empty() || !is_coordinate(columns.begin()->first))
      file_.refuse(header_line_,
                   fmt::format("found a radius with no unit, expected {}", coordinate_names));
    return columns;
  }

  /// A program may write its header with one separator and its rows with another.
  [[nodiscard]] Cells row_of(std::string_view line) const {
    line = line.substr(0, line.find(" # "));
    const auto has = [&](char mark) { return line.find(mark) != std::string_view::npos; };
    char separator = has(separator_) ? separator_ : ' ';
    if (has(';')) separator = ';';
    Cells cells = cells_of(line, separator);
    if (separator == '\t' && cells.size() > header_.size()) cells = cells_of(line, separator = ' ');
    if (separator == ' ' && has(',') && (cells.size() == 1 || cells.front().ends_with(',')))
      cells = cells_of(line, separator = ',');
    if (cells.size() == header_.size() || (cells.size() < header_.size() && separator != ' '))
      return cells;
    file_.fail(fmt::format(
        "found {} values, expected the {} that the header names{}", cells.size(), header_.size(),
        separator == ',' ? "; a decimal comma needs quotes, or semicolons between the values"
                         : ""));
  }

  /// NaN for a gap.
  double value_in(const Cells& cells, const Column& column) {
    const std::string cell = column.index < cells.size() ? lower_case(cells[column.index]) : "";
    for (const char* gap : {"", "-", "na", "n/a", "#n/a"}) {
      if (cell == gap) return std::nan("");
    }
    const std::optional<double> value = number_in(cell);
    Marks& marks = marks_[column.index];
    marks.add(cell, value.value_or(0));
    if (value && marks.are_consistent()) return *value * column.unit;
    file_.fail(fmt::format("found {} under {}, expected a number{}", excerpt(cells[column.index]),
                           excerpt(header_[column.index]),
                           marks.comma ? ", with decimal commas or decimal points throughout and "
                                         "no marks between thousands"
                                       : ""));
  }

  TextReader& file_;
  Cells header_;
  std::size_t header_line_ = 0;
  char separator_ = ' ';
  std::map<std::size_t, Marks> marks_;
};

}  // namespace

ProfileFile read_profiles(TextReader& file) {
  const bool is_p_file = PFile::is_title(next_content(file).value_or(""));
  file.rewind();
  return is_p_file ? PFile(file).read() : Table(file).read();
}

}  // namespace tercet::plasma
