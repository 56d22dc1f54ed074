// The exact properties of the discrete flow and stencil, on the kernels that runs use.
#include "plasma/vlasov/stencil.hpp"

#include "devices.hpp"
#include "orbits.hpp"
#include "plasma/equilibrium/reference.hpp"
#include "rig.hpp"

namespace tercet::plasma {
namespace {

/// Leaves only -A[U] delta f.
void freeze_and_drop_reference(Model& model) {
  Rig::freeze_field(model);
  for (Background& own : model.background) own = {0, 0, 0, own.inverse_jacobian};
}

Case with_step(Case given, double step) {
  given.time.step = step;
  return given;
}

/// Grid-scale noise in r and mu, and either in theta or in both theta and alpha.
void set_random_potential(const Rig& rig, bool axisymmetric) {
  Noise noise(1);
  std::vector<double> by_point(size_of(rig.grid().sites()));
  for (double& value : by_point) value = noise();
  const int planes = rig.grid().theta.count;
  rig.set_potential([&](const Column& column) {
    const Site within = rig.grid().site(column.mu, (column.theta + planes) % planes, column.r);
    return 0.03 * (axisymmetric ? at(by_point, within.index) : noise());
  });
}

/// Noise that is zero within the stencil's reach of the walls in r and v.
void set_random_distribution(const Rig& rig) {
  Noise noise(2);
  const auto inside = [](const Axis& axis, int k) {
    return axis.holds(k - 2) && axis.holds(k + 2);
  };
  rig.set_distribution([&](const Cell& cell) {
    return inside(rig.grid().r, cell.r) && inside(rig.grid().v, cell.v) ? noise() : 0;
  });
}

class WholeFlow {
 public:
  explicit WholeFlow(const Rig& rig) : rig_(rig) {
    const auto& [r, theta, alpha, force, force_by_v] = rig.state().flow;
    parts_ = {rig.columns(r), rig.columns(theta), rig.columns(alpha), rig.columns(force),
              rig.columns(force_by_v)};
  }

  Velocity<double> operator()(const Cell& cell) const {
    const std::size_t n = rig_.index(static_cast<const Column&>(cell));
    return {rig_.geometry().node(cell),
            {parts_.r[n], parts_.theta[n], parts_.alpha[n], parts_.force[n], parts_.force_by_v[n]},
            rig_.geometry().mu(cell.mu).mu,
            rig_.grid().v.at(cell.v)};
  }

 private:
  const Rig& rig_;
  Flow<std::vector<double>> parts_;
};

Cell moved(const Grid& grid, const Cell& cell, int r, int theta, int alpha = 0, int v = 0) {
  return {{grid.site(cell.mu, cell.theta + theta, cell.r + r),
           (cell.alpha + alpha + grid.alpha.count) % grid.alpha.count},
          cell.v + v};
}

/// A sum, against the sum of its terms' magnitudes.
struct Balance {
  long double sum = 0, magnitude = 0;

  void add(double term) {
    sum += term;
    magnitude += std::abs(term);
  }
  [[nodiscard]] double relative(long double less = 0) const {
    return static_cast<double>(std::abs(sum - less) / magnitude);
  }
};

/// The sums of J df/dt and of J f df/dt.
std::array<Balance, 2> balances(const Rig& rig) {
  const std::vector<double> f = rig.distribution();
  const std::vector<double> rates = rig.rates();
  std::array<Balance, 2> sums;
  rig.each_cell([&](const Cell& cell) {
    const std::size_t n = rig.index(cell);
    sums[0].add(rig.jacobian(cell) * rates[n]);
    sums[1].add(rig.jacobian(cell) * rates[n] * f[n]);
  });
  return sums;
}

double square_norm(const Rig& rig) {
  const std::vector<double> f = rig.distribution();
  Balance norm;
  rig.each_cell(
      [&](const Cell& cell) { norm.add(rig.jacobian(cell) * square(f[rig.index(cell)])); });
  return static_cast<double>(norm.sum);
}

using PlasmaStencil = DeviceTest;

TEST_P(PlasmaStencil, FlowHasNoDivergence) {
  const Rig rig(small_cyclone(), device(), Rig::freeze_field);
  const Grid& grid = rig.grid();
  set_random_potential(rig, false);
  set_random_distribution(rig);
  const WholeFlow flow(rig);
  double worst = 0;
  double largest = 0;
  rig.each_cell([&](const Cell& cell) {
    const auto slope = [](const Axis& axis, auto value) {
      return (8 * (value(1) - value(-1)) - (value(2) - value(-2))) / (12 * axis.spacing);
    };
    const std::array terms{
        slope(grid.r, [&](int d) { return flow(moved(grid, cell, d, 0)).r; }),
        slope(grid.theta, [&](int d) { return flow(moved(grid, cell, 0, d)).theta; }),
        slope(grid.alpha, [&](int d) { return flow(moved(grid, cell, 0, 0, d)).alpha; }),
        slope(grid.v, [&](int d) { return flow(moved(grid, cell, 0, 0, 0, d)).v; })};
    for (const double term : terms) largest = std::max(largest, std::abs(term));
    worst = std::max(worst, std::abs(terms[0] + terms[1] + terms[2] + terms[3]));
  });
  worst /= largest;
  EXPECT_GT(worst, 0);
  EXPECT_LT(worst, 1e-12);
  RecordProperty("divergence", testing::PrintToString(worst));
}

TEST_P(PlasmaStencil, ConservesParticlesAndNormInAnAxisymmetricField) {
  // Rows that fill whole vectors, part of one, and a single point.
  for (const uint32_t points : {12U, 32U, 7U, 1U}) {
    Case given = with_step(small_cyclone(), 1);
    given.grid.alpha = points;
    const Rig rig(given, device(), freeze_and_drop_reference);
    set_random_potential(rig, true);
    set_random_distribution(rig);
    for (const Balance& balance : balances(rig)) {
      EXPECT_LT(balance.relative(), 1e-13) << points;
      RecordProperty("balance", testing::PrintToString(balance.relative()));
    }
  }
}

TEST_P(PlasmaStencil, SourceLetsNoChargeThroughEitherWall) {
  for (const bool inner : {true, false}) {
    const auto net_gain = [&](double source_rate) {
      Case given = with_step(small_cyclone(), 1);
      given.source_rate = source_rate;
      const Rig rig(given, device());
      const Grid& grid = rig.grid();
      const auto near_wall = [&](const Site& site) {
        return inner ? site.r < 4 : site.r >= grid.r.count - 4;
      };
      Noise noise(3);
      rig.set_distribution([&](const Cell& cell) { return near_wall(cell) ? 1e-4 * noise() : 0; });
      const std::vector<double> rates = rig.rates();
      Balance charge;
      rig.each_cell([&](const Cell& cell) {
        charge.add(rig.geometry().mu(cell.mu).weight * rig.jacobian(cell) * rates[rig.index(cell)]);
      });
      return charge.relative();
    };
    EXPECT_GT(net_gain(0), 1e-5) << inner;
    EXPECT_LT(net_gain(0.05), 1e-13) << inner;
  }
}

TEST_P(PlasmaStencil, GhostPlanesContinueAWaveAlongTheFieldLine) {
  for (const uint32_t points : {7U, 12U, 16U, 64U}) {
    Case given = small_cyclone();
    given.grid.alpha = points;
    given.grid.v = 11;
    const Rig rig(given, device());
    const Grid& grid = rig.grid();
    const auto wave = [&](const Cell& cell) {
      const double theta = grid.theta.at(cell.theta);
      const double zeta = grid.alpha.at(cell.alpha) + rig.geometry().surface(cell.r).q * theta;
      const int n = grid.wedge * ((cell.v + 11 * cell.mu) % ((grid.alpha.count + 1) / 2));
      return std::cos(n * zeta - theta + cell.v);
    };
    rig.set_distribution(wave);
    const std::vector<double> f = rig.distribution();
    double worst = 0;
    rig.each_cell([&](const Cell& cell) {
      for (const int d : {-2, 2}) {
        const Cell other = moved(grid, cell, 0, d);
        worst = std::max(worst, std::abs(f[rig.index(other)] - wave(other)));
      }
    });
    EXPECT_LT(worst, 1e-11) << points;
  }
}

TEST_P(PlasmaStencil, ConservesThemInAnyFieldButForTheSeam) {
  const Rig rig(with_step(small_cyclone(), 1), device(), freeze_and_drop_reference);
  const Grid& grid = rig.grid();
  set_random_potential(rig, false);
  set_random_distribution(rig);
  const WholeFlow flow(rig);
  const std::vector<double> f = rig.distribution();
  std::array<long double, 2> seam{};
  rig.each_cell([&](const Cell& cell) {
    for (const auto& [d, weight] : {std::pair{-2, 1.}, {-1, -8.}, {1, 8.}, {2, -1.}}) {
      if (grid.theta.holds(cell.theta + d)) continue;
      const Cell ghost = moved(grid, cell, 0, d);
      const double out =
          weight / (24 * grid.theta.spacing) * (flow(cell).theta + flow(ghost).theta);
      seam[0] -= out * (f[rig.index(cell)] + f[rig.index(ghost)]);
      seam[1] -= out * f[rig.index(cell)] * f[rig.index(ghost)];
    }
  });
  const std::array sums = balances(rig);
  for (std::size_t k = 0; k < 2; ++k) {
    EXPECT_GT(sums[k].relative(), 1e-8);
    EXPECT_LT(sums[k].relative(seam[k]), 1e-13);
    RecordProperty("balance", testing::PrintToString(sums[k].relative(seam[k])));
  }
}

TEST_P(PlasmaStencil, NormFallsOnlyByTheErrorOfTheTimeStep) {
  const auto loss = [&](double step) {
    const Rig rig(with_step(small_cyclone(), step), device(), freeze_and_drop_reference);
    set_random_potential(rig, true);
    Noise noise(3);
    rig.set_distribution([&](const Cell&) { return noise(); });
    const double before = square_norm(rig);
    rig.backend().advance_to(0.2);
    return 1 - square_norm(rig) / before;
  };
  const std::array losses{loss(0.01), loss(0.005), loss(0.0025)};
  EXPECT_GT(losses[2], 0);
  EXPECT_GE(losses[0] / losses[1], 16);
  EXPECT_GE(losses[1] / losses[2], 16);
  RecordProperty("ratio", testing::PrintToString(losses[1] / losses[2]));
}

TEST_P(PlasmaStencil, DissipationConservesParticlesAndLowersTheNorm) {
  for (const auto direction :
       {&Case::Dissipation::r, &Case::Dissipation::theta, &Case::Dissipation::alpha}) {
    Case given = with_step(small_cyclone(), 1);
    given.dissipation.*direction = 0.5;
    const Rig rig(given, device(), freeze_and_drop_reference);
    set_random_distribution(rig);
    const auto [particles, norm] = balances(rig);
    EXPECT_LT(particles.relative(), 1e-13);
    EXPECT_LT(norm.sum / norm.magnitude, -0.01);
  }
}

/// The r.m.s. error of the rate against that of the equations of motion, with `points` in each
/// direction. The waves are periodic in the torus, so they test the twist at the seam too.
double truncation_error(uint32_t points, const Device& device) {
  Case given = with_step(small_cyclone(), 1);
  given.domain.wedge = 4;
  given.grid = {points, points, points, points, 1};
  const Rig rig(given, device, Rig::freeze_field);
  const Grid& grid = rig.grid();
  const Equilibrium& equilibrium = rig.geometry().equilibrium;
  const double mu = rig.geometry().mu(0).mu;
  const auto wave = [&](const Point& p, int m) {
    return std::cos(4 * (p[2] + equilibrium.q(p[0]) * p[1]) - m * p[1] + p[0] / 20);
  };
  const Function phi = [&](const Point& p) { return 0.2 * wave(p, 5); };
  const Function delta_f = [&](const Point& p) {
    return 1e-3 * wave(p, 6) * std::cos(p[3] / 2 + 1);
  };
  const Reference reference(given);
  const Function maxwellian = [&](const Point& p) {
    return reference.local({p[0], equilibrium.at(p[0], p[1]).field, p[3], mu});
  };
  const auto place = [&](const Cell& c) {
    return Point{grid.r.at(c.r), grid.theta.at(c.theta), grid.alpha.at(c.alpha), grid.v.at(c.v)};
  };
  rig.set_potential([&](const Column& column) { return phi(place({column, 0})); });
  rig.set_distribution([&](const Cell& cell) { return delta_f(place(cell)); });
  const std::vector<double> rates = rig.rates();

  double error = 0;
  double size = 0;
  const auto far_from_walls = [](const Axis& axis, int k) {
    return std::abs((k + 0.5) / axis.count - 0.5) < 0.375;
  };
  rig.each_cell([&](const Cell& cell) {
    if (cell.alpha % (grid.alpha.count / 4) != 0) return;
    if (!far_from_walls(grid.r, cell.r) || !far_from_walls(grid.v, cell.v)) return;
    const Point p = place(cell);
    const Point slope = gradient(delta_f, p);
    const Point drift = motion(equilibrium, phi, p);
    const double exact = -dot(motion(equilibrium, kinetic_energy(equilibrium, mu), p), slope) -
                         dot(drift, slope) - dot(drift, gradient(maxwellian, p));
    error += square(rates[rig.index(cell)] - exact);
    size += square(exact);
  });
  return std::sqrt(error / size);
}

TEST_P(PlasmaStencil, ConvergesAtFourthOrderToTheEquationsOfMotion) {
  const double coarse = truncation_error(24, device());
  const double fine = truncation_error(48, device());
  EXPECT_NEAR(std::log2(coarse / fine), 4, 0.2);
  EXPECT_LT(fine, 1e-3);
  RecordProperty("order", testing::PrintToString(std::log2(coarse / fine)));
}

TERCET_ON_EACH_DEVICE(PlasmaStencil);

}  // namespace
}  // namespace tercet::plasma
