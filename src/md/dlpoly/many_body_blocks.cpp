// FIELD's `tbp` and `fbp` blocks.
#include <algorithm>
#include <cmath>

#include "md/dlpoly/field_reader.hpp"

namespace tercet::md::dlpoly {
namespace {

/// Reads the types, the key, the parameters and the cutoff, which follows `least_slots` numbers
/// even if the form has fewer. `centre` is the place of the central type.
template <class Entry, class Keys>
void read_entries(FieldReader& reader, Record& header, std::vector<Entry>& entries,
                  const Keys& keys, std::size_t centre, std::size_t least_slots) {
  if (!entries.empty()) header.fail("found this block a second time, expected it once");
  Once<decltype(Entry::types)> listed("types");
  for (std::size_t left = reader.take_count(header); left > 0; --left) {
    Record record = reader.entry(header);
    Entry& entry = entries.emplace_back();
    for (uint32_t& type : entry.types) type = reader.take_known_type(record);
    auto sorted = entry.types;
    std::swap(sorted[0], sorted[centre]);
    std::sort(sorted.begin() + 1, sorted.end());
    listed.add(record, sorted);

    const auto& key = record.choose(keys);
    const std::size_t count = parameter_count(key.kinds);
    const std::size_t slots = std::max(count, least_slots);
    const std::vector<double> numbers = take_numbers(record, count, slots + 1);
    entry.form = key.form;
    reader.convert(record, numbers, key.kinds, entry.parameters);
    entry.cutoff = numbers.size() > slots ? numbers[slots] : 0;
    if (entry.cutoff < 0)
      record.fail("found a negative cutoff, expected 0 for the default or more");
    if (numbers.size() > count && numbers.size() <= slots && numbers.back() != 0) {
      reader.warn_once(record,
                       "the last number is not in the place of the cutoff, which is number " +
                           std::to_string(slots + 1) + ", so it has no effect");
    }
    if constexpr (std::is_same_v<Entry, ThreeBody>) {
      const bool straight = std::abs(entry.parameters[1] - pi) < 1e-12;
      require_regular(record, entry.form != ThreeBodyForm::screened_vessal || !straight,
                      "an angle other than 180");
    }
  }
}

}  // namespace

void read_three_body(FieldReader& reader, Record& header) {
  read_entries(reader, header, reader.field.force_field.many_body.three_body, keys::three_body, 1,
               4);
}

void read_four_body(FieldReader& reader, Record& header) {
  read_entries(reader, header, reader.field.force_field.many_body.four_body, keys::four_body, 0, 2);
}

}  // namespace tercet::md::dlpoly
