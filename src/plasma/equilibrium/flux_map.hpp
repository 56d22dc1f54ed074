#pragma once

#include <span>
#include <vector>

#include "plasma/equilibrium/eqdsk_file.hpp"

namespace tercet::plasma {

/// psi(R, Z) of a G-EQDSK file, with its axis and its boundary's flux found from the data. It is
/// normalised to rise from 0 on the axis to 1 at the boundary, whatever the file's signs.
class FluxMap {
 public:
  /// Where a ray from the axis meets a surface.
  struct Crossing {
    PlanePoint point;
    double distance;
    double slope;     ///< of the flux along the ray
    double gradient;  ///< |grad flux|
  };
  struct Ray {
    std::vector<Crossing> crossings;
    bool left_grid = false;  ///< if it ended early; otherwise the flux stopped rising
  };

  /// Throws InputError.
  explicit FluxMap(const EqdskFile& file);

  [[nodiscard]] PlanePoint axis() const { return axis_; }
  /// In the file's units.
  [[nodiscard]] double axis_flux() const { return axis_flux_; }
  [[nodiscard]] double boundary_flux() const { return axis_flux_ + span_; }

  /// Through the rising `levels`, as far as it gets.
  [[nodiscard]] Ray ray(double angle, std::span<const double> levels) const;

 private:
  /// With its derivatives by R and Z.
  struct Flux {
    double value, r, z, rr, rz, zz;
  };

  /// As the file has it.
  [[nodiscard]] Flux at(PlanePoint point) const;
  [[nodiscard]] bool holds(PlanePoint point) const;
  [[nodiscard]] std::optional<PlanePoint> extremum_near(PlanePoint point) const;
  [[nodiscard]] PlanePoint find_axis(const EqdskFile& file) const;
  [[nodiscard]] std::optional<double> outline_flux(const EqdskFile& file) const;
  [[nodiscard]] double find_boundary_flux(const EqdskFile& file) const;

  Knots heights_;
  Spline by_major_;  ///< its columns are the coefficients in Z
  double cell_;
  PlanePoint axis_;
  double axis_flux_, span_;
};

}  // namespace tercet::plasma
