#include "plasma/collisions/setup.hpp"

#include "plasma/collisions/frequency.hpp"

namespace tercet::plasma {

std::size_t excess_size(const Case& given, const Grid& grid) {
  const bool relaxes = given.collisions.nu_star > 0 &&
                       given.profiles.maxwellian == Maxwellian::canonical &&
                       given.run != Run::linear && given.run != Run::zonal;
  return relaxes ? size_of(grid.inner_sites(), grid.v.count, 3) : 0;
}

void tabulate_collisions(const Case& given, Model& model) {
  const Geometry& geometry = model.geometry;
  const Grid& grid = geometry.grid;
  // nu-hat = (3 sqrt(2 pi)/4) nu_i, and goes as 1/sqrt(m T^3).
  const double rate =
      0.75 * sqrt(2 * pi) * collision_frequency(given) / geometry.equilibrium.major_radius();
  for (int n = 0; n < grid.species(); ++n) {
    const Species& species = at(geometry.species, n);
    at(model.collision_rates, n) = rate * species.speed() / square(species.temperature);
  }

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

}  // namespace tercet::plasma
