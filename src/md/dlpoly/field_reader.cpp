#include "md/dlpoly/field_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "md/dlpoly/numbers.hpp"

namespace tercet::md::dlpoly {
namespace {

void skip_fillers(Record& header) {
  constexpr auto fillers =
      std::to_array<std::string_view>({"unit|s", "bod|ies", "type|s", "tab|le"});
  for (const std::string_view filler : fillers) header.accept(filler);
}

double rounded(FieldReader& reader, const Record& record, double value) {
  const double whole = std::round(value);
  if (whole != value) reader.warn_once(record, "on such lines whole numbers are rounded");
  return whole;
}

}  // namespace

Record FieldReader::entry(const Record& header) {
  std::optional<Record> record = Record::next(file);
  if (!record)
    file.fail_at_end(fmt::format("the rest of the block at line {}", header.line_number()));
  return std::move(*record);
}

std::size_t FieldReader::take_count(Record& header) const {
  skip_fillers(header);
  if (header.empty()) return 0;
  const std::size_t count = header.count("a count", 0, max_atoms);
  if (count > file.size()) {
    header.fail(fmt::format("found a count of {}, expected one that a file of {} bytes can hold",
                            count, file.size()));
  }
  return count;
}

void FieldReader::refuse_block(Record& header, std::string_view feature) {
  skip_fillers(header);
  if (to_number(header.peek()) != 0) header.unsupported(feature);
}

void FieldReader::convert(const Record& record, std::span<const double> numbers,
                          const ParameterKinds& kinds, std::span<double> parameters) {
  const std::size_t count = parameter_count(kinds);
  if (numbers.size() < count) {
    warn_once(record, fmt::format("found {} of {} parameters; on such lines the rest are 0",
                                  numbers.size(), count));
  }
  std::ranges::copy(numbers.first(std::min(count, numbers.size())), parameters.begin());
  bool term_vanishes = false;
  for (std::size_t i = 0; i < count; ++i) {
    double& value = parameters[i];
    if (kinds[i] == ParameterKind::energy) {
      const bool follows_energy = i > 0 && kinds[i - 1] == ParameterKind::energy;
      term_vanishes = value == 0 && (term_vanishes || !follows_energy);
      value *= size_of(field.energy_unit);
    }
    if (kinds[i] == ParameterKind::degrees) value *= pi / 180;
    if (kinds[i] == ParameterKind::whole) value = rounded(*this, record, value);
    if (kinds[i] == ParameterKind::power && value != std::trunc(value)) {
      warn_once(record, "on such lines the powers are truncated to integers");
      value = std::trunc(value);
    }
    if (kinds[i] == ParameterKind::divisor && value == 0) {
      if (!term_vanishes) {
        record.fail(fmt::format("found 0 for parameter {}, expected a length to divide by", i + 1));
      }
      value = 1;
    }
    if (!std::isfinite(value)) {
      record.fail(fmt::format("found that parameter {} overflows, expected a smaller one", i + 1));
    }
  }
}

uint32_t FieldReader::take_known_type(Record& record) const {
  const auto entry = types.find(record.peek().substr(0, max_name_length));
  if (entry == types.end()) {
    const std::vector<std::string>& names = field.force_field.types;
    record.expected(
        suggestion(record.peek(), std::vector<std::string_view>(names.begin(), names.end())));
  }
  record.take();
  return entry->second;
}

std::array<uint32_t, 2> FieldReader::take_type_pair(Record& record) const {
  std::array<uint32_t, 2> pair{take_known_type(record), take_known_type(record)};
  std::ranges::sort(pair);
  return pair;
}

void FieldReader::warn_once(const Record& record, const std::string& message) {
  if (warned.insert(message).second) field.warnings.push_back(record.remark(message));
}

void require_regular(const Record& record, bool holds, std::string_view expected) {
  if (holds) return;
  record.fail(
      fmt::format("found parameters for which this form is singular, expected {}", expected));
}

std::vector<double> take_numbers(Record& record, std::size_t needed, std::size_t most) {
  std::vector<double> numbers;
  while (numbers.size() < most && !record.empty() &&
         (numbers.size() < needed || looks_like_number(record.peek()))) {
    numbers.push_back(record.number("a number"));
  }
  return numbers;
}

std::size_t parameter_count(const ParameterKinds& kinds) {
  return static_cast<std::size_t>(std::ranges::find(kinds, ParameterKind::absent) - kinds.begin());
}

void take_sites(Record& record, const Molecule& molecule, std::span<uint32_t> sites) {
  for (std::size_t i = 0; i < sites.size(); ++i) {
    sites[i] = static_cast<uint32_t>(record.count("a site", 1, molecule.sites.size()) - 1);
    if (std::ranges::count(sites.first(i), sites[i]) > 0) {
      record.fail(fmt::format("found site {} twice, expected different sites", sites[i] + 1));
    }
  }
}

}  // namespace tercet::md::dlpoly
