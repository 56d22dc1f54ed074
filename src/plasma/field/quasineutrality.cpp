#include "plasma/field/quasineutrality.hpp"

#include <Eigen/Dense>
#include <Eigen/SparseCholesky>
#include <complex>
#include <span>

#include "plasma/equilibrium/profiles.hpp"
#include "plasma/equilibrium/reference.hpp"
#include "plasma/field/gyroaverage.hpp"
#include "plasma/field/trapped.hpp"

namespace tercet::plasma {
namespace {

using Number = std::complex<double>;
using Banded = Eigen::SparseMatrix<Number>;
using Eigen::MatrixXcd, Eigen::MatrixXd, Eigen::VectorXd;

Banded diagonal(const VectorXd& values) { return Banded(values.cast<Number>().asDiagonal()); }

using Factors = Eigen::SimplicialLDLT<Banded, Eigen::Lower, Eigen::NaturalOrdering<int>>;

MatrixXcd inverse_of(const Banded& positive) {
  return Factors(positive).solve(MatrixXcd::Identity(positive.rows(), positive.cols()));
}

/// The operator band^-1 + direct.
struct BandedResponse {
  Banded band;
  VectorXd direct;

  [[nodiscard]] MatrixXcd dense() const {
    MatrixXcd response = inverse_of(band);
    response.diagonal() += direct;
    return response;
  }

  void write(BandRow* rows) const {
    const Factors factors(band);
    const Banded lower = factors.matrixL();
    const VectorXd pivots = factors.vectorD().real();
    for (int i = 0; i < direct.size(); ++i) {
      rows[i] = {{}, 1 / pivots[i], direct[i]};
      for (int d = 1; d <= lesser(i, BandRow::reach); ++d) {
        const Number element = lower.coeff(i, i - d);
        at(rows[i].lower, d - 1) = {element.real(), element.imag()};
      }
    }
  }
};

/// What the exact polarisation needs, for every mu.
struct Gyration {
  std::span<const BasicComplex<float>> rings;
  std::vector<double> held;  ///< by inner site: the integral over v of J f_M/T
};

std::vector<double> held_by_sites(const Case& given, const Geometry& geometry) {
  const Grid& grid = geometry.grid;
  const Reference reference(given);
  std::vector<double> held(size_of(grid.ions, grid.points()));
#pragma omp parallel for
  for (int n = 0; n < grid.ions * grid.points(); ++n) {
    const Site site = grid.inner_site(n);
    const Node& node = geometry.node(site);
    const MuPoint& mu = geometry.mu(site.mu);
    for (int k = 0; k < grid.v.count; ++k) {
      at(held, n) += mu.weight * node.jacobian / geometry.surface(site.r).temperature *
                     reference.local({grid.r.at(site.r), node.field, grid.v.at(k), mu.mu});
    }
  }
  return held;
}

/// By point: the share of the electrons that answer the potential as Boltzmann's law has it. Of
/// hybrid ones, that is what the grid counts as passing.
std::vector<double> adiabatic_shares(const Case& given, const Geometry& geometry) {
  const Grid& grid = geometry.grid;
  std::vector<double> shares(size_of(grid.points()), 1);
  if (!grid.has_electrons()) return shares;
  const Reference reference(given, Species::electrons(given));
#pragma omp parallel for
  for (int point = 0; point < grid.points(); ++point) {
    double all = 0;
    double trapped = 0;
    for (int m = grid.ions; m < grid.mu; ++m) {
      const Site site = grid.inner_site(m * grid.points() + point);
      const MuPoint& mu = geometry.mu(m);
      const TrappedCells cells(grid.v, geometry.surface(site.r), geometry.node(site), mu.mu);
      for (int k = 0; k < grid.v.count; ++k) {
        const double own = mu.weight * reference.local(geometry.orbit(site, k));
        all += own;
        trapped += cells.share(k) * own;
      }
    }
    at(shares, point) -= trapped / all;
  }
  return shares;
}

/// One mode on one plane of theta. Every operator here carries the weight root_g, and is Hermitian.
class RadialProblem {
 public:
  RadialProblem(const Case& given, const Geometry& geometry, int j, int mode)
      : given_(given),
        geometry_(geometry),
        grid_(geometry_.grid),
        j_(j),
        mode_(mode),
        n_(geometry_.n(mode)) {}

  /// root_g n/T_i
  [[nodiscard]] VectorXd ions() const {
    return by_r([&](const Site& site) {
      const Surface& surface = geometry_.surface(site.r);
      return geometry_.node(site).root_g * surface.density / surface.temperature;
    });
  }

  /// root_g n/T_e
  [[nodiscard]] VectorXd electrons() const {
    return by_r([&](const Site& site) {
      const Surface& surface = geometry_.surface(site.r);
      return geometry_.node(site).root_g * surface.density /
             (given_.profiles.te_over_ti * surface.electron_temperature);
    });
  }

  /// Likewise, of those that are adiabatic.
  [[nodiscard]] VectorXd electrons(const std::vector<double>& shares) const {
    return electrons().cwiseProduct(
        by_r([&](const Site& site) { return at(shares, grid_.point_of(site)); }));
  }

  /// The weights of the flux-surface average.
  [[nodiscard]] VectorXd shares() const {
    return by_r([&](const Site& site) {
      return geometry_.node(site).root_g / geometry_.surface(site.r).area;
    });
  }

  /// The inverse of P + `electrons`, unless P is the exact one.
  [[nodiscard]] BandedResponse banded_response(const VectorXd& electrons) const {
    if (given_.field.polarisation == Polarisation::long_wavelength)
      return {stiffness() + diagonal(electrons), VectorXd::Zero(electrons.size())};
    // Pade's P = N (K + N)^-1 K is dense, but Woodbury's identity leaves only a band to factorise.
    const VectorXd both = ions() + electrons;
    const VectorXd ratio = both.cwiseQuotient(ions());
    const Banded scaled = diagonal(ratio) * Banded(stiffness() * diagonal(ratio));
    return {scaled + diagonal(ratio.cwiseProduct(electrons)), both.cwiseInverse()};
  }

  /// The exact form does not quite annihilate constants, which long zonal waves would feel.
  [[nodiscard]] MatrixXcd exact_response(const VectorXd& electrons,
                                         const Gyration& gyration) const {
    if (n_ == 0) return banded_response(electrons).dense();
    return inverse_of(exact_polarisation(gyration) + diagonal(electrons));
  }

  /// P, for n = 0.
  [[nodiscard]] MatrixXd zonal_polarisation() const {
    const Banded k = stiffness();
    if (given_.field.polarisation == Polarisation::long_wavelength) return MatrixXcd(k).real();
    return ions().asDiagonal() * (inverse_of(k + diagonal(ions())) * k).real();
  }

 private:
  template <class Value>
  [[nodiscard]] VectorXd by_r(Value value) const {
    VectorXd values(grid_.r.count);
    for (int i = 0; i < grid_.r.count; ++i) values[i] = value(grid_.site(0, j_, i));
    return values;
  }

  [[nodiscard]] Banded matrix(int rows, const std::vector<Eigen::Triplet<Number>>& terms) const {
    Banded result(rows, grid_.r.count);
    result.setFromTriplets(terms.begin(), terms.end());
    return result;
  }

  /// K, the form of the integral of root_g (n/B^2) |grad phi|^2. The radial gradient is taken on
  /// the faces: a centred one would leave the shortest zonal wave with no polarisation.
  [[nodiscard]] Banded stiffness() const {
    constexpr std::array slopes{1. / 24, -27. / 24, 27. / 24, -1. / 24};
    constexpr std::array values{-1. / 16, 9. / 16, 9. / 16, -1. / 16};
    const Equilibrium& equilibrium = geometry_.equilibrium;
    std::vector<Eigen::Triplet<Number>> terms;
    for (int face = 0; face <= grid_.r.count; ++face) {
      const double r = grid_.r.low + face * grid_.r.spacing;
      const Metric m = equilibrium.at(r, grid_.theta.at(j_));
      const double density = Profile::density(given_).at(r / equilibrium.minor_radius());
      const double share = face == 0 || face == grid_.r.count ? 0.5 : 1;
      const double weight = sqrt(share * m.root_g * density * m.g_rr) / m.field;
      for (int k = 0; k < 4; ++k) {
        const auto [i, sign] =
            Reflected(face - 2 + k, grid_.r.count, geometry_.free_inner_wall && n_ == 0);
        terms.emplace_back(
            face, i,
            sign * weight * Number(at(slopes, k) / grid_.r.spacing, n_ * m.tilt * at(values, k)));
      }
    }
    const Banded gradient = matrix(grid_.r.count + 1, terms);
    return Banded(gradient.adjoint() * gradient) + diagonal(by_r([&](const Site& site) {
             const Metric m = geometry_.metric(j_, site.r);
             return m.root_g * geometry_.surface(site.r).density *
                    square(n_ * m.binormal / m.field);
           }));
  }

  /// The sum over mu of Y - G^H Y G, where Y is the integral over v of J f_M/T.
  [[nodiscard]] Banded exact_polarisation(const Gyration& gyration) const {
    Banded sum(grid_.r.count, grid_.r.count);
    for (int m = 0; m < grid_.ions; ++m) {
      const MuPoint& mu = geometry_.mu(m);
      std::vector<Eigen::Triplet<Number>> terms;
      const VectorXd held = by_r([&](const Site& site) {
        return at(gyration.held, m * grid_.points() + j_ * grid_.r.count + site.r);
      });
      for (int i = 0; i < grid_.r.count; ++i) {
        const std::ptrdiff_t centre = ring_diagonal(grid_, mu, j_ * grid_.r.count + i, mode_);
        for (int d = -mu.reach; d <= mu.reach; ++d) {
          const Complex z = widened(at(gyration.rings, centre + by_mode(grid_, d, 0)));
          if (grid_.r.holds(i + d)) terms.emplace_back(i, i + d, Number(z.re, z.im));
        }
      }
      const Banded ring = matrix(grid_.r.count, terms);
      sum += diagonal(held) - Banded(ring.adjoint() * Banded(diagonal(held) * ring));
    }
    return sum;
  }

  const Case& given_;
  const Geometry& geometry_;
  const Grid& grid_;
  int j_, mode_;
  double n_;
};

/// On each plane, phi = u + M^-1 c <phi>, where u = M^-1 sigma and c is the electrons' term. So
/// <phi> = (1 - the average of M^-1 c)^-1 <u>.
std::vector<double> zonal_responses(const Case& given, const Geometry& whole, const Axis& own) {
  const int count = whole.grid.r.count;
  std::vector<double> responses(size_of(own.count, count, count));
  const auto plane = [&](int j) {
    return Eigen::Map<MatrixXd>(&responses[size_of(j, count, count)], count, count);
  };
  MatrixXd feedback = MatrixXd::Identity(count, count);
  for (int j = 0; j < own.whole; ++j) {
    const RadialProblem problem(given, whole, j, 0);
    const MatrixXd answer = problem.banded_response(problem.electrons()).dense().real() *
                            problem.electrons().asDiagonal();
    feedback -= problem.shares().asDiagonal() * answer;
    if (own.holds(j - own.first)) plane(j - own.first) = answer;
  }
  const MatrixXd gain = feedback.inverse();
#pragma omp parallel for
  for (int j = 0; j < own.count; ++j) plane(j) *= gain;
  return responses;
}

/// With hybrid electrons phi is the same on each plane: (the sum of P)^-1 (the sum of sigma).
std::vector<double> hybrid_zonal_responses(const Case& given, const Geometry& whole,
                                           const Axis& own) {
  MatrixXd sum = MatrixXd::Zero(whole.grid.r.count, whole.grid.r.count);
  for (int j = 0; j < own.whole; ++j) sum += RadialProblem(given, whole, j, 0).zonal_polarisation();
  const MatrixXd planes = sum.inverse().replicate(1, own.count);
  return {planes.data(), planes.data() + planes.size()};
}

std::vector<BandRow> bands_on(const Case& given, const Geometry& planes) {
  const Grid& grid = planes.grid;
  const std::vector<double> shares = adiabatic_shares(given, planes);
  std::vector<BandRow> bands(size_of(grid.points(), grid.modes));
#pragma omp parallel for
  for (int n = 0; n < grid.theta.count * grid.modes; ++n) {
    const auto [j, mode] = ModeIndex(grid, static_cast<uint32_t>(n));
    const RadialProblem problem(given, planes, j, mode);
    problem.banded_response(problem.electrons(shares)).write(&bands[size_of(n, grid.r.count)]);
  }
  return bands;
}

std::vector<Complex> responses_on(const Case& given, const Geometry& planes,
                                  const Gyration& gyration) {
  const std::vector<double> shares = adiabatic_shares(given, planes);
  const Grid& grid = planes.grid;
  const int count = grid.r.count;
  std::vector<Complex> responses(size_of(grid.points(), count, grid.modes));
#pragma omp parallel for
  for (int n = 0; n < grid.theta.count * grid.modes; ++n) {
    const auto [j, mode] = ModeIndex(grid, static_cast<uint32_t>(n));
    const RadialProblem problem(given, planes, j, mode);
    const MatrixXcd response = problem.exact_response(problem.electrons(shares), gyration);
    for (int i = 0; i < count; ++i) {
      const std::ptrdiff_t row = (std::ptrdiff_t{j} * count + i) * count;
      for (int other = 0; other < count; ++other) {
        at(responses, by_mode(grid, row + other, mode)) = {response(i, other).real(),
                                                           response(i, other).imag()};
      }
    }
  }
  return responses;
}

}  // namespace

void invert_quasineutrality(const Case& given, Model& model) {
  const Grid& grid = model.geometry.grid;
  const Geometry whole(given);
  const Geometry planes =
      whole.part({.mu = {0, whole.grid.ions},
                  .theta = {grid.theta.first + grid.solved.first, grid.solved.count}});
  if (given.field.polarisation == Polarisation::exact) {
    const bool has_every_mu = grid.mu == whole.grid.mu;
    std::vector<BasicComplex<float>> rings;
    if (!has_every_mu) rings = ring_matrices(planes);
    model.responses = responses_on(
        given, planes, {has_every_mu ? model.rings : rings, held_by_sites(given, planes)});
  } else {
    model.bands = bands_on(given, planes);
  }
  if (!grid.has_zonal_mode()) return;
  model.zonal_responses = grid.has_electrons() ? hybrid_zonal_responses(given, whole, grid.theta)
                                               : zonal_responses(given, whole, grid.theta);
}

}  // namespace tercet::plasma
