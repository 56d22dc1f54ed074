// FIELD's `extern` block.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "md/dlpoly/field_reader.hpp"
#include "md/dlpoly/numbers.hpp"
#include "md/units.hpp"

namespace tercet::md::dlpoly {
namespace {

/// DL_POLY's values, which are 0.14 % below those that follow from its electronvolt.
constexpr double volt_per_angstrom = 1 / 1.037837512e-4;
constexpr double tesla = 1 / 1.037837512e4;

using FieldParameters = decltype(ExternalField::parameters);

/// Classic has a count after the key, and the parameters on the lines that follow.
std::vector<double> read_lines_of_numbers(TextFile& file) {
  std::vector<double> numbers;
  while (std::optional<Record> record = Record::next(file)) {
    if (!looks_like_number(record->peek())) {
      file.put_back();
      break;
    }
    std::ranges::copy(take_numbers(*record, 0, 6), std::back_inserter(numbers));
  }
  return numbers;
}

/// Checks the range of atoms that starts at `p[at]`, and makes it count from 0.
void settle_range(const Record& record, std::size_t atoms, FieldParameters& p, std::size_t at) {
  if (p[at] < 1 || p[at] > p[at + 1] || p[at + 1] > static_cast<double>(atoms)) {
    record.fail(fmt::format("found atoms {:g} to {:g}, expected a rising range within 1 to {}",
                            p[at], p[at + 1], atoms));
  }
  --p[at];
  --p[at + 1];
}

void settle_parameters(const Record& record, std::size_t atoms, ExternalField& field) {
  FieldParameters& p = field.parameters;
  switch (field.form) {
    case FieldForm::sphere: require_regular(record, p[1] > p[3], "R0 above Rcut"); break;
    case FieldForm::wall: p[2] = p[2] < 0 ? -1 : 1; break;
    case FieldForm::restrained_centre:
    case FieldForm::restrained_inside:
    case FieldForm::restrained_outside:
      settle_range(record, atoms, p, 0);
      if (p[3] > p[4]) record.fail("found zmin above zmax, expected it below");
      break;
    case FieldForm::piston:
      settle_range(record, atoms, p, 0);
      p[2] *= katm;
      break;
    case FieldForm::umbrella:
      settle_range(record, atoms, p, 0);
      settle_range(record, atoms, p, 2);
      if (p[0] <= p[3] && p[2] <= p[1])
        record.fail("found ranges that overlap, expected two apart");
      break;
    default: break;
  }
}

void convert_strength(FieldReader& reader, const Record& record, bool classic_layout,
                      ExternalField& field) {
  const bool magnetic = field.form == FieldForm::magnetic;
  if (!magnetic && field.form != FieldForm::electric &&
      field.form != FieldForm::oscillating_electric) {
    return;
  }
  double unit = magnetic ? tesla : volt_per_angstrom;
  if (reader.dialect == Dialect::classic || (classic_layout && !reader.dialect)) {
    unit = size_of(reader.field.energy_unit);
  }
  if (classic_layout && !reader.dialect) {
    reader.warn_once(record,
                     "only Classic has the parameters on a line of their own, so the field is in "
                     "FIELD's energy unit; for V/Å or tesla, use --dialect modern");
  }
  for (double& component : std::span(field.parameters).first(3)) {
    component *= unit;
    if (!std::isfinite(component))
      record.fail("found a field that overflows, expected a weaker one");
  }
}

}  // namespace

void read_external_field(FieldReader& reader, Record& header) {
  ForceField& force_field = reader.field.force_field;
  if (force_field.external) header.fail("found a second external field, expected one");
  std::optional<Record> next = Record::next(reader.file);
  if (to_number(header.peek()) == 0 && next &&
      find_keyword(keys::external_fields, next->peek()) == nullptr) {
    reader.file.put_back();
    return;
  }
  if (!next) reader.file.fail_at_end("the key of an external field");
  Record& record = *next;
  const PotentialKey<FieldForm>& key = record.choose(keys::external_fields);
  const std::size_t count = parameter_count(key.kinds);
  std::vector<double> numbers = take_numbers(record, 0, count);
  const std::vector<double> below =
      numbers.size() <= 1 ? read_lines_of_numbers(reader.file) : std::vector<double>{};
  if (!below.empty()) {
    numbers = below;
  } else if (numbers.size() < count && !record.empty()) {
    record.expected("a number");
  }
  ExternalField& field = force_field.external.emplace(ExternalField{key.form});
  reader.convert(record, numbers, key.kinds, field.parameters);
  convert_strength(reader, record, !below.empty(), field);
  settle_parameters(record, atom_count(force_field), field);
  reader.field.external_place = record.place();
}

}  // namespace tercet::md::dlpoly
