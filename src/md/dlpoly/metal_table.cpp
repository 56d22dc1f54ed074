// TABEAM.
#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "md/dlpoly/field_reader.hpp"
#include "md/dlpoly/numbers.hpp"
#include "md/dlpoly/table.hpp"

namespace tercet::md::dlpoly {
namespace {

enum class Function : uint8_t { pair, density, embedding };

struct Heading {
  Function function;
  uint32_t band;
};

constexpr auto headings = std::to_array<Keyword<Heading>>({
    {"pair|", {Function::pair, 0}},
    {"dens|", {Function::density, 0}},
    {"embe|d", {Function::embedding, 0}},
    {"dden|s", {Function::density, 0}},
    {"demb|ed", {Function::embedding, 0}},
    {"sden|s", {Function::density, 1}},
    {"semb|ed", {Function::embedding, 1}},
});

/// The curves of a file, by their headings in one spelling.
class Curves {
 public:
  /// `copies` is how many curves will be taken out.
  Curves(TextFile& file, MetalTableKind kind, double energy_unit, std::size_t copies)
      : kind_(kind), file_(file.name()) {
    file.read_title(looks_like_number);
    const std::size_t count = Record::require(file, "the number of functions")
                                  .count("the number of functions", 1, file.size());
    Once<std::string> listed("function");
    for (std::size_t k = 1; k <= count; ++k) {
      Record record = Record::require(file, fmt::format("function {} of {}", k, count));
      if (looks_like_number(record.peek())) {
        record.expected("the heading of a function; the last number of points may be wrong");
      }
      const Heading heading = record.choose(headings).meaning;
      if (heading.band > 0 && !kind.two_bands) {
        record.fail("found a second band, expected it only with the keys 2beam and 2beeam");
      }
      const std::string name = take_name(record, heading);
      listed.add(record, name);
      const std::size_t points = take_point_count(file, record, 1, count + copies);
      curves_[name] = read_curve(file, record, name, points,
                                 heading.function == Function::density ? 1 : energy_unit);
    }
    std::optional<Record> more = Record::next(file);
    if (more && find_keyword(headings, more->peek()) != nullptr) {
      warnings.push_back(more->remark(fmt::format(
          "the file declares {} functions, so this one and the rest are not read", count)));
    }
  }

  /// `second` is the neighbour, where there is one. A function that is not there is 0.
  Curve find(Heading heading, std::string_view first, std::string_view second) {
    const std::string name = name_of(heading, first, second);
    if (const auto entry = curves_.find(name); entry != curves_.end()) return entry->second;
    // Models with two bands commonly have the second for some pairs only.
    if (heading.band == 0 && missed_.insert(name).second) {
      warnings.push_back(fmt::format("{}: there is no '{}', so that function is 0", file_, name));
    }
    return {};
  }

  std::vector<std::string> warnings;

 private:
  [[nodiscard]] bool has_two_names(Heading heading) const {
    return heading.function == Function::pair ||
           (heading.function == Function::density && (kind_.extended || heading.band > 0));
  }

  [[nodiscard]] std::string name_of(Heading heading, std::string_view first,
                                    std::string_view second) const {
    const bool band = heading.band > 0;
    if (heading.function == Function::embedding) {
      return fmt::format("{} {}", band ? "semb" : "embed", first);
    }
    if (!has_two_names(heading)) return fmt::format("dens {}", second);
    const bool pair = heading.function == Function::pair;
    if ((pair || !kind_.extended) && first > second) std::swap(first, second);
    if (pair) return fmt::format("pair {} {}", first, second);
    return fmt::format("{} {} {}", band ? "sden" : "dens", first, second);
  }

  std::string take_name(Record& record, Heading heading) const {
    if (record.empty()) {
      record.fail(
          fmt::format("found only {}, expected names and numbers", describe(record.text())));
    }
    const std::string_view first = record.take().substr(0, max_name_length);
    if (!has_two_names(heading)) return name_of(heading, first, first);
    if (to_number(record.peek())) record.expected("a second name, as FIELD's key asks");
    return name_of(heading, first, record.take().substr(0, max_name_length));
  }

  static Curve read_curve(TextFile& file, Record& record, const std::string& name,
                          std::size_t points, double unit) {
    Curve curve{record.number("the first abscissa"), record.number("the last abscissa")};
    curve.values = read_column(file, points, unit, name);
    if (points < 5) {
      if (std::ranges::count(curve.values, 0.0) == std::ssize(curve.values)) return {};
      record.fail(fmt::format("found {} points, expected 5 or more unless all are 0", points));
    }
    if (!(curve.spacing() > 0 && curve.spacing() < infinity)) {
      record.fail("found no range between the abscissas, expected the last above the first");
    }
    return curve;
  }

  MetalTableKind kind_;
  std::string file_;
  std::map<std::string, Curve> curves_;
  std::set<std::string> missed_;
};

}  // namespace

std::vector<std::string> read_metal_table(const std::filesystem::path& path, ForceField& field,
                                          MetalTableKind kind, double energy_unit) {
  TextFile file(path);
  Metal& metal = field.many_body.metal;
  const uint32_t bands = kind.two_bands ? 2 : 1;
  Curves curves(file, kind, energy_unit, metal.pairs.size() * (1 + 2 * bands));
  std::set<uint32_t> types;
  for (MetalPair& pair : metal.pairs) {
    types.insert(pair.types.begin(), pair.types.end());
    const std::string& a = field.types[pair.types[0]];
    const std::string& b = field.types[pair.types[1]];
    pair.energy = curves.find({Function::pair, 0}, a, b);
    for (uint32_t band = 0; band < bands; ++band) {
      pair.densities.at(band) = {curves.find({Function::density, band}, a, b),
                                 curves.find({Function::density, band}, b, a)};
    }
  }
  for (uint32_t band = 0; band < bands; ++band) {
    for (const uint32_t type : types) {
      Curve energy = curves.find({Function::embedding, band}, field.types[type], {});
      if (!energy.values.empty()) metal.embeddings.push_back({type, band, std::move(energy)});
    }
  }
  if (metal.pairs.size() < types.size() * (types.size() + 1) / 2) {
    curves.warnings.push_back(
        fmt::format("{}: the pairs of metals that FIELD does not list give each other no density; "
                    "DL_POLY 5 counts it in the energy, and not in the forces",
                    file.name()));
  }
  return std::move(curves.warnings);
}

}  // namespace tercet::md::dlpoly
