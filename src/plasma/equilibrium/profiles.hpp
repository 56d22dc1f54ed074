#pragma once

#include <cmath>
#include <cstdint>
#include <memory>

#include "plasma/case.hpp"

namespace tercet::plasma {

enum class Quantity : std::uint8_t { density, temperature, electron_temperature };

/// An initial density or temperature against x = r/a. It is 1 at x = 1/2.
class Profile {
 public:
  static Profile density(const Case& given);
  static Profile temperature(const Case& given);
  /// Over its value at x = 1/2, which is Profiles::te_over_ti.
  static Profile electron_temperature(const Case& given);

  [[nodiscard]] double at(double x) const;
  /// d ln A/dx
  [[nodiscard]] double log_slope(double x) const;

 private:
  Profile(const Case& given, Quantity quantity, double gradient, double scale);

  [[nodiscard]] double shape(double x) const { return std::tanh((x - 0.5) / width_); }

  double steepest_;
  double width_;
  std::shared_ptr<const MeasuredProfiles> measured_;  ///< in place of the formula
  Quantity quantity_;
  double scale_;
};

}  // namespace tercet::plasma
