#pragma once

#include <map>

#include "md/dlpoly/record.hpp"
#include "md/dlpoly/unit_algebra.hpp"

namespace tercet::md::dlpoly {

/// A kind of dimensioned value.
struct Quantity {
  std::string_view name;
  std::string_view usual_unit;
  bool unit_is_optional = false;
};

/// The lines of a new-style CONTROL by key, and their values in internal units.
class KeyedValues {
 public:
  explicit KeyedValues(std::string_view file) : file_(file) {}

  /// `record` is at its first value. A repeated key is an error.
  void add(const std::string& key, Record record);

  /// The line at its first value, or null.
  Record* find(std::string_view key);
  Record& require(std::string_view key);

  /// Fails if both are given.
  void exclude(std::string_view key, std::string_view other);

  bool flag(std::string_view key, bool absent = false);
  std::optional<double> number(std::string_view key, Range range);
  std::optional<double> quantity(std::string_view key, const Quantity& kind, Range range);
  double required_quantity(std::string_view key, const Quantity& kind, Range range);

  /// Fills `values`, and returns false if the key is not there.
  bool quantities(std::string_view key, const Quantity& kind, Range range,
                  std::span<double> values);

  /// A time as a whole number of steps. A negative one is 0 where `range` allows it.
  std::optional<uint64_t> steps(std::string_view key, Range range = Range::not_negative);

  RunUnits run_units;

 private:
  std::string_view file_;
  std::map<std::string, Record, std::less<>> records_;
};

/// Whether the value leaves a feature switched off, as a word or as a number that is not above 0.
bool is_off(const Record& record);

/// Fails if words are left.
void expect_end(const Record& record);

}  // namespace tercet::md::dlpoly
