// The output's units in SI, for a case that has Case::units. Temperatures are in eV.
#pragma once

#include <string_view>
#include <vector>

#include "plasma/case.hpp"

namespace tercet::plasma::io {

/// One `name` is `size` times `units`.
struct Measure {
  std::string_view name;
  double size;
  std::string_view units;
};

/// Such as B0 and v_ti.
std::vector<Measure> reference_values(const Case& given);

/// Of every unit in the output that has a dimension.
std::vector<Measure> conversions(const Case& given);

/// Nothing for a pure number.
std::optional<Measure> conversion_of(const Case& given, std::string_view unit);

}  // namespace tercet::plasma::io
