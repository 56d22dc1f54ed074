// Quintic B-splines on even knots. Two derivatives of a map give the drifts, so a cubic is too
// rough.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "plasma/case.hpp"

namespace tercet::plasma {

struct Knots {
  static constexpr std::size_t support = 6;
  using Weights = std::array<double, support>;
  /// The basis functions from `first` on; the rest vanish.
  struct Basis {
    std::size_t first;
    Weights value, slope, curvature;
  };

  Range range;
  std::size_t intervals = 1;

  [[nodiscard]] std::size_t size() const { return intervals + support - 1; }
  [[nodiscard]] double spacing() const { return range.width() / static_cast<double>(intervals); }
  /// Beyond the range, a spline goes on in a straight line.
  [[nodiscard]] Basis at(double x) const;
};

/// A fit keeps the share 1/(1 + (k length)^(2 order)) of a wavenumber k. It needs `order` points.
struct Smoothing {
  std::size_t order;
  double length;
};

/// Several functions of one variable.
class Spline {
 public:
  Spline() = default;
  /// By penalised least squares. `y` is [point][column].
  Spline(const Knots& knots, std::span<const double> x, std::span<const double> y,
         Smoothing smoothing);
  /// Through five or more evenly spaced points, the first and last at the ends of `range`.
  static Spline through(Range range, std::size_t points, std::span<const double> y);
  /// The length, within `lengths`, under which one column of noisy data is likeliest (REML).
  static double likeliest_length(const Knots& knots, std::span<const double> x,
                                 std::span<const double> y, std::size_t order, Range lengths);

  [[nodiscard]] const Knots& knots() const { return knots_; }
  /// By [basis function][column].
  [[nodiscard]] const std::vector<double>& coefficients() const { return coefficients_; }

  [[nodiscard]] double sum(std::size_t first, const Knots::Weights& weights,
                           std::size_t column) const {
    double sum = 0;
    for (std::size_t k = 0; k < Knots::support; ++k)
      sum += weights[k] * coefficients_[(first + k) * columns_ + column];
    return sum;
  }
  [[nodiscard]] double value(double x, std::size_t column = 0) const;
  [[nodiscard]] double slope(double x, std::size_t column = 0) const;

 private:
  Knots knots_;
  std::size_t columns_ = 0;
  std::vector<double> coefficients_;
};

}  // namespace tercet::plasma
