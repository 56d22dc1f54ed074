#pragma once

#include <cmath>

#include "plasma/case.hpp"

namespace tercet::plasma {

/// An initial density or temperature against x = r/a. It is 1 at x = 1/2, where it is steepest.
class Profile {
 public:
  static Profile density(const Case& given) { return {given, given.profiles.density_gradient}; }
  static Profile temperature(const Case& given) {
    return {given, given.profiles.temperature_gradient};
  }
  /// Over its value at x = 1/2, which is Profiles::te_over_ti.
  static Profile electron_temperature(const Case& given) {
    const Case::Profiles& own = given.profiles;
    return {given, own.electron_temperature_gradient.value_or(own.temperature_gradient)};
  }

  [[nodiscard]] double at(double x) const { return std::exp(-steepest_ * width_ * shape(x)); }
  /// d ln A/dx
  [[nodiscard]] double log_slope(double x) const { return -steepest_ * (1 - shape(x) * shape(x)); }

 private:
  Profile(const Case& given, double gradient)
      : steepest_(gradient * given.equilibrium.aspect), width_(given.profiles.width) {}

  [[nodiscard]] double shape(double x) const { return std::tanh((x - 0.5) / width_); }

  double steepest_;
  double width_;
};

}  // namespace tercet::plasma
