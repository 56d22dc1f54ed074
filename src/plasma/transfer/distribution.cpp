#include "plasma/transfer/distribution.hpp"

#include <map>
#include <utility>

#include "core/io/checkpoint_file.hpp"
#include "plasma/equilibrium/profiles.hpp"
#include "plasma/transfer/weights.hpp"

namespace tercet::plasma {
namespace {

/// By r, and by v and alpha.
using Plane = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// The part of a plane at one radius, by v and alpha.
Eigen::Map<Plane> site_of(Plane& plane, Eigen::Index i, const Case& owner) {
  return {plane.row(i).data(), owner.grid.v, owner.grid.alpha};
}

/// Turbulence carries the hottest tail everywhere. Over a colder Maxwellian it would be steep.
double hottest(const Profile& temperature, const Case& given) {
  const Axis r = Axis::between(given.domain.r.low, given.domain.r.high, given.grid.r);
  double most = 0;
  for (int i = 0; i < r.count; ++i) most = greater(most, temperature.at(r.at(i)));
  return most;
}

/// The earlier planes of one species, each on the new grid in every direction but theta.
class Planes {
 public:
  Planes(const Earlier& earlier, const Case& given, const Geometry& geometry, bool of_ions)
      : reader_(earlier.reader),
        earlier_(earlier.given),
        given_(given),
        geometry_(geometry),
        first_mu_(of_ions ? 0 : earlier_.grid.mu),
        r_(radial_weights(earlier_, given)),
        alpha_(toroidal_weights(earlier_, given).transpose()) {
    const double temperature = hottest(
        of_ions ? Profile::temperature(given) : Profile::electron_temperature(given), given);
    v_ = v_weights(earlier_, given, temperature);
    mu_ = mu_weights(earlier_, given, temperature);
  }

  /// `m` counts the species' new points. `j` counts the earlier planes, and may pass the seam.
  const Plane& at(int m, int j) {
    if (std::exchange(held_mu_, m) != m) held_.clear();
    if (const auto found = held_.find(j); found != held_.end()) return found->second;
    const auto count = static_cast<int>(earlier_.grid.theta);
    const int turns = (j + count) / count - 1;
    Plane plane = interpolated(m, j - turns * count);
    if (turns != 0) twist(plane, turns);
    return held_[j] = std::move(plane);
  }

 private:
  [[nodiscard]] Plane interpolated(int m, int j) const {
    const Case::Points& grid = earlier_.grid;
    Plane read(grid.r, grid.v * grid.alpha);
    Plane sum = Plane::Zero(read.rows(), read.cols());
    for (Weights::InnerIterator term(mu_, m); term; ++term) {
      const std::size_t plane = size_of(first_mu_ + term.col(), grid.theta) + size_of(j);
      reader_.read("delta_f", size_of(plane, read.size()),
                   std::span(read.data(), size_of(read.size())));
      sum += term.value() * read;
    }
    Plane sites(grid.r, given_.grid.v * given_.grid.alpha);
    for (int i = 0; i < sites.rows(); ++i) {
      const Plane turned = site_of(sum, i, earlier_) * alpha_;
      site_of(sites, i, given_) = Plane(v_ * turned);
    }
    return r_ * sites;
  }

  /// f(theta + 2 pi, alpha) = f(theta, alpha + 2 pi q)
  void twist(Plane& plane, int turns) const {
    for (int i = 0; i < plane.rows(); ++i) {
      const Eigen::MatrixXd shift =
          toroidal_weights(given_, given_, 2 * pi * turns * geometry_.surface(i).q).transpose();
      site_of(plane, i, given_) = Plane(site_of(plane, i, given_) * shift);
    }
  }

  const CheckpointReader& reader_;
  const Case &earlier_, &given_;
  const Geometry& geometry_;
  Eigen::Index first_mu_;
  Weights r_, v_, mu_;
  Eigen::MatrixXd alpha_;
  int held_mu_ = -1;
  std::map<int, Plane> held_;
};

}  // namespace

void carry_distribution(const Earlier& earlier, const Case& given, const Geometry& geometry,
                        Backend& backend) {
  const Grid& grid = geometry.grid;
  const Weights theta = poloidal_weights(earlier.given, given);
  std::optional<Planes> planes;
  for (int m = 0; m < (earlier.given.has_kinetic_electrons() ? grid.mu : grid.ions); ++m) {
    if (m % grid.ions == 0) planes.emplace(earlier, given, geometry, m == 0);
    const int own_mu = geometry.first_mu + m % grid.ions;
    for (int j = 0; j < grid.theta.count; ++j) {
      Plane sum = Plane::Zero(grid.r.count, grid.by_cell(1));
      for (Weights::InnerIterator term(theta, grid.theta.first + j); term; ++term)
        sum += term.value() * planes->at(own_mu, term.index() - poloidal_reach);
      backend.write_distribution(grid.by_cell(grid.site(m, j, 0).index),
                                 std::span(sum.data(), size_of(sum.size())));
    }
  }
}

}  // namespace tercet::plasma
