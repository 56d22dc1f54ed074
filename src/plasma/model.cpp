#include "plasma/model.hpp"

#include "plasma/collisions/setup.hpp"
#include "plasma/field/gyroaverage.hpp"
#include "plasma/field/quasineutrality.hpp"
#include "plasma/vlasov/drive.hpp"
#include "plasma/vlasov/gains.hpp"

namespace tercet::plasma {
namespace {

void tabulate_distributions(const Case& given, Model& model) {
  const Geometry& geometry = model.geometry;
  const Grid& grid = geometry.grid;
  const std::vector<Reference> references = references_of(given, geometry);
  const bool local = given.profiles.maxwellian == Maxwellian::local;
  model.reference.resize(size_of(grid.sites(), grid.v.padded()));
  model.maxwellian.resize(size_of(grid.sites(), grid.v.count));
#pragma omp parallel for
  for (int n = 0; n < grid.sites(); ++n) {
    const Site site = grid.any_site(n);
    const Reference& reference = at(references, grid.species_of(site.mu));
    for (int k = -ghosts; k < grid.v.count + ghosts; ++k) {
      const Orbit orbit = geometry.orbit(site, k);
      const double maxwellian = reference.local(orbit);
      at(model.reference, std::ptrdiff_t{n} * grid.v.padded() + k + ghosts) =
          local ? maxwellian : reference.canonical(orbit);
      if (grid.v.holds(k)) at(model.maxwellian, grid.by_v(n) + k) = maxwellian;
    }
  }
}

template <class Real>
std::vector<BasicBackground<Real>> background_of(const Model& model) {
  const Grid& grid = model.geometry.grid;
  const Tables tables{.grid = grid, .reference = model.reference.data()};
  std::vector<BasicBackground<Real>> background(model.maxwellian.size());
#pragma omp parallel for
  for (int n = 0; n < grid.inner_sites(); ++n) {
    const Site site = grid.inner_site(n);
    const Node& node = model.geometry.node(site);
    for (int k = 0; k < grid.v.count; ++k) {
      const auto slope = [&](const Axis& axis, int sites, int speeds) {
        const auto along = Five<double>::from(
            [&](int d) { return tables.reference_at(site.index + d * sites, k + d * speeds); });
        return static_cast<Real>(along.slope(axis.inverse_spacing));
      };
      at(background, grid.by_v(site.index) + k) = {
          slope(grid.r, 1, 0), slope(grid.theta, grid.plane(), 0), slope(grid.v, 0, 1),
          static_cast<Real>(1 / node.jacobian_at(grid.v.at(k)))};
    }
  }
  return background;
}

std::vector<WallTerms> wall_terms_of(const Model& model) {
  const Grid& grid = model.geometry.grid;
  const Tables tables{.grid = grid, .reference = model.reference.data()};
  std::vector<WallTerms> walls(size_of(grid.sites()));
  for (int n = 0; n < grid.sites(); ++n) {
    WallTerms& terms = at(walls, n);
    for (int k = 0; k < grid.v.count; ++k) {
      terms.plain += tables.reference_at(n, k);
      terms.stream += square(grid.v.at(k)) * tables.reference_at(n, k);
    }
    across_velocity_walls(grid.v, [&](int k, int offset) {
      for (const int own : {0, offset}) {
        const double flux =
            2 * pair_weight(grid.v, offset) * tables.reference_at(n, k + offset - own);
        const double speed = grid.v.at(k + own);
        terms.by_force.add(flux, speed * speed / 2);
        terms.by_force_by_v.add(flux * speed, speed * speed / 2);
      }
    });
    const Site site = grid.any_site(n);
    const Flow<double>& mirror = model.geometry.node(site).mirror;
    terms.by_potential =
        model.geometry.mu(site.mu).mu * (mirror.force * terms.by_force.particles +
                                         mirror.force_by_v * terms.by_force_by_v.particles);
  }
  return walls;
}

/// Dirichlet's kernel, without the Nyquist harmonic, which has no phase to shift.
std::vector<double> shifts_of(const Geometry& geometry) {
  const Grid& grid = geometry.grid;
  const int count = grid.alpha.count;
  std::vector<double> shifts;
  shifts.reserve(size_of(4, grid.r.count, count));
  for (const double side : {-1, 1}) {
    for (const Surface& surface : geometry.surfaces) {
      const double turns = side * std::remainder(surface.q * grid.wedge, 1);
      for (int d = 0; d < count; ++d) {
        double sum = 1;
        for (int k = 1; 2 * k < count; ++k)
          sum += 2 * std::cos(2 * pi * k * (turns + 1. * d / count));
        shifts.push_back(sum / count);
      }
      for (int d = 0; d < count; ++d) shifts.push_back(shifts.end()[-count]);
    }
  }
  return shifts;
}

void tabulate_harmonics(Model& model) {
  const Geometry& geometry = model.geometry;
  const Grid& grid = geometry.grid;
  for (int mode = 0; mode < grid.modes; ++mode) {
    for (int a = 0; a < grid.alpha.count; ++a) {
      const int steps = (grid.first_mode + mode) * a % grid.alpha.count;
      const Complex wave = phase(2 * pi * steps / grid.alpha.count);
      model.cosines.push_back(wave.re);
      model.sines.push_back(wave.im);
    }
  }
  for (const Surface& surface : geometry.surfaces) {
    for (int mode = 0; mode < grid.modes; ++mode) {
      model.twists.push_back(phase(2 * pi * std::remainder(geometry.n(mode) * surface.q, 1)));
    }
  }
}

}  // namespace

Model::Model(const Case& given, Split ranks, int rank)
    : split(ranks),
      geometry(Geometry(given).part(split.share(given.grid, rank))),
      shifts(shifts_of(geometry)),
      rings(ring_matrices(geometry)),
      source_rate(given.source_rate / geometry.equilibrium.major_radius()),
      has_source(given.run != Run::linear &&
                 (source_rate > 0 || given.sink.rate * given.sink.width > 0 ||
                  given.dissipation.buffer_rate * given.dissipation.buffer_width > 0)) {
  tabulate_distributions(given, *this);
  walls = wall_terms_of(*this);
  tabulate_drive(given, *this);
  if (geometry.features.collisions) tabulate_collisions(given, *this);
  if (given.precision == Precision::mixed) {
    narrow_background = background_of<float>(*this);
  } else {
    background = background_of<double>(*this);
  }
  tabulate_harmonics(*this);
  invert_quasineutrality(given, *this);
}

std::size_t Model::bytes(const Case& given, const Geometry& geometry) {
  const Grid& grid = geometry.grid;
  const std::size_t by_v = size_of(grid.sites(), grid.v.count);
  const std::size_t dense = size_of(grid.r.count, grid.r.count);
  const std::size_t doubles = by_v * (has_drive(given) ? 2 : 1) + excess_size(given, grid) +
                              size_of(given.is_flux_driven() ? 2 : 0, grid.sites()) +
                              size_of(grid.sites(), grid.v.padded() + 1) +
                              size_of(4 * grid.r.count + 2 * grid.modes, grid.alpha.count) +
                              (grid.has_zonal_mode() ? size_of(grid.theta.count, dense) : 0);
  const std::size_t background =
      given.precision == Precision::mixed ? sizeof(BasicBackground<float>) : sizeof(Background);
  const std::size_t row = given.field.polarisation == Polarisation::exact
                              ? size_of(sizeof(Complex), grid.r.count)
                              : sizeof(BandRow);
  return size_of(sizeof(Node), grid.species(), grid.nodes()) +
         size_of(sizeof(Surface), grid.r.count) + size_of(sizeof(MuPoint), grid.mu) +
         size_of(sizeof(WallTerms), grid.sites()) + background * by_v + sizeof(double) * doubles +
         size_of(sizeof(Complex) + size_of(row, grid.solved.count), grid.r.count, grid.modes) +
         sizeof(BasicComplex<float>) * geometry.ring_elements;
}

Tables Model::view(Memory& memory) const {
  const auto if_any = [&](const auto& array) {
    return array.empty() ? nullptr : memory.share(array);
  };
  return {.grid = geometry.grid,
          .nodes = memory.share(geometry.nodes),
          .surfaces = memory.share(geometry.surfaces),
          .mus = memory.share(geometry.mus),
          .background = if_any(background),
          .narrow_background = if_any(narrow_background),
          .reference = memory.share(reference),
          .walls = memory.share(walls),
          .maxwellian = memory.share(maxwellian),
          .drive = if_any(drive),
          .held_drift = memory.share(held_drift),
          .heating = if_any(heating),
          .source_rate = source_rate,
          .collisions = {collision_rates, if_any(excess)},
          .shifts = memory.share(shifts),
          .twists = memory.share(twists),
          .cosines = memory.share(cosines),
          .sines = memory.share(sines),
          .rings = memory.share(rings),
          .free_inner_wall = geometry.free_inner_wall,
          .responses = if_any(responses),
          .bands = if_any(bands),
          .zonal_responses = memory.share(zonal_responses)};
}

}  // namespace tercet::plasma
