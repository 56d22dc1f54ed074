// The units of a new-style CONTROL, such as "katm", "ps^-1" or "k_b.temp/ang".
#pragma once

#include <array>
#include <string_view>

namespace tercet::md::dlpoly {

/// The powers of mass, length, time, charge and temperature.
using Dimension = std::array<int, 5>;

struct Measure {
  double size = 1;  ///< in internal units
  Dimension dimension{};
};

/// The two units whose sizes belong to the run.
struct RunUnits {
  double timestep = 0;     ///< "steps"
  double temperature = 0;  ///< "temp"
};

/// Throws an InputError that quotes the text; the caller adds where it came from.
Measure parse_unit(std::string_view text, const RunUnits& run);

}  // namespace tercet::md::dlpoly
