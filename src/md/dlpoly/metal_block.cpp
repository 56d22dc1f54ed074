// FIELD's `metal` block.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "md/dlpoly/field_reader.hpp"

namespace tercet::md::dlpoly {
namespace {

using MetalParameters = decltype(MetalPair::parameters);

/// The tails of a power of r need it to be above 3. With no amplitude, any such power will do.
void settle_power(const Record& record, double amplitude, double& power) {
  if (amplitude == 0 && power <= 3) power = 4;
  require_regular(record, power > 3 && power < 1000, "powers from 4 to 999");
}

void settle_gupta(FieldReader& reader, const Record& record, MetalParameters& p) {
  if (p[0] == 0 && p[3] == 0 && p[1] == 0) p[1] = 1;
  require_regular(record, p[1] > 0 && p[2] > 0 && p[4] > 0, "r0, p and q above 0");
  if (reader.dialect == Dialect::classic) p[0] /= 2;
  if (reader.dialect) return;
  reader.warn_once(record,
                   "gupt is read as in DL_POLY 4 and 5, with a pair term of 2 A exp(...); for "
                   "Classic's A exp(...), use --dialect classic");
}

/// The manual has α and r0 as the fourth and fifth numbers, and DL_POLY 5 reads the next two.
void take_perturbation_switch(FieldReader& reader, Record& record, MetalParameters& p) {
  std::vector<double> numbers = take_numbers(record, 0, 4);
  numbers.resize(4);
  for (std::size_t k = 0; k < 2; ++k) {
    p[3 + k] = std::abs(numbers[k + 2] != 0 ? numbers[k + 2] : numbers[k]);
  }
  reader.warn_once(record,
                   "mbpc follows the manual's formula; DL_POLY 5 evaluates its error function "
                   "otherwise, so its results differ");
}

void settle_parameters(FieldReader& reader, Record& record, MetalForm form, MetalParameters& p) {
  switch (form) {
    case MetalForm::sutton_chen:
      settle_power(record, p[0] * p[1], p[2]);
      settle_power(record, p[1], p[3]);
      break;
    case MetalForm::gupta: settle_gupta(reader, record, p); break;
    // With no range there is no density, which is said here without a zero to divide by.
    case MetalForm::finnis_sinclair: p[5] = std::max(p[5], 1e-6); break;
    case MetalForm::perturbation:
      settle_power(record, p[1], p[2]);
      take_perturbation_switch(reader, record, p);
      break;
    case MetalForm::extended_finnis_sinclair:
    case MetalForm::table: break;
  }
}

/// These forms weight the density at an atom by a parameter of its own type's like pair.
void check_like_pairs(const Record& header, const ForceField& field) {
  const Metal& metal = field.many_body.metal;
  if (metal.form == MetalForm::gupta || metal.form == MetalForm::table) return;
  std::set<uint32_t> listed;
  for (const MetalPair& pair : metal.pairs) {
    if (pair.types[0] == pair.types[1]) listed.insert(pair.types[0]);
  }
  for (const MetalPair& pair : metal.pairs) {
    for (const uint32_t type : pair.types) {
      if (listed.contains(type)) continue;
      header.fail(fmt::format(
          "found no entry for {0} {0}, expected one: it gives the embedding energy of {0}",
          field.types[type]));
    }
  }
}

}  // namespace

void read_metal(FieldReader& reader, Record& header) {
  Metal& metal = reader.field.force_field.many_body.metal;
  if (!metal.pairs.empty()) header.fail("found a second metal block, expected one");
  Once<std::array<uint32_t, 2>> pairs("pair");
  std::string word;
  for (std::size_t left = reader.take_count(header); left > 0; --left) {
    Record record = reader.entry(header);
    MetalPair& pair = metal.pairs.emplace_back();
    pair.types = reader.take_type_pair(record);
    pairs.add(record, pair.types);
    const PotentialKey<MetalForm>& key = record.choose(keys::metals);
    if (word.empty()) word = spelled_out(key.word);
    if (word != spelled_out(key.word)) {
      record.fail(fmt::format("found a second key, expected {} throughout the block", word));
    }
    metal.form = key.form;
    const std::size_t count = parameter_count(key.kinds);
    reader.convert(record, take_numbers(record, count, count), key.kinds, pair.parameters);
    settle_parameters(reader, record, key.form, pair.parameters);
  }
  reader.field.metal_table = {.extended = word.ends_with("eeam"),
                              .two_bands = word.starts_with("2b")};
  check_like_pairs(header, reader.field.force_field);
}

}  // namespace tercet::md::dlpoly
