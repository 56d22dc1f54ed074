#include "plasma/vlasov/perturbation.hpp"

#include "core/random.hpp"

namespace tercet::plasma {
namespace {

/// The toroidal pattern at one radius. For turbulence it has every harmonic but n = 0, with a mean
/// square of 1/2. Each has a random phase, and a random radial wavenumber of up to 0.1/rho_i.
std::vector<double> toroidal_pattern(const Case& given, const Grid& grid, double r) {
  const bool linear = given.run == Run::linear;
  const int harmonics = linear ? 1 : grid.alpha.count / 3;
  std::vector<double> pattern(size_of(grid.alpha.count));
  for (int k = 1; k <= harmonics; ++k) {
    Random random(given.start.seed, static_cast<uint64_t>(k));
    const double k_r = 0.1 * (2. * random.uniform() - 1);
    const double shift = linear ? 0 : 2 * pi * random.uniform() + k_r * r;
    for (int a = 0; a < grid.alpha.count; ++a) {
      at(pattern, a) += std::cos(2 * pi * k * a / grid.alpha.count + shift) / sqrt(harmonics);
    }
  }
  return pattern;
}

}  // namespace

std::vector<double> first_perturbation(const Case& given, const Geometry& geometry) {
  const Grid& grid = geometry.grid;
  const Case::Start& start = given.start;
  std::vector<double> shape(size_of(grid.points(), grid.alpha.count));
  if (given.run == Run::neoclassical) return shape;
  for (int i = 0; i < grid.r.count; ++i) {
    const double r = grid.r.at(i);
    const std::vector<double> pattern = toroidal_pattern(given, grid, r);
    const double off_centre =
        (r / geometry.equilibrium.minor_radius() - start.centre) / start.width;
    for (int j = 0; j < grid.theta.count; ++j) {
      const double window = exp(-square(off_centre) - square(grid.theta.at(j)));
      for (int a = 0; a < grid.alpha.count; ++a) {
        at(shape, grid.by_alpha(j * grid.r.count + i) + a) =
            start.amplitude * (given.run == Run::zonal ? std::sin(start.k_r * (r - grid.r.low))
                                                       : window * at(pattern, a));
      }
    }
  }
  return shape;
}

}  // namespace tercet::plasma
