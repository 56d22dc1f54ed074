#include "md/dlpoly/keyed_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"
#include "md/dlpoly/control_styles.hpp"
#include "md/dlpoly/numbers.hpp"

namespace tercet::md::dlpoly {
namespace {

constexpr auto switch_positions = std::to_array<Keyword<bool>>({
    {"on", true},
    {"off", false},
    {"y", true},
    {"n", false},
    {"yes", true},
    {"no", false},
    {"true", true},
    {"false", false},
});

double take_unit(Record& record, const Quantity& kind, const RunUnits& run) {
  const Measure usual = parse_unit(kind.usual_unit, run);
  if (record.empty() && kind.unit_is_optional) return usual.size;
  const std::string wanted = fmt::format("the unit of {}, such as {}", kind.name, kind.usual_unit);
  if (record.empty()) record.expected(wanted);
  Measure unit;
  try {
    unit = parse_unit(record.peek(), run);
  } catch (const InputError& error) {
    record.fail(error.what());
  }
  if (unit.dimension != usual.dimension) record.expected(wanted);
  record.take();
  return unit.size;
}

}  // namespace

void expect_end(const Record& record) {
  if (!record.empty()) record.expected("the end of the line");
}

bool is_off(const Record& record) {
  constexpr auto words = std::to_array<Word>(
      {{"off"}, {"n"}, {"no"}, {"false"}, {"none"}, {"default"}, {"md"}, {"internal"}});
  return find_keyword(words, record.peek()) != nullptr || to_number(record.peek()).value_or(1) <= 0;
}

void KeyedValues::add(const std::string& key, Record record) {
  if (const Record* const first = find(key)) {
    record.fail(fmt::format("found {} again, expected it only at {}", key, first->place()));
  }
  records_.emplace(key, std::move(record));
}

Record* KeyedValues::find(std::string_view key) {
  const auto entry = records_.find(key);
  return entry == records_.end() ? nullptr : &entry->second;
}

Record& KeyedValues::require(std::string_view key) {
  if (Record* const record = find(key)) return *record;
  throw InputError(fmt::format("{}: found no {}, expected a line with that key", file_, key));
}

void KeyedValues::exclude(std::string_view key, std::string_view other) {
  if (find(key) == nullptr || find(other) == nullptr) return;
  find(key)->fail(fmt::format("found both {} and {}, expected one of them", key, other));
}

bool KeyedValues::flag(std::string_view key, bool absent) {
  Record* const record = find(key);
  return record == nullptr ? absent : record->choose(switch_positions).meaning;
}

std::optional<double> KeyedValues::number(std::string_view key, Range range) {
  Record* const record = find(key);
  if (record == nullptr) return std::nullopt;
  const double value = record->number("a number", range);
  expect_end(*record);
  return value;
}

bool KeyedValues::quantities(std::string_view key, const Quantity& kind, Range range,
                             std::span<double> values) {
  Record* const record = find(key);
  if (record == nullptr) return false;
  for (double& value : values) value = record->number(kind.name, range);
  const double unit = take_unit(*record, kind, run_units);
  expect_end(*record);
  for (double& value : values) {
    value *= unit;
    if (!std::isfinite(value)) record->fail("found a value that overflows, expected a smaller one");
  }
  return true;
}

std::optional<double> KeyedValues::quantity(std::string_view key, const Quantity& kind,
                                            Range range) {
  double value = 0;
  if (!quantities(key, kind, range, {&value, 1})) return std::nullopt;
  return value;
}

double KeyedValues::required_quantity(std::string_view key, const Quantity& kind, Range range) {
  require(key);
  return *quantity(key, kind, range);
}

std::optional<uint64_t> KeyedValues::steps(std::string_view key, Range range) {
  const std::optional<double> time = quantity(key, {"a duration", "steps"}, range);
  if (!time) return std::nullopt;
  const double count = std::round(std::max(0.0, *time) / run_units.timestep);
  if (count > static_cast<double>(max_steps)) {
    find(key)->fail(fmt::format("found {:g} steps, expected at most {}", count, max_steps));
  }
  return static_cast<uint64_t>(count);
}

}  // namespace tercet::md::dlpoly
