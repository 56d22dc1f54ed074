#include "md/dlpoly/ewald_parameters.hpp"

#include <cmath>
#include <numbers>

namespace tercet::md::dlpoly {
namespace {

/// The x at which exp(-x²) falls to `level`.
double gaussian_reach(double level) { return std::sqrt(std::abs(std::log(level))); }

}  // namespace

double ewald_alpha(double precision, double cutoff) {
  return gaussian_reach(precision * cutoff * gaussian_reach(precision * cutoff)) / cutoff;
}

double mesh_points(double precision, double cutoff, double width) {
  const double alpha = ewald_alpha(precision, cutoff);
  const double wave_number = 2 * alpha * gaussian_reach(precision * cutoff);
  const double reach = std::sqrt(-std::log(precision * cutoff * wave_number * wave_number));
  return 2 * std::round(0.25 + width * alpha * reach / std::numbers::pi);
}

}  // namespace tercet::md::dlpoly
