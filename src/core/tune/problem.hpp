// What an engine declares in order to be tuned.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/io/summary.hpp"

namespace tercet::tune {

/// An object with a value for each parameter.
using Choice = Json;

struct Parameter {
  std::string name;
  /// Numbers, in rising order, or words. Each has to give results as accurate as any other.
  Json values;
  Json usual;
};

/// `usual` is put among the `values`, if it is not one of them.
Parameter numbers(std::string name, std::vector<Json> values, const Json& usual);

struct Problem {
  std::string engine;
  Json likeness;                      ///< equal for runs that can share a tuning
  std::vector<Parameter> parameters;  ///< with the most to gain first

  [[nodiscard]] Choice usual() const;
  /// Throws an InputError unless `values` is an object of parameters, each with a listed value.
  void check(const Json& values) const;
};

/// Runs a choice for about so many seconds, and returns its speed. One that cannot be run throws an
/// InputError.
using Trial = std::function<double(const Choice&, double seconds)>;

/// From "name=value,name=value".
Json parse_values(std::string_view text);
std::string text_of(const Json& values);

}  // namespace tercet::tune
