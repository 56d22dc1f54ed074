// TABBND, TABANG, TABDIH and TABINV.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "md/dlpoly/numbers.hpp"
#include "md/dlpoly/table.hpp"

namespace tercet::md::dlpoly {
namespace {

using Names = std::vector<std::string>;

/// What sets the four files apart.
struct Layout {
  std::size_t sites;
  double first, last;  ///< in degrees; a bond's file gives its own end
  bool has_centre = false;

  [[nodiscard]] bool of_bonds() const { return sites == 2; }
  [[nodiscard]] bool periodic() const { return first < 0; }

  /// The one order of all that mean the same term.
  [[nodiscard]] Names canonical(Names names) const {
    if (!has_centre) return std::min(names, Names(names.rbegin(), names.rend()));
    std::sort(names.begin() + 1, names.end());
    return names;
  }
};

bool is_row(std::string_view line) { return to_number(take_word(line)).has_value(); }

/// The last line of text before the next row of numbers, which is put back.
Record read_heading(TextFile& file, std::string_view wanted) {
  std::optional<Record> heading;
  while (file.next_filled_line()) {
    if (is_row(Record(file).peek())) {
      if (!heading) Record(file).expected(fmt::format("{}; ngrid may be wrong", wanted));
      file.put_back();
      return *heading;
    }
    if (Record line(file, "#"); !line.empty()) heading = line;
  }
  file.fail_at_end(wanted);
}

/// A row is the abscissa, U, and -r dU/dr for a bond or else -dU/dθ by the degree. That at the
/// start of the range may be left out.
BondedTable read_rows(TextFile& file, const Layout& layout, std::size_t intervals, double unit) {
  const double spacing = (layout.last - layout.first) / static_cast<double>(intervals);
  const double scale = layout.of_bonds() ? 1 : pi / 180;
  BondedTable table;
  std::vector<double>& energies = table.energy.values;
  std::vector<double>& slopes = table.slope.values;
  for (std::size_t row = 0; row <= intervals; ++row) {
    Record record = Record::require(file, fmt::format("row {} of {}", row, intervals));
    const double x = record.number(fmt::format("row {} of {}", row, intervals));
    if (row == 0 && x > layout.first + spacing / 2) row = 1;
    const double expected = layout.first + static_cast<double>(row) * spacing;
    if (std::abs(x - expected) > spacing / 4) {
      record.fail(fmt::format("found the abscissa {:g}, expected {:g} for {} equal steps", x,
                              expected, intervals));
    }
    energies.push_back(unit * record.number("an energy"));
    const double arm = layout.of_bonds() && row > 0 ? expected : scale;
    slopes.push_back(-unit * record.number("a force") / arm);
    if (!std::isfinite(energies.back() + slopes.back())) {
      record.fail("found a value that overflows, expected a smaller one");
    }
  }
  for (Curve* const curve : {&table.energy, &table.slope}) {
    std::vector<double>& values = curve->values;
    if (layout.periodic() && values.size() == intervals)
      values.insert(values.begin(), values.back());
    curve->first = scale * (layout.first + (values.size() == intervals ? spacing : 0));
    curve->last = scale * layout.last;
  }
  return table;
}

/// Fills the tables at the indices of `wanted`. Returns the end of the range.
double read_file(const std::filesystem::path& path, Layout layout,
                 std::map<Names, std::size_t> wanted, ForceField& field, double unit) {
  TextFile file(path);
  file.read_title(looks_like_number);
  std::optional<Record> header = Record::next(file, "#");
  if (!header) file.fail_at_end("the number of points");
  if (layout.of_bonds()) layout.last = header->number("a cutoff (cutpot)", Range::positive);
  const std::size_t intervals = take_point_count(file, *header, 5, 2 * wanted.size());
  while (!wanted.empty()) {
    Record heading =
        read_heading(file, fmt::format("the table of {}", fmt::join(wanted.begin()->first, " ")));
    Names names;
    while (names.size() < layout.sites) {
      if (heading.empty()) heading.expected(fmt::format("{} names of atoms", layout.sites));
      names.emplace_back(heading.take().substr(0, max_name_length));
    }
    BondedTable table = read_rows(file, layout, intervals, unit);
    if (const auto entry = wanted.extract(layout.canonical(names))) {
      field.bonded_tables[entry.mapped()] = std::move(table);
    }
  }
  return layout.last;
}

/// Gives the tabulated terms of one block the indices of new tables, and returns these by name.
template <class Terms>
std::map<Names, std::size_t> number_tables(ForceField& field, Terms Molecule::* block,
                                           const Layout& layout) {
  std::map<Names, std::size_t> indices;
  for (Molecule& molecule : field.molecules) {
    for (auto& term : molecule.*block) {
      if (term.form != decltype(term.form)::table) continue;
      Names names;
      for (const uint32_t site : term.sites)
        names.push_back(field.types[molecule.sites[site].type]);
      const auto [entry, is_new] =
          indices.emplace(layout.canonical(names), field.bonded_tables.size());
      if (is_new) field.bonded_tables.emplace_back();
      term.parameters = {static_cast<double>(entry->second)};
    }
  }
  return indices;
}

}  // namespace

double read_bonded_tables(const FileNames& files, const OpenInput& path_of, ForceField& field,
                          double energy_unit) {
  const auto read = [&](auto block, const std::filesystem::path& name, const Layout& layout) {
    const auto wanted = number_tables(field, block, layout);
    return wanted.empty() ? 0 : read_file(path_of(name), layout, wanted, field, energy_unit);
  };
  const double reach = read(&Molecule::bonds, files.bond_table, {2, 0, 0});
  read(&Molecule::angles, files.angle_table, {3, 0, 180});
  read(&Molecule::dihedrals, files.dihedral_table, {4, -180, 180});
  read(&Molecule::inversions, files.inversion_table, {4, 0, 180, true});
  return reach;
}

}  // namespace tercet::md::dlpoly
