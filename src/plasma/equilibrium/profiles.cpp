#include "plasma/equilibrium/profiles.hpp"

#include "plasma/equilibrium/measured.hpp"

namespace tercet::plasma {

Profile Profile::density(const Case& given) {
  const Case::Profiles& own = given.profiles;
  return {given, Quantity::density, own.density_gradient, own.density_scale};
}

Profile Profile::temperature(const Case& given) {
  const Case::Profiles& own = given.profiles;
  return {given, Quantity::temperature, own.temperature_gradient, own.temperature_scale};
}

Profile Profile::electron_temperature(const Case& given) {
  const Case::Profiles& own = given.profiles;
  return {given, Quantity::electron_temperature,
          own.electron_temperature_gradient.value_or(own.temperature_gradient),
          own.electron_temperature_scale};
}

Profile::Profile(const Case& given, Quantity quantity, double gradient, double scale)
    : steepest_(gradient * given.equilibrium.aspect),
      width_(given.profiles.width),
      measured_(given.profiles.measured),
      quantity_(quantity),
      scale_(scale) {}

double Profile::at(double x) const {
  if (!measured_) return std::exp(-steepest_ * width_ * shape(x));
  const MeasuredProfiles::Fit& fit = measured_->fit(quantity_);
  return std::exp(scale_ * (fit.logarithm.value(x) - fit.middle));
}

double Profile::log_slope(double x) const {
  if (!measured_) return -steepest_ * (1 - shape(x) * shape(x));
  return scale_ * measured_->fit(quantity_).logarithm.slope(x);
}

}  // namespace tercet::plasma
