#include "plasma/collisions/setup.hpp"

#include <string>

#include "core/errors.hpp"
#include "plasma/collisions/frequency.hpp"
#include "plasma/collisions/operator.hpp"

namespace tercet::plasma {
namespace {

/// By species. nu-hat = (3 sqrt(2 pi)/4) nu_i, and goes as 1/sqrt(m T^3).
std::array<double, 2> rates_of(const Case& given, const Geometry& geometry) {
  const double rate =
      0.75 * sqrt(2 * pi) * collision_frequency(given) / geometry.equilibrium.major_radius();
  std::array<double, 2> rates{};
  for (int n = 0; n < geometry.grid.species(); ++n) {
    const Species& species = at(geometry.species, n);
    at(rates, n) = rate * species.speed() / square(species.temperature);
  }
  return rates;
}

}  // namespace

std::size_t excess_size(const Case& given, const Grid& grid) {
  const bool relaxes = given.collisions.nu_star > 0 &&
                       given.profiles.maxwellian == Maxwellian::canonical &&
                       given.run != Run::linear && given.run != Run::zonal;
  return relaxes ? size_of(grid.inner_sites(), grid.v.count, 3) : 0;
}

void tabulate_collisions(const Case& given, Model& model) {
  const Geometry& geometry = model.geometry;
  const Grid& grid = geometry.grid;
  model.collision_rates = rates_of(given, geometry);

  model.excess.resize(excess_size(given, grid));
  if (model.excess.empty()) return;
  const std::vector<Reference> references = references_of(given, geometry);
#pragma omp parallel for
  for (int n = 0; n < grid.inner_sites(); ++n) {
    const Site site = grid.inner_site(n);
    const Reference& reference = at(references, grid.species_of(site.mu));
    const MuPoint& point = geometry.mu(site.mu);
    double* excess = &model.excess[size_of(n, grid.v.count, 3)];
    for (int k = 0; k < grid.v.count; ++k) {
      Orbit orbit = geometry.orbit(site, k);
      for (const double mu : {point.neighbours[0].mu, point.mu, point.neighbours[1].mu}) {
        orbit.mu = mu;
        *excess++ = reference.canonical(orbit) - reference.local(orbit);
      }
    }
  }
}

int collision_passes(double longest_step, double least_time, bool follows_temperature) {
  // Up to 2 for the step times the fastest rate, Euler's method lowers the sum of delta f^2/f_M.
  constexpr double stable_product = 1.8;
  constexpr int most = 1000;
  const double fastest = (follows_temperature ? fit_margin : 1) / least_time;
  const double passes = std::ceil(longest_step * fastest / stable_product);
  if (!(passes <= most)) {
    throw InputError("collisions: they would need over " + std::to_string(most) +
                     " passes in a step; lower nu_star, grid.v or grid.mu, or give a time.step");
  }
  return greater(static_cast<int>(passes), 1);
}

void check_collision_passes(const Case& given, const Geometry& geometry) {
  if (!geometry.features.collisions) return;
  const Grid& grid = geometry.grid;
  const Tables tables{.grid = grid,
                      .nodes = geometry.nodes.data(),
                      .surfaces = geometry.surfaces.data(),
                      .mus = geometry.mus.data(),
                      .collisions = {rates_of(given, geometry), nullptr}};
  std::vector<Fit> fits(size_of(grid.species(), grid.r.count));
  State state{};
  state.collisions.fits = fits.data();
  // The bound varies slowly in space, so both walls and a few places between them come near it.
  constexpr int parts = 4;
  double fastest = 0;
  for (int m = 0; m < grid.mu; ++m) {
    for (int j = 0; j < parts; ++j) {
      for (int i = 0; i <= parts; ++i) {
        const Site site =
            grid.site(m, j * grid.theta.count / parts, i * (grid.r.count - 1) / parts);
        for (int k = 0; k < grid.v.count; ++k)
          fastest = greater(fastest, CollisionCell(tables, state, site, k).fastest);
      }
    }
  }
  const double step = given.time.step.value_or(given.time.cfl * geometry.crossing_time);
  collision_passes(step * geometry.equilibrium.major_radius(), 1 / fastest, given.is_flux_driven());
}

}  // namespace tercet::plasma
