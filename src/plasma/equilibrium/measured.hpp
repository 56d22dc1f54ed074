#pragma once

#include <array>
#include <optional>
#include <string>

#include "plasma/equilibrium/profiles.hpp"
#include "plasma/equilibrium/spline.hpp"

namespace tercet::plasma {

/// Smooth fits to the logarithms of measured profiles, against x = r/a.
class MeasuredProfiles {
 public:
  struct Fit {
    Spline logarithm;     ///< of eV or 1/m^3
    double middle;        ///< its value at x = 1/2
    double length;        ///< of the smoothing
    double scatter;       ///< of the data about it: the r.m.s. of the logarithm
    std::size_t repeats;  ///< the values at each radius, rounded down
  };

  /// Of `given.profiles.file`, on `given.equilibrium`. The data beyond x = `outermost` are left
  /// out. Throws InputError.
  MeasuredProfiles(const Case& given, double outermost);

  /// Electrons that were not measured have the ions' temperature.
  [[nodiscard]] const Fit& fit(Quantity quantity) const {
    return fits_.at(static_cast<std::size_t>(quantity));
  }
  [[nodiscard]] double at_middle(Quantity quantity) const { return std::exp(fit(quantity).middle); }
  [[nodiscard]] bool has_electron_temperature() const { return has_electron_temperature_; }
  /// Where every quantity has data, or has some close by.
  [[nodiscard]] Range range() const { return range_; }
  /// In u, if the file states it.
  [[nodiscard]] std::optional<double> ion_mass() const { return ion_mass_; }
  [[nodiscard]] const std::string& digest() const { return digest_; }

 private:
  std::array<Fit, 3> fits_;
  Range range_{0, 1};
  bool has_electron_temperature_ = false;
  std::optional<double> ion_mass_;
  std::string digest_;
};

}  // namespace tercet::plasma
