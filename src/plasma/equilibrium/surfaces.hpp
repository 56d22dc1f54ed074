// Nested surfaces of any shape. Lengths are in a, fields in B0, and x = r/a.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plasma/equilibrium/spline.hpp"

namespace tercet::plasma {

struct PlanePoint {
  double major = 0, height = 0;
};

/// A point of the poloidal plane, with its derivatives by r and theta.
struct Mapped {
  double major, major_r, major_theta;
  double height, height_r, height_theta;

  [[nodiscard]] double area() const { return major_r * height_theta - major_theta * height_r; }
};

/// One surface, at even steps of any angle that rises from the outer midplane.
struct Contour {
  static constexpr int angles = 512;
  struct Point : PlanePoint {
    double weight;  ///< in proportion to the step of the straight-field-line angle
  };

  double x, q, current;
  std::vector<Point> points;
};

/// The names that one surface goes by. All three are 0 on the axis and 1 at the boundary.
struct Label {
  double x, poloidal_flux, toroidal_flux;
};

/// What a G-EQDSK file says beyond its shape, in SI units and with its own signs.
struct Provenance {
  struct SafetyFactor {
    double poloidal_flux, x;
    double stated;  ///< NaN if the file has none
  };

  PlanePoint axis, stated_axis;
  double minor_radius = 0, major_radius = 0, field = 0;
  double axis_flux = 0, boundary_flux = 0;
  bool is_per_radian = true;
  double stated_current = 0, stated_field = 0, edge_current_function = 0;
  double beta_prime = 0;  ///< as Case::Miller's
  std::vector<Label> labels;
  std::vector<SafetyFactor> safety_factors;
};

/// R and Z as Fourier series in the straight-field-line angle, whose coefficients are splines in x.
class FluxSurfaces {
 public:
  /// Surfaces from the axis outwards, as many as `wanted` unless `obstacle` says why they end.
  struct Tracing {
    static constexpr int wanted = 120;

    PlanePoint axis;
    std::vector<Contour> contours;
    std::string obstacle;
  };

  /// Throws InputError if the surfaces cannot be mapped well past x = 1/2.
  explicit FluxSurfaces(const Tracing& tracing, std::optional<Provenance> provenance = {});

  [[nodiscard]] Mapped at(double x, double theta) const;
  [[nodiscard]] double q(double x) const { return functions_.value(x, 0); }
  [[nodiscard]] double q_slope(double x) const { return functions_.slope(x, 0); }
  [[nodiscard]] double current(double x) const { return functions_.value(x, 1); }
  /// q d psi/dx
  [[nodiscard]] double toroidal_flux_slope(double x) const { return x * fields_.value(x, 0); }
  [[nodiscard]] double strongest_field(double x) const { return fields_.value(x, 1); }

  /// The map is true up to `edge`, for the reason `obstacle`. Ghost cells may go on to `reach`.
  [[nodiscard]] double edge() const { return edge_; }
  [[nodiscard]] const std::string& obstacle() const { return obstacle_; }
  [[nodiscard]] double reach() const { return reach_; }
  [[nodiscard]] const std::optional<Provenance>& provenance() const { return provenance_; }

 private:
  /// The least, the mean and the greatest of area/R on a surface; the angle should keep it even.
  struct Evenness {
    double least, mean, most;
  };

  [[nodiscard]] Evenness evenness(double x) const;
  [[nodiscard]] double find_strongest_field(double x, double flux_slope) const;
  void require_middle() const;

  PlanePoint axis_;
  Spline harmonics_;  ///< of (R - R_axis)/x and (Z - Z_axis)/x
  Spline functions_, fields_;
  double edge_ = 0, reach_ = 0;
  std::string obstacle_;
  std::optional<Provenance> provenance_;
};

}  // namespace tercet::plasma
