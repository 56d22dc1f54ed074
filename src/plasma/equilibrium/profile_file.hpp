#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/io/text_reader.hpp"
#include "plasma/equilibrium/headings.hpp"

namespace tercet::plasma {

/// One quantity as it was measured, in any order, in m, eV and 1/m^3.
struct Measurement {
  struct Point {
    double place, value;
    std::size_t line;
  };

  Meaning coordinate;
  std::vector<Point> points;
};

struct ProfileFile {
  std::map<Meaning, Measurement> quantities;
  std::optional<double> ion_mass;  ///< in u

  [[nodiscard]] bool has(Meaning meaning) const {
    return quantities.contains(meaning) && !quantities.at(meaning).points.empty();
  }
};

/// Of a p-file or a table, whichever it is. Throws InputError.
ProfileFile read_profiles(TextReader& file);

}  // namespace tercet::plasma
