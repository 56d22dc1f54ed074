#include "md/dlpoly/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/io/room.hpp"
#include "md/dlpoly/numbers.hpp"

namespace tercet::md::dlpoly {
namespace {

std::string names_of(const Vdw& pair, const ForceField& field) {
  return fmt::format("{} {}", field.types[pair.types[0]], field.types[pair.types[1]]);
}

}  // namespace

std::vector<double> read_column(TextFile& file, std::size_t points, double unit,
                                std::string_view what) {
  std::vector<double> values(points);
  for (std::size_t done = 0; done < points;) {
    const auto wanted = [&] { return fmt::format("value {} of {} of {}", done + 1, points, what); };
    if (!file.next_filled_line()) file.fail_at_end(wanted());
    const std::size_t count = read_numbers(file, std::span(values).subspan(done));
    if (count == 0)
      file.fail(fmt::format("found {}, expected {}", describe(file.line()), wanted()));
    for (double& value : std::span(values).subspan(done, count)) {
      value *= unit;
      if (!std::isfinite(value)) file.fail("found a value that overflows, expected a smaller one");
    }
    done += count;
  }
  return values;
}

std::size_t take_point_count(const TextFile& file, Record& record, std::size_t least,
                             std::size_t columns) {
  const std::size_t points = record.count("a number of points (ngrid)", least, max_atoms);
  if (points > file.size()) {
    record.fail(fmt::format("found {} points, expected as many as a file of {} bytes can hold",
                            points, file.size()));
  }
  const double values = static_cast<double>(points) * static_cast<double>(columns);
  if (const auto lack = lack_of_room(values * sizeof(double)))
    record.fail(fmt::format("found {} points for each of {} curves, {}", points, columns, *lack));
  return points;
}

double read_table(const std::filesystem::path& path, ForceField& field, double energy_unit) {
  TextFile file(path);
  file.read_title(looks_like_number);
  Record header = Record::require(file, "delpot, cutpot and ngrid");
  const double spacing = header.number("a spacing (delpot)", Range::positive);
  const double cutoff = header.number("a cutoff (cutpot)", Range::positive);
  std::vector<Vdw*> waiting;
  for (Vdw& pair : field.vdw) {
    if (pair.form == VdwForm::table) waiting.push_back(&pair);
  }
  const std::size_t points = take_point_count(file, header, 4, 2 * waiting.size());
  while (!waiting.empty()) {
    const std::string wanted = fmt::format("the table of {}", names_of(*waiting.front(), field));
    Record record = Record::require(file, wanted);
    const std::string_view a = record.take().substr(0, max_name_length);
    const std::string_view b = record.take().substr(0, max_name_length);
    const std::string names = fmt::format("{} {}", a, b);
    const std::string reversed = fmt::format("{} {}", b, a);
    const auto pair = std::ranges::find_if(waiting, [&](const Vdw* candidate) {
      const std::string own = names_of(*candidate, field);
      return own == names || own == reversed;
    });
    if (pair == waiting.end() && (b.empty() || looks_like_number(a))) {
      record.fail(fmt::format("found no pair of names, expected {}; ngrid may be wrong", wanted));
    }
    PairTable table{spacing};
    table.tail_energy = energy_unit * record.optional_number("a tail energy").value_or(0);
    table.tail_virial = energy_unit * record.optional_number("a tail virial").value_or(0);
    table.energy = read_column(file, points, energy_unit, "the energy of " + names);
    table.virial = read_column(file, points, energy_unit, "the virial of " + names);
    if (pair == waiting.end()) continue;
    (*pair)->table = std::move(table);
    waiting.erase(pair);
  }
  // A spacing rounded to a few digits must not shorten a table that ends at its cutoff.
  const double end = spacing * static_cast<double>(points);
  return end < cutoff * (1 - 1e-5) ? end : cutoff;
}

}  // namespace tercet::md::dlpoly
