#include <gtest/gtest.h>

#include <complex>

#include "orbits.hpp"
#include "plasma/equilibrium/reference.hpp"
#include "rig.hpp"

namespace tercet::plasma {
namespace {

TEST(PlasmaEquilibrium, SurfacesAreConcentricCirclesWithTheGivenSafetyFactor) {
  const Equilibrium equilibrium(small_cyclone().equilibrium);
  Noise noise(4);
  for (int trial = 0; trial < 50; ++trial) {
    const double r = 90 + 80 * noise();
    const Metric m = equilibrium.at(r, 4 * noise());
    EXPECT_NEAR(std::hypot(m.major_radius - 500, m.height), r, 1e-10);
    EXPECT_NEAR(m.g_rr, 1, 1e-12);
    // B^zeta/B^theta
    const double x = r / 180;
    EXPECT_NEAR(500 / square(m.major_radius) * m.root_g / equilibrium.flux_slope(r),
                0.86 - 0.16 * x + 2.52 * x * x, 1e-12);
  }
}

TEST(PlasmaEquilibrium, MetricGivesTheGradientOfAlpha) {
  const Equilibrium equilibrium(small_cyclone().equilibrium);
  Noise noise(5);
  for (int trial = 0; trial < 50; ++trial) {
    const Metric m = equilibrium.at(90 + 80 * noise(), 3 * noise());
    // alpha = zeta - q theta, against R and Z.
    const Function q_theta = [&](const Point& p) {
      const double r = std::hypot(p[0] - 500, 100 * p[1]);
      const double half = std::tan(std::atan2(100 * p[1], p[0] - 500) / 2);
      return equilibrium.q(r) * 2 * std::atan(std::sqrt((500 - r) / (500 + r)) * half);
    };
    const Point slopes = gradient(q_theta, {m.major_radius, m.height / 100, 0, 0});
    const double r = std::hypot(m.major_radius - 500, m.height);
    EXPECT_NEAR(m.tilt, -(slopes[0] * (m.major_radius - 500) + slopes[1] / 100 * m.height) / r,
                1e-7);
    EXPECT_NEAR(std::hypot(m.tilt, m.binormal),
                std::hypot(slopes[0], slopes[1] / 100, 1 / m.major_radius), 1e-7);
  }
}

TEST(PlasmaEquilibrium, CanonicalMaxwellianIsConstantAlongOrbits) {
  Case given = small_cyclone();
  given.domain.r = {0.15, 0.85};
  const Equilibrium equilibrium(given.equilibrium);
  const Reference reference(given);
  Noise noise(6);
  int bounces = 0;
  for (int trial = 0; trial < 30; ++trial) {
    const double mu = 2 + 1.5 * noise();
    const Function energy = kinetic_energy(equilibrium, mu);
    const auto orbit = [&](const Point& p) {
      return Orbit{p[0], equilibrium.at(p[0], p[1]).field, p[3], mu};
    };
    const Point start{90 + 20 * noise(), 0, 0, 2 * noise()};
    Point p = start;
    double canonical = 0;
    double local = 0;
    for (int step = 0; step < 3000; ++step) {
      const auto ahead = [&](double time, const Point& rate) {
        return Point{p[0] + time * rate[0], p[1] + time * rate[1], 0, p[3] + time * rate[3]};
      };
      p = ahead(2, motion(equilibrium, energy, ahead(1, motion(equilibrium, energy, p))));
      const auto change = [&](auto value) {
        return std::abs((reference.*value)(orbit(p)) / (reference.*value)(orbit(start)) - 1);
      };
      canonical = std::max(canonical, change(&Reference::canonical));
      local = std::max(local, change(&Reference::local));
    }
    bounces += p[3] * start[3] < 0 ? 1 : 0;
    EXPECT_LT(canonical, 1e-3 * local) << trial;
  }
  EXPECT_GT(bounces, 3);
}

TEST(PlasmaGeometry, PointsInMuIntegrateAMaxwellianThatTheDriftHasMixed) {
  Case given = small_cyclone();
  given.domain.v_max = 5.4;
  given.grid.mu = 10;
  const Geometry geometry(given);
  const double k = pi * 10.25 / 5.4;
  // The integral of exp(-c mu) is 1/c. Poisson's sum on a disc leaves the alias of wavenumber 2 k,
  // and the tail beyond v_max is cut.
  for (const std::complex<double> c : {std::complex{2., 0.}, {1, 0}, {1, 2}, {1, 3}}) {
    std::complex<double> sum = 0;
    for (const MuPoint& point : geometry.mus) sum += point.weight * std::exp(-c * point.mu);
    const double alias =
        4 * k * std::sqrt(pi / 2 / std::abs(c)) * std::abs(std::exp(-2 * k * k / c));
    const double tail = std::abs(std::exp(-c * square(5.4) / 2.));
    EXPECT_LT(std::abs(sum / (2 * pi * geometry.grid.v.spacing) * c - 1.), 1.1 * (alias + tail))
        << c;
  }
}

}  // namespace
}  // namespace tercet::plasma
