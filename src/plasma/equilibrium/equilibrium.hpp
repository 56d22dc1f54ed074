// The magnetic field B = F grad zeta + grad zeta x grad psi. Lengths are in rho_i, fields in B0.
#pragma once

#include <memory>
#include <vector>

#include "plasma/case.hpp"

namespace tercet::plasma {

/// The geometry at one point, in the field-aligned coordinates (r, theta, alpha = zeta - q theta).
/// Past theta = +-pi its secular terms keep growing.
struct Metric {
  double major_radius, height;
  double root_g;                 ///< the Jacobian
  double field;                  ///< |B|
  double b_r, b_theta, b_alpha;  ///< covariant components of the field's direction
  double g_rr;                   ///< |grad r|^2
  /// grad alpha = tilt grad r + a vector of length `binormal` across grad r.
  double tilt, binormal;
};

/// Concentric circles or shaped surfaces, with theta the straight-field-line angle.
class Equilibrium {
 public:
  explicit Equilibrium(const Case::Equilibrium& given);

  [[nodiscard]] double minor_radius() const { return minor_radius_; }
  [[nodiscard]] double major_radius() const { return major_radius_; }
  /// F = R B_zeta, in the vacuum and on a surface.
  [[nodiscard]] double current() const { return major_radius_; }
  [[nodiscard]] double current(double r) const;

  [[nodiscard]] double q(double r) const;
  /// dq/dr
  [[nodiscard]] double q_slope(double r) const;
  /// d psi/dr
  [[nodiscard]] double flux_slope(double r) const;

  [[nodiscard]] Metric at(double r, double theta) const;
  [[nodiscard]] double strongest_field(double r) const;

 private:
  double minor_radius_;
  double major_radius_;
  std::vector<double> q_;
  std::shared_ptr<const FluxSurfaces> surfaces_;
};

}  // namespace tercet::plasma
