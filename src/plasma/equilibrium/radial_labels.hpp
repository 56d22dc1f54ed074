#pragma once

#include <optional>

#include "plasma/equilibrium/headings.hpp"
#include "plasma/equilibrium/spline.hpp"

namespace tercet::plasma {

/// Turns another radial coordinate into x = r/a.
class RadialLabels {
 public:
  /// `places` is the range of the data, which tells a major radius from a minor one. Throws
  /// InputError if the case does not fix the coordinate.
  RadialLabels(const Case& given, Meaning coordinate, Range places);

  /// Empty for a place on the inner side of the axis.
  [[nodiscard]] std::optional<double> x_at(double place) const;

 private:
  Meaning coordinate_;
  Spline x_;  ///< against the square root of a flux, or else the coordinate itself
};

}  // namespace tercet::plasma
