#pragma once

#include <vector>

#include "plasma/equilibrium/equilibrium.hpp"
#include "plasma/equilibrium/profiles.hpp"
#include "plasma/species.hpp"

namespace tercet::plasma {

/// A gyrocentre, as far as an axisymmetric distribution can tell.
struct Orbit {
  double r, field, v, mu;

  [[nodiscard]] double energy() const { return v * v / 2 + mu * field; }
};

/// The distributions that delta f can be measured from, in the units of their species.
class Reference {
 public:
  explicit Reference(const Case& given, Species species = {});

  /// f_M, with the density and temperature of the orbit's own surface.
  [[nodiscard]] double local(const Orbit& orbit) const { return maxwellian(orbit.r, orbit); }
  /// d ln f_M/dr at a fixed energy.
  [[nodiscard]] double local_log_slope(const Orbit& orbit) const;
  /// With those of a surface that the motion leaves unchanged, so that it is an equilibrium.
  [[nodiscard]] double canonical(const Orbit& orbit) const;

 private:
  [[nodiscard]] double maxwellian(double r, const Orbit& orbit) const;
  [[nodiscard]] double flux_at(double r) const;
  [[nodiscard]] double radius_at(double flux) const;

  Equilibrium equilibrium_;
  Profile density_, temperature_;
  double orbit_width_;
  /// psi at even steps of r^2, in which it is nearly linear, out to the wall.
  std::vector<double> fluxes_{0};
  double step_;
  double wall_;
};

}  // namespace tercet::plasma
