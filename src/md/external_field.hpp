#pragma once

#include <array>
#include <cstdint>

namespace tercet::md {

enum class FieldForm : uint8_t {
  electric,
  oscillating_electric,
  magnetic,
  gravity,
  oscillating_shear,
  continuous_shear,
  sphere,
  wall,
  restrained_centre,
  restrained_inside,
  restrained_outside,
  piston,
  umbrella
};

struct ExternalField {
  FieldForm form{};
  /// In the order of a line of FIELD and in internal units. Atoms count from 0.
  std::array<double, 6> parameters{};
};

}  // namespace tercet::md
