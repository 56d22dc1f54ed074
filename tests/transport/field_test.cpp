#include "transport/support.hpp"

namespace tercet::transport {
namespace {

/// For an electron that leaves the origin along x in a field along z, it is centred at (0, r, 0).
double radius_of(double energy, double tesla) {
  return std::sqrt(energy * (energy + 2 * electron_mass)) / (0.299792458 * tesla);
}

TEST(Helix, IsTheExactPath) {
  const double r = radius_of(10, 2);
  const double across = 0.8;
  for (const Particle particle : {Particle::electron, Particle::positron}) {
    const Helix helix({.tesla = 2}, particle, 10);
    const double side = particle == Particle::electron ? 1 : -1;
    for (const float length : {1e-5F, 0.1F, 30.F, 500.F}) {
      const double angle = length / r;
      const auto [shift, direction] = helix.arc({0.8F, 0, 0.6F}, length);
      const Vec3d exact{across * r * std::sin(angle), side * across * r * (1 - std::cos(angle)),
                        0.6 * length};
      EXPECT_LT(norm(shift.as<double>() - exact), 1e-6 * length);
      const Vec3d tangent{across * std::cos(angle), side * across * std::sin(angle), 0.6};
      EXPECT_LT(norm(direction.as<double>() - tangent), 1e-6 * (1 + angle));
    }
  }
}

TEST(Helix, MeetsABoundaryWithinTheTolerance) {
  Geometry geometry;
  geometry.add_volume(geometry.solids().box({20, 1000, 1000}), 0, {});
  geometry.close();
  HostMemory memory;
  const Navigator navigator = geometry.navigator(memory);
  for (const float energy : {6.F, 10.F, 100.F, 1e5F}) {
    const Helix helix({.tesla = 1}, Particle::electron, energy);
    const Flight flight =
        CurvedFlight(helix, {{0, 0, 0}, {1, 0, 0}, 0}, 1e4F).fly(navigator, Place::world(), 100);
    const double r = radius_of(energy, 1);
    const Vec3d end = flight.position();
    ASSERT_TRUE(flight.crosses);
    EXPECT_NEAR(end.x, 20, 1e-9);
    EXPECT_NEAR(std::hypot(end.x, end.y - r), r, 1.1 * crossing_tolerance);
    EXPECT_NEAR(flight.length, r * std::asin(20 / r), 5 * crossing_tolerance);
  }
}

TEST(Helix, LeavesASurfaceBeforeItComesBack) {
  // The first chord points into the wall that the track is leaving. The track flies an arc of 2 a
  // r.
  Geometry geometry;
  geometry.add_volume(geometry.solids().box({1000, 10, 1000}), 0, {});
  geometry.close();
  HostMemory memory;
  const float a = 0.2F;
  const Helix helix({.tesla = 4}, Particle::electron, 1);
  const Flight flight =
      CurvedFlight(helix, {{0, 10 - 1e-8, 0}, {std::cos(a), -std::sin(a), 0}, 0}, 1e4F)
          .fly(geometry.navigator(memory), Place::world(), 100);
  ASSERT_TRUE(flight.crosses);
  EXPECT_NEAR(flight.length, 2 * a * radius_of(1, 4), 0.02);
  EXPECT_NEAR(flight.direction.y, std::sin(a), 0.02);
}

TEST(Helix, FindsAWallThatATightCoilOnlyDipsInto) {
  Geometry geometry;
  const double r = radius_of(1, 4);
  geometry.add_volume(geometry.solids().box({1000, 1.98 * r, 1000}), 0, {});
  geometry.close();
  HostMemory memory;
  const Helix helix({.tesla = 4}, Particle::electron, 1);
  for (int degrees = 0; degrees < 120; ++degrees) {
    const double phase = degrees * pi / 180;
    const Departure start{{r * std::sin(phase), r * (1 - std::cos(phase)), 0},
                          Vec3d{std::cos(phase), std::sin(phase), 0}.as<float>(),
                          0};
    const Flight flight =
        CurvedFlight(helix, start, 1e4F).fly(geometry.navigator(memory), Place::world(), 100);
    ASSERT_NEAR(flight.length, r * (std::acos(-0.98) - phase), 0.01) << degrees;
  }
}

using Field = OnEachDevice;

TEST_P(Field, ASlowSpiralGetsOut) {
  const Model model = load_gdml(data_file("materials.gdml"));
  const Results results = run(model,
                              {.gun = {Particle::electron, 0.1, {497, 0, 0}, Vec3d{1, 0, 2e-3}},
                               .field = {0, 0, 2},
                               .events = 1},
                              device());
  EXPECT_NEAR(results.escaped.mean, 0.1, 1e-9);
}

TEST_P(Field, BendsABeamByTheRightAngle) {
  const Model model = load_gdml(data_file("materials.gdml"));
  const Results results = run(model,
                              {.gun = {Particle::positron, 600, {0, 200, 0}, Vec3d{1, 0, 0}},
                               .field = {0, 0, -1},
                               .events = 1},
                              device());
  EXPECT_NEAR(results.events[0].exit_angle, std::asin(500 / radius_of(600, 1)), 1e-5);
}

TEST_P(Field, LoopersAreKilledCountedAndLocated) {
  const Model model = load_gdml(data_file("materials.gdml"));
  const Results results = run(model,
                              {.gun = {Particle::positron, 5, {200, 200, 0}, Vec3d{1, 0, 0}},
                               .field = {0, 0, 1},
                               .events = 3},
                              device());
  EXPECT_NEAR(results.killed.mean, 5, 1e-9);
  EXPECT_EQ(results.events[2].positrons_lost, 1);
  ASSERT_EQ(results.kills.size(), 1U);
  const Kills& kills = results.kills[0];
  EXPECT_EQ(kills.volume, "world");
  EXPECT_EQ(kills.fault, Fault::looping);
  EXPECT_EQ(kills.count, 3);
  EXPECT_NEAR(kills.energy, 15, 1e-6);
  const double r = radius_of(5, 1);
  EXPECT_NEAR(std::hypot(kills.example.position.x - 200, kills.example.position.y - 200 + r), r,
              0.5);
}

TERCET_ON_EACH_DEVICE(Field);

}  // namespace
}  // namespace tercet::transport
