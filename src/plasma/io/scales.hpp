#pragma once

#include <cstdint>

#include "plasma/case.hpp"

namespace tercet::plasma::io {

/// Quantities that follow from a case. Lengths are in rho_i, and times in R0/v_ti.
class Scales {
 public:
  /// Follows later changes to `given`.
  explicit Scales(const Case& given) : given_(given) {}

  /// At x = r/a.
  [[nodiscard]] double q(double x = 0.5) const;
  /// (r/q) dq/dr at r = a/2
  [[nodiscard]] double shear() const;
  /// k_theta rho_i = n q/r at r = a/2
  [[nodiscard]] double k_theta(std::uint32_t n) const;
  /// That of a linear case's largest mode, or of the wedge's lowest.
  [[nodiscard]] double k_theta() const;
  /// The flux between the surfaces at r = a/2, over that between concentric circles with the same
  /// q. It is about the elongation.
  [[nodiscard]] double stretch() const;
  /// k_theta/stretch: the wavenumber that the drifts and the gyro-average feel.
  [[nodiscard]] double k_binormal() const { return k_theta() / stretch(); }
  /// The k_theta at which a mode on circles with Cyclone's shear needs the same radial spacing.
  [[nodiscard]] double k_radial() const;
  /// How many times the usual points in theta shaped surfaces need.
  [[nodiscard]] double theta_fineness() const;
  /// The least and the greatest initial temperature between the buffers, of any kinetic species in
  /// its own units.
  [[nodiscard]] Range temperatures() const;
  /// q/(stretch sqrt(epsilon)) at r = a/2
  [[nodiscard]] double banana_width() const;
  /// tau_i at r = a/2, of a case with collisions.
  [[nodiscard]] double collision_time() const;
  /// The fewest points in mu that resolve the coldest of measured profiles.
  [[nodiscard]] double mu_points() const;
  /// The fewest points in v that resolve the coldest surface.
  [[nodiscard]] double v_points() const;

  [[nodiscard]] double radial_length() const;
  [[nodiscard]] double binormal_length() const;
  /// Of a zonal run's start.
  [[nodiscard]] double wavelength() const;

  [[nodiscard]] double radial_spacing() const { return radial_length() / given_.grid.r; }
  [[nodiscard]] double binormal_spacing() const { return binormal_length() / given_.grid.alpha; }
  [[nodiscard]] double v_spacing() const { return 2 * given_.domain.v_max / given_.grid.v; }
  /// When the first poloidal harmonic, phase-mixed by streaming, returns: 2 pi q/dv.
  [[nodiscard]] double v_recurrence() const;
  /// When what the grad-B drift has mixed returns: 2 pi/(k_theta dmu), for dmu at mu = T_ref/B0.
  [[nodiscard]] double mu_recurrence() const;

 private:
  const Case& given_;
};

}  // namespace tercet::plasma::io
