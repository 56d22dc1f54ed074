#include "plasma/equilibrium/spline.hpp"

#include <Eigen/SparseCholesky>
#include <algorithm>
#include <cmath>
#include <limits>

namespace tercet::plasma {
namespace {

using Sparse = Eigen::SparseMatrix<double>;
using Rows = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Weights = Knots::Weights;

/// Cox and de Boor's recurrence, at the share `t` of an interval.
Weights raised(const Weights& lower, std::size_t degree, double t) {
  Weights higher{};
  const auto d = static_cast<double>(degree);
  for (std::size_t k = 0; k < degree; ++k) {
    const double share = (static_cast<double>(k) + 1 - t) / d;
    higher[k] += share * lower[k];
    higher[k + 1] += (1 - share) * lower[k];
  }
  return higher;
}

Weights differenced(const Weights& lower, double spacing) {
  Weights slopes{};
  for (std::size_t k = 0; k < Knots::support; ++k)
    slopes[k] = ((k > 0 ? lower[k - 1] : 0) - lower[k]) / spacing;
  return slopes;
}

Eigen::Index index(std::size_t count) { return static_cast<Eigen::Index>(count); }

/// The least of |design c - y|^2 + |penalty c|^2, where the penalty takes differences of c.
struct LeastSquares {
  Sparse design, penalty;
  Eigen::SimplicialLDLT<Sparse, Eigen::Lower, Eigen::NaturalOrdering<int>> factors;

  LeastSquares(const Knots& knots, std::span<const double> x, Smoothing smoothing)
      : design(index(x.size()), index(knots.size())),
        penalty(index(knots.size() - smoothing.order), index(knots.size())) {
    std::vector<Eigen::Triplet<double, Eigen::Index>> terms;
    for (std::size_t i = 0; i < x.size(); ++i) {
      const Knots::Basis basis = knots.at(x[i]);
      for (std::size_t k = 0; k < Knots::support; ++k)
        terms.emplace_back(index(i), index(basis.first + k), basis.value[k]);
    }
    design.setFromTriplets(terms.begin(), terms.end());

    Weights stencil{
        std::sqrt(static_cast<double>(x.size()) / static_cast<double>(knots.intervals))};
    for (std::size_t k = 0; k < smoothing.order; ++k)
      stencil = differenced(stencil, knots.spacing() / smoothing.length);
    terms.clear();
    for (Eigen::Index row = 0; row < penalty.rows(); ++row) {
      for (std::size_t k = 0; k <= smoothing.order; ++k)
        terms.emplace_back(row, row + index(k), stencil[k]);
    }
    penalty.setFromTriplets(terms.begin(), terms.end());
    factors.compute(Sparse(design.transpose() * design) + Sparse(penalty.transpose() * penalty));
  }

  [[nodiscard]] Eigen::MatrixXd solve(const Eigen::MatrixXd& y) const {
    return factors.solve(Eigen::MatrixXd(design.transpose() * y));
  }
};

Eigen::MatrixXd matrix_of(std::span<const double> y, std::size_t points) {
  return Eigen::Map<const Rows>(y.data(), index(points), index(y.size() / points));
}

}  // namespace

Knots::Basis Knots::at(double x) const {
  const double inside = x > range.low ? std::min(x, range.high) : range.low;
  const double place = (inside - range.low) / spacing();
  const std::size_t first = std::min(static_cast<std::size_t>(place), intervals - 1);
  const double t = place - static_cast<double>(first);
  const Weights cubic = raised(raised(raised({1}, 1, t), 2, t), 3, t);
  const Weights quartic = raised(cubic, 4, t);
  Basis basis{first, raised(quartic, 5, t), differenced(quartic, spacing()), {}};
  if (x == inside) basis.curvature = differenced(differenced(cubic, spacing()), spacing());
  for (std::size_t k = 0; k < support; ++k) basis.value[k] += (x - inside) * basis.slope[k];
  return basis;
}

Spline::Spline(const Knots& knots, std::span<const double> x, std::span<const double> y,
               Smoothing smoothing)
    : knots_(knots), columns_(y.size() / x.size()), coefficients_(knots.size() * columns_) {
  Eigen::Map<Rows>(coefficients_.data(), index(knots.size()), index(columns_)) =
      LeastSquares(knots, x, smoothing).solve(matrix_of(y, x.size()));
}

// The slight penalty only settles the four coefficients that the points leave free.
Spline Spline::through(Range range, std::size_t points, std::span<const double> y) {
  const Knots knots{range, points - 1};
  std::vector<double> x(points);
  for (std::size_t i = 0; i < points; ++i)
    x[i] = range.low + static_cast<double>(i) * knots.spacing();
  return {knots, x, y, {5, 0.15 * knots.spacing()}};
}

double Spline::likeliest_length(const Knots& knots, std::span<const double> x,
                                std::span<const double> y, std::size_t order, Range lengths) {
  constexpr int trials = 32;
  const Eigen::MatrixXd data = matrix_of(y, x.size());
  double best = lengths.high;
  double least = std::numeric_limits<double>::infinity();
  for (int trial = 0; trial <= trials; ++trial) {
    const double length = lengths.high * std::pow(lengths.low / lengths.high, 1.0 * trial / trials);
    const LeastSquares problem(knots, x, {order, length});
    const Eigen::MatrixXd fit = problem.solve(data);
    const double misfit = Eigen::MatrixXd(problem.design * fit - data).squaredNorm() +
                          Eigen::MatrixXd(problem.penalty * fit).squaredNorm();
    // -2 ln(likelihood), but for a constant. The floor keeps round-off from deciding.
    const double deviance =
        static_cast<double>(x.size() - order) * std::log(misfit + 1e-12) +
        problem.factors.vectorD().array().log().sum() -
        static_cast<double>(2 * order * (knots.size() - order)) * std::log(length);
    if (!(deviance < least)) continue;
    least = deviance;
    best = length;
  }
  return best;
}

double Spline::value(double x, std::size_t column) const {
  const Knots::Basis basis = knots_.at(x);
  return sum(basis.first, basis.value, column);
}

double Spline::slope(double x, std::size_t column) const {
  const Knots::Basis basis = knots_.at(x);
  return sum(basis.first, basis.slope, column);
}

}  // namespace tercet::plasma
