#include "plasma/transfer/weights.hpp"

namespace tercet::plasma {
namespace {

using Eigen::MatrixXd, Eigen::VectorXd;

VectorXd centres(Range range, uint32_t count, int beyond = 0) {
  const Axis axis = Axis::between(range.low, range.high, count);
  return VectorXd::NullaryExpr(axis.count + 2 * beyond, [&](Eigen::Index i) {
    return axis.at(static_cast<int>(i) - beyond);
  });
}

/// Lagrange's polynomials through six nodes, or through four near an end, where more would ring.
/// Rows are zero for places outside `known`.
MatrixXd polynomials(const VectorXd& nodes, const VectorXd& places, Range known) {
  const auto size = static_cast<int>(nodes.size());
  const double round_off = 1e-12 * known.width();
  MatrixXd weights = MatrixXd::Zero(places.size(), size);
  for (int row = 0; row < places.size(); ++row) {
    const double x = places[row];
    if (x < known.low - round_off || x > known.high + round_off) continue;
    if (int nearest = 0; (nodes.array() - x).abs().minCoeff(&nearest) <= round_off) {
      weights(row, nearest) = 1;
      continue;
    }
    const auto below = static_cast<int>((nodes.array() < x).count());
    const int count = lesser(lesser(below, size - below) >= 3 ? 6 : 4, size);
    const int first = clamped(below - count / 2, 0, size - count);
    for (int node = first; node < first + count; ++node) {
      double& weight = weights(row, node) = 1;
      for (int other = first; other < first + count; ++other) {
        if (other != node) weight *= (x - nodes[other]) / (nodes[node] - nodes[other]);
      }
    }
  }
  return weights;
}

/// For speeds, so that a polynomial times exp(-speed^2/2T) is interpolated exactly.
Weights over_maxwellian(MatrixXd weights, const VectorXd& nodes, const VectorXd& places,
                        double temperature) {
  for (int row = 0; row < places.size(); ++row) {
    for (int node = 0; node < nodes.size(); ++node) {
      if (weights(row, node) == 0) continue;
      weights(row, node) *=
          exp((nodes[node] - places[row]) * (nodes[node] + places[row]) / (2 * temperature));
    }
  }
  return weights.sparseView();
}

VectorXd speeds_of(const std::vector<MuPoint>& mus) {
  return VectorXd::NullaryExpr(std::ssize(mus),
                               [&](Eigen::Index m) { return sqrt(2 * at(mus, m).mu); });
}

/// Cosines and then sines, by point and harmonic.
MatrixXd waves(const Case& grid, const std::vector<uint32_t>& harmonics, double shift) {
  const auto count = std::ssize(harmonics);
  MatrixXd values(grid.grid.alpha, 2 * count);
  for (int a = 0; a < values.rows(); ++a) {
    const double alpha = 2 * pi * a / grid.grid.alpha / grid.domain.wedge + shift;
    for (int k = 0; k < count; ++k) {
      const Complex wave = phase(at(harmonics, k) * alpha);
      values(a, k) = wave.re;
      values(a, count + k) = wave.im;
    }
  }
  return values;
}

}  // namespace

// They depend on the velocity grid alone, so any plasma will do.
std::vector<MuPoint> mus_of(const Case& given) {
  const Case plain{
      .equilibrium = {.inverse_rho_star = 1e6, .aspect = 0.1, .q = {1}},
      .domain = {.r = {0.4, 0.6}, .v_max = given.domain.v_max},
      .grid = {.r = 8, .theta = 4, .alpha = 1, .v = given.grid.v, .mu = given.grid.mu}};
  return Geometry(plain).mus;
}

Weights radial_weights(const Case& earlier, const Case& given, bool of_faces) {
  const auto points = [&](const Case& own) -> VectorXd {
    const Range& r = own.domain.r;
    return of_faces ? VectorXd(VectorXd::LinSpaced(own.grid.r + 1, r.low, r.high))
                    : centres(r, own.grid.r);
  };
  const Range shared = shared_radii(earlier, given);
  const auto fading = [&](double distance, double Range::* end) {
    if (abs(earlier.domain.r.*end - given.domain.r.*end) < 1e-9) return 1.;
    return square(std::sin(pi / 2 * clamped(distance / (0.1 * shared.width()), 0., 1.)));
  };
  const VectorXd places = points(given);
  const VectorXd shares = places.unaryExpr([&](double x) {
    return fading(x - shared.low, &Range::low) * fading(shared.high - x, &Range::high);
  });
  return MatrixXd(shares.asDiagonal() * polynomials(points(earlier), places, shared)).sparseView();
}

Weights poloidal_weights(const Case& earlier, const Case& given) {
  const Range turn{-pi, pi};
  return polynomials(centres(turn, earlier.grid.theta, poloidal_reach),
                     centres(turn, given.grid.theta), turn)
      .sparseView();
}

Weights v_weights(const Case& earlier, const Case& given, double temperature) {
  const auto range = [](const Case& own) { return Range{-own.domain.v_max, own.domain.v_max}; };
  const VectorXd nodes = centres(range(earlier), earlier.grid.v);
  const VectorXd places = centres(range(given), given.grid.v);
  return over_maxwellian(polynomials(nodes, places, range(earlier)), nodes, places, temperature);
}

// Delta f is even in sqrt(2 mu), which gives the points nearest to zero neighbours on both sides.
Weights mu_weights(const Case& earlier, const Case& given, double temperature) {
  const VectorXd nodes = speeds_of(mus_of(earlier));
  const VectorXd places = speeds_of(mus_of(given));
  VectorXd mirrored(2 * nodes.size());
  mirrored << -nodes.reverse(), nodes;
  const MatrixXd both = polynomials(mirrored, places, {0, earlier.domain.v_max});
  return over_maxwellian(
      both.leftCols(nodes.size()).rowwise().reverse() + both.rightCols(nodes.size()), nodes, places,
      temperature);
}

MatrixXd toroidal_weights(const Case& earlier, const Case& given, double shift) {
  const uint32_t count = earlier.grid.alpha;
  if (shift == 0 && count == given.grid.alpha && earlier.domain.wedge == given.domain.wedge)
    return MatrixXd::Identity(count, count);
  const std::vector<uint32_t> harmonics = shared_harmonics(earlier, given);
  MatrixXd analysis = 2. / count * waves(earlier, harmonics, 0);
  analysis.col(0) /= 2;
  return waves(given, harmonics, shift) * analysis.transpose();
}

}  // namespace tercet::plasma
