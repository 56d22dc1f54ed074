#include "plasma/vlasov/drive.hpp"

#include <Eigen/Dense>

#include "core/errors.hpp"

namespace tercet::plasma {
namespace {

using Eigen::Matrix3d, Eigen::Vector3d;

/// U.grad ln f_M. Differences of f_M along the orbits would leave errors as large as this, and
/// drive flows.
double drift_of(const Reference& reference, const Node& node, const Orbit& orbit) {
  return (orbit.mu * node.mirror.r + orbit.v * orbit.v * node.curl.r) *
         reference.local_log_slope(orbit);
}

/// By species and r: the rate at which the drift would take a surface's particles. It vanishes but
/// for the grid's error, and by symmetry only if the surface is the same upside down.
std::vector<double> false_losses(const Geometry& whole, const std::vector<Reference>& references) {
  const Grid& grid = whole.grid;
  std::vector<double> rates(size_of(grid.species(), grid.r.count));
#pragma omp parallel for
  for (int n = 0; n < grid.species() * grid.r.count; ++n) {
    const int species = n / grid.r.count;
    double lost = 0;
    double held = 0;
    for (int row = 0; row < grid.ions * grid.theta.count; ++row) {
      const Site site = grid.site(species * grid.ions + row / grid.theta.count,
                                  row % grid.theta.count, n % grid.r.count);
      for (int k = 0; k < grid.v.count; ++k) {
        const Orbit orbit = whole.orbit(site, k);
        const double f = whole.mu(site.mu).weight * at(references, species).local(orbit);
        lost += drift_of(at(references, species), whole.node(site), orbit) * f;
        held += whole.node(site).jacobian_at(orbit.v) * f;
      }
    }
    at(rates, n) = lost / held;
  }
  return rates;
}

void add_drift(const Case& given, Model& model) {
  const Geometry& geometry = model.geometry;
  const Grid& grid = geometry.grid;
  const std::vector<Reference> references = references_of(given, geometry);
  const bool driven = given.profiles.neoclassical_drive;
  const std::vector<double> losses =
      driven ? false_losses(Geometry(given), references) : std::vector<double>{};
#pragma omp parallel for
  for (int n = 0; n < grid.inner_sites(); ++n) {
    const Site site = grid.inner_site(n);
    const Node& node = geometry.node(site);
    const int species = grid.species_of(site.mu);
    for (int k = 0; k < grid.v.count; ++k) {
      const Orbit orbit = geometry.orbit(site, k);
      const double drift = drift_of(at(references, species), node, orbit);
      const double maxwellian = at(model.maxwellian, grid.by_v(site.index) + k);
      if (driven) {
        at(model.drive, grid.by_v(site.index) + k) =
            (at(losses, species * grid.r.count + site.r) - drift / node.jacobian_at(orbit.v)) *
            maxwellian;
      } else {
        at(model.held_drift, site.index) += drift * maxwellian;
      }
    }
  }
}

/// By r. The grid's own sum of it is the power given.
std::vector<double> power_densities(const Case& given, const Geometry& geometry) {
  const Grid& grid = geometry.grid;
  const Range& range = given.heating.r;
  std::vector<double> densities;
  double power = 0;
  for (int i = 0; i < grid.r.count; ++i) {
    const double x = grid.r.at(i) / geometry.equilibrium.minor_radius();
    densities.push_back(range.holds(x) ? square(std::sin(pi * (x - range.low) / range.width()))
                                       : 0);
    power += densities.back() * geometry.surface(i).area * grid.volume() * grid.alpha.count;
  }
  if (!(power > 0))
    throw InputError("heating.r: holds no point of the grid; widen it, or raise grid.r");
  for (double& density : densities) density *= given.heating.power / power;
  return densities;
}

Vector3d invariants_of(const Orbit& orbit) { return {1, orbit.v, orbit.energy()}; }

/// The combination of f_M times 1, v and H0 whose moments on the grid are no particles, no
/// momentum and a unit of energy.
Vector3d pure_heat(const Geometry& whole, const Reference& reference, int j, int i) {
  const Grid& grid = whole.grid;
  Matrix3d moments = Matrix3d::Zero();
  for (int m = 0; m < grid.ions; ++m) {
    const Site site = grid.site(m, j, i);
    for (int k = 0; k < grid.v.count; ++k) {
      const Orbit orbit = whole.orbit(site, k);
      const Vector3d own = invariants_of(orbit);
      moments += whole.mu(m).weight * whole.node(site).jacobian_at(orbit.v) *
                 reference.local(orbit) * own * own.transpose();
    }
  }
  return moments.ldlt().solve(Vector3d(0, 0, whole.node(grid.site(0, j, i)).root_g));
}

void add_heating(const Case& given, Model& model) {
  const Geometry& geometry = model.geometry;
  const Grid& grid = geometry.grid;
  const Geometry whole(given);
  const Reference reference(given);
  const std::vector<double> densities = power_densities(given, whole);
  model.heating.resize(size_of(grid.sites()));
#pragma omp parallel for
  for (int point = 0; point < grid.points(); ++point) {
    const int j = point / grid.r.count;
    const int i = point % grid.r.count;
    const Vector3d shape = at(densities, i) * pure_heat(whole, reference, grid.theta.first + j, i);
    for (int m = 0; m < grid.ions; ++m) {
      const Site site = grid.site(m, j, i);
      SourceSums& sums = at(model.heating, site.index);
      for (int k = 0; k < grid.v.count; ++k) {
        const Orbit orbit = geometry.orbit(site, k);
        const std::ptrdiff_t cell = grid.by_v(site.index) + k;
        const double source = shape.dot(invariants_of(orbit)) * at(model.maxwellian, cell);
        const double gain = geometry.node(site).jacobian_at(orbit.v) * source;
        at(model.drive, cell) += source;
        sums = {sums.density + gain, sums.stream + orbit.v * orbit.v * gain};
      }
    }
  }
}

}  // namespace

void tabulate_drive(const Case& given, Model& model) {
  model.drive.resize(has_drive(given) ? model.maxwellian.size() : 0);
  model.held_drift.resize(size_of(model.geometry.grid.sites()));
  if (given.profiles.maxwellian == Maxwellian::local) add_drift(given, model);
  if (given.is_flux_driven()) add_heating(given, model);
}

}  // namespace tercet::plasma
