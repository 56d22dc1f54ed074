// FIELD's `tersoff` block.
#include <fmt/format.h>

#include <algorithm>

#include "md/dlpoly/field_reader.hpp"
#include "md/dlpoly/numbers.hpp"

namespace tercet::md::dlpoly {
namespace {

void take_pair_terms(FieldReader& reader, Record& record, TersoffType& entry) {
  using enum ParameterKind;
  const Parameters p =
      reader.converted(record, take_numbers(record, 5, 5), {energy, plain, energy, plain, plain});
  require_regular(record, p[0] >= 0 && p[2] >= 0 && p[4] >= 0, "A, B and R of 0 or more");
  entry.repulsion = p[0];
  entry.repulsion_decay = p[1];
  entry.attraction = p[2];
  entry.attraction_decay = p[3];
  entry.inner = p[4];
}

/// Reads the lines after a type's first.
void read_bond_order(FieldReader& reader, const Record& header,
                     const PotentialKey<TersoffForm>& key, TersoffType& entry) {
  Record record = reader.entry(header);
  entry.outer = record.number("the outer radius S", Range::positive);
  require_regular(record, entry.outer > entry.inner, "S above R");
  std::vector<double> numbers = take_numbers(record, 5, 5);
  auto& p = entry.bond_order;
  if (key.form == TersoffForm::kumagai) {
    numbers.resize(5);
    require_regular(record, numbers[0] > 0 && numbers[4] > 0, "eta and c3 above 0");
    record = reader.entry(header);
    std::ranges::copy(take_numbers(record, 5, 5), std::back_inserter(numbers));
    reader.convert(record, numbers, key.kinds, p);
    if (p[8] == 0) p[9] = 1;
    require_regular(record, p[9] >= 1 && p[9] < 100, "beta from 1 to 99");
    reader.warn_once(header,
                     "DL_POLY 5 leaves out the three-body forces of kihs, so its forces, pressure "
                     "and trajectory differ from these");
    return;
  }
  reader.convert(record, numbers, key.kinds, p);
  require_regular(record, p[0] >= 0 && p[1] > 0 && p[3] != 0,
                  "beta of 0 or more, eta above 0, and d other than 0");
  if (record.accept("lambda3")) {
    p[5] = record.number("lambda3 in 1/Å");
  } else if (matches(record.peek(), "lam|bda")) {
    record.expected("'lambda3' and then a number");
  }
  if (p[5] != 0) reader.warn_once(header, "DL_POLY has no lambda3, and would take it as 0");
}

void read_cross_terms(FieldReader& reader, const Record& header, Tersoff& tersoff) {
  Once<std::array<uint32_t, 2>> pairs("pair");
  const std::size_t types = tersoff.types.size();
  for (std::size_t left = types * (types + 1) / 2; left > 0; --left) {
    Record record = reader.entry(header);
    if (!reader.types.contains(record.peek().substr(0, max_name_length))) {
      record.expected(fmt::format("{} more lines of two names, chi and omega", left));
    }
    TersoffPair& pair = tersoff.pairs.emplace_back();
    pair.types = reader.take_type_pair(record);
    pairs.add(record, pair.types);
    for (const uint32_t type : pair.types) {
      if (std::ranges::count(tersoff.types, type, &TersoffType::type) > 0) continue;
      record.fail(fmt::format("found {}, expected a type of this block",
                              describe(reader.field.force_field.types[type])));
    }
    pair.chi = record.optional_number("chi").value_or(1);
    pair.omega = record.optional_number("omega").value_or(1);
    require_regular(record, pair.omega >= 0, "omega of 0 or more");
  }
}

/// For all bonds of the block's t-th type, DL_POLY 5 takes the t-th χ of the sequence (1, 1),
/// (2, 1), (2, 2), (3, 1) and so on. It looks ω up by pair, as it should.
void warn_of_other_chi(FieldReader& reader, const Record& header) {
  const ForceField& field = reader.field.force_field;
  const std::vector<TersoffType>& types = field.many_body.tersoff.types;
  std::vector<uint64_t> atoms(field.types.size());
  for (const Molecule& molecule : field.molecules) {
    for (const Site& site : molecule.sites) atoms[site.type] += molecule.copies;
  }
  std::map<std::pair<uint32_t, uint32_t>, double> chi;
  for (const TersoffPair& pair : field.many_body.tersoff.pairs) {
    chi[{pair.types[0], pair.types[1]}] = chi[{pair.types[1], pair.types[0]}] = pair.chi;
  }
  std::vector<double> sequence;
  for (std::size_t t = 0; t < types.size(); ++t) {
    const uint32_t centre = types[t].type;
    for (std::size_t u = 0; u <= t; ++u) sequence.push_back(chi[{centre, types[u].type}]);
    for (const TersoffType& other : types) {
      const double right = chi[{centre, other.type}];
      const bool occurs = atoms[centre] > 0 && atoms[other.type] > (other.type == centre ? 1U : 0U);
      if (!occurs || right == sequence[t]) continue;
      reader.field.warnings.push_back(header.remark(fmt::format(
          "chi is taken by pair, as published. DL_POLY 5 takes it by the central atom, such as "
          "{:g} in place of {:g} for the bonds of {} to {}, so its results differ",
          sequence[t], right, field.types[centre], field.types[other.type])));
      return;
    }
  }
}

}  // namespace

void read_tersoff(FieldReader& reader, Record& header) {
  Tersoff& tersoff = reader.field.force_field.many_body.tersoff;
  if (!tersoff.types.empty()) header.fail("found a second tersoff block, expected one");
  Once<uint32_t> types("type");
  for (std::size_t left = reader.take_count(header); left > 0; --left) {
    Record record = reader.entry(header);
    TersoffType entry{reader.take_known_type(record)};
    types.add(record, entry.type);
    const PotentialKey<TersoffForm>& key = record.choose(keys::tersoff);
    if (!tersoff.types.empty() && key.form != tersoff.form) {
      record.fail("found both ters and kihs, expected one key throughout the block");
    }
    tersoff.form = key.form;
    take_pair_terms(reader, record, entry);
    read_bond_order(reader, header, key, entry);
    tersoff.types.push_back(entry);
  }
  if (tersoff.form != TersoffForm::tersoff) return;
  read_cross_terms(reader, header, tersoff);
  warn_of_other_chi(reader, header);
}

}  // namespace tercet::md::dlpoly
