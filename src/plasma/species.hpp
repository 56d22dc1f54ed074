#pragma once

#include <cmath>

#include "plasma/case.hpp"

namespace tercet::plasma {

/// Each species measures its energies in its own temperature at r = a/2, and its velocities in its
/// own thermal speed. It then obeys the ions' equations on the ions' grid, with the motion along
/// the field multiplied by `speed`, the drifts by `drift`, and the potential divided by `drift`.
struct Species {
  double charge = 1, mass = 1, temperature = 1;

  static Species electrons(const Case& given) {
    return {-1, 1 / given.electrons.mass_ratio, given.profiles.te_over_ti};
  }

  [[nodiscard]] bool is_ion() const { return charge > 0; }
  [[nodiscard]] double speed() const { return std::sqrt(temperature / mass); }
  [[nodiscard]] double drift() const { return temperature / charge; }
  /// The thermal gyroradius, with the sign of the charge.
  [[nodiscard]] double orbit_width() const { return drift() / speed(); }
};

}  // namespace tercet::plasma
