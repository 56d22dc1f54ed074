#include "plasma/field/gyroaverage.hpp"

#include "plasma/field/solve.hpp"

namespace tercet::plasma {
namespace {

constexpr int half_width = 3;

/// The row of a site, by diagonal and mode. The ring lies in the plane across the field, and the
/// potential's change along the field is neglected.
std::vector<Complex> ring_row(const Geometry& geometry, const Site& site) {
  const Grid& grid = geometry.grid;
  const MuPoint& mu = geometry.mu(site.mu);
  // Electrons have no ring, and measure the potential in their own unit.
  if (site.mu >= grid.ions)
    return std::vector<Complex>(size_of(grid.modes), {mu.charge / mu.temperature, 0});
  const Metric metric = geometry.metric(site.theta, site.r);
  const double radius = sqrt(2 * mu.mu / metric.field);
  const double in_r = radius * sqrt(metric.g_rr);
  const double across = radius * metric.binormal;
  // N points add J_N(k rho) to J_0(k rho), which is negligible for N well above k rho.
  const double k_rho = geometry.n(grid.modes - 1) * std::hypot(metric.tilt * in_r, across) +
                       pi * in_r / grid.r.spacing;
  const int points = 4 * static_cast<int>(clamped(k_rho / 4 + 3, 6., 256.));

  std::vector<Complex> row(size_of(2 * mu.reach + 1, grid.modes));
  for (int k = 0; k < points; ++k) {
    const Complex direction = phase(2 * pi * (k + 0.5) / points);
    const double step_r = in_r * direction.re;
    const double step_alpha = metric.tilt * step_r + across * direction.im;
    const Complex first_turn = phase(geometry.n(0) * step_alpha);
    const Complex next_turn = phase(grid.wedge * step_alpha);
    const double place = step_r / grid.r.spacing;
    const int first = static_cast<int>(std::floor(place)) + 1 - half_width;
    for (int d = first; d < first + 2 * half_width; ++d) {
      Complex term =
          lagrange_weight(place - first, d - first, 2 * half_width) / points * first_turn;
      for (int mode = 0; mode < grid.modes; ++mode, term = term * next_turn) {
        const auto [i, sign] =
            Reflected(site.r + d, grid.r.count, geometry.free_inner_wall && geometry.n(mode) == 0);
        at(row, by_mode(grid, i - site.r + mu.reach, mode)) += sign * term;
      }
    }
  }
  return row;
}

}  // namespace

int ring_reach(const Grid& grid, double radius) {
  return static_cast<int>(lesser(radius / grid.r.spacing + half_width, grid.r.count - 1.));
}

std::vector<BasicComplex<float>> ring_matrices(const Geometry& geometry) {
  const Grid& grid = geometry.grid;
  std::vector<BasicComplex<float>> rings(geometry.ring_elements);
#pragma omp parallel for schedule(dynamic, 64)
  for (int n = 0; n < grid.inner_sites(); ++n) {
    const MuPoint& mu = geometry.mu(n / grid.points());
    const std::ptrdiff_t first =
        ring_diagonal(grid, mu, n % grid.points(), 0) - by_mode(grid, mu.reach, 0);
    std::ranges::transform(ring_row(geometry, grid.inner_site(n)), rings.begin() + first,
                           [](Complex z) -> BasicComplex<float> {
                             return {static_cast<float>(z.re), static_cast<float>(z.im)};
                           });
  }
  return rings;
}

}  // namespace tercet::plasma
