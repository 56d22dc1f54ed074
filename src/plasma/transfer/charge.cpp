#include "plasma/transfer/charge.hpp"

#include <numeric>

#include "core/io/checkpoint_file.hpp"
#include "plasma/transfer/weights.hpp"

namespace tercet::plasma {
namespace {

using Eigen::VectorXd;

/// Of a plane by r and alpha. Eigen would sum in an order that depends on the plane's address.
VectorXd sums_over_alpha(const std::vector<double>& plane, Eigen::Index radii) {
  const std::ptrdiff_t length = std::ssize(plane) / radii;
  VectorXd sums(radii);
  for (Eigen::Index i = 0; i < radii; ++i)
    sums[i] = std::accumulate(plane.begin() + i * length, plane.begin() + (i + 1) * length, 0.);
  return sums;
}

VectorXd summed(VectorXd values, const comm::Group& ranks) {
  ranks.reduce(std::span(values.data(), size_of(values.size())));
  return values;
}

/// A cell's dr dtheta dalpha over R0. At a fixed d phi/d(r/a), the charge is in proportion to R0.
double cell_measure(const Case& given) {
  const Case::Points& grid = given.grid;
  return given.equilibrium.aspect * given.domain.r.width() / grid.r * square(2 * pi) / grid.theta /
         grid.alpha;
}

VectorXd earlier_charges(const Earlier& earlier, const comm::Group& ranks) {
  const Case::Points& grid = earlier.given.grid;
  const std::vector<MuPoint> mus = mus_of(earlier.given);
  const std::size_t species = earlier.given.has_kinetic_electrons() ? 2 : 1;
  const comm::Share own =
      comm::share_of(size_of(species, grid.mu, grid.theta), ranks.size(), ranks.rank());
  std::vector<double> plane(size_of(grid.r, grid.alpha));
  VectorXd charges = VectorXd::Zero(grid.r);
  for (uint64_t n = own.first; n < own.end(); ++n) {
    const uint64_t m = n / grid.theta;
    earlier.reader.read("moment.density", n * plane.size(), std::span(plane));
    charges += (m < grid.mu ? 1 : -1) * mus[m % grid.mu].weight * sums_over_alpha(plane, grid.r);
  }
  return summed(charges, ranks) * cell_measure(earlier.given);
}

}  // namespace

std::vector<double> missing_density(const Earlier& earlier, const Case& given, const Model& model,
                                    Backend& backend) {
  const comm::Group& ranks = backend.peers().group(Over::both);
  const VectorXd before = earlier_charges(earlier, ranks);
  VectorXd enclosed = VectorXd::Zero(before.size() + 1);
  std::partial_sum(before.begin(), before.end(), enclosed.begin() + 1);
  const VectorXd wanted = radial_weights(earlier.given, given, true) * enclosed;

  const Geometry& geometry = model.geometry;
  const Grid& grid = geometry.grid;
  VectorXd found = VectorXd::Zero(grid.r.count);
  VectorXd maxwellian = found;
  for (int n = 0; n < grid.mu * grid.theta.count; ++n) {
    const Site first = grid.site(n / grid.theta.count, n % grid.theta.count, 0);
    const double weight = geometry.mu(first.mu).weight;
    const Species& species = geometry.species_of(first.mu);
    const auto plane = backend.read(backend.state().moments[0].density + grid.by_alpha(first.index),
                                    size_of(grid.r.count, grid.alpha.count));
    found += species.charge * weight * sums_over_alpha(plane, grid.r.count);
    for (int i = 0; species.is_ion() && i < grid.r.count; ++i) {
      const Site site = grid.site(first.mu, first.theta, i);
      const auto row = model.maxwellian.begin() + grid.by_v(site.index);
      maxwellian[i] += weight * geometry.node(site).jacobian * grid.alpha.count *
                       std::accumulate(row, row + grid.v.count, 0.);
    }
  }
  const VectorXd shells =
      (wanted.tail(grid.r.count) - wanted.head(grid.r.count)) / cell_measure(given);
  const VectorXd missing = (shells - summed(found, ranks)).cwiseQuotient(summed(maxwellian, ranks));
  return {missing.begin(), missing.end()};
}

}  // namespace tercet::plasma
