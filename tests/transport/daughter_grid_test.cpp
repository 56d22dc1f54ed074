#include "transport/support.hpp"

namespace tercet::transport {
namespace {

// The boxes overlap, crowd in one corner, and are far from the origin, where FP32 is coarse.
TEST(DaughterGrid, LocatesPointsAsATestOfEveryDaughterDoes) {
  Random random(3, 0);
  const auto within = [&](double size) {
    return size * Vec3d{random.uniform(), random.uniform(), random.uniform()};
  };
  Geometry geometry;
  std::vector<Daughter> daughters;
  std::vector<Vec3d> halves;
  for (uint32_t k = 0; k < 500; ++k) {
    halves.push_back(Vec3d{0.5, 0.5, 0.5} + within(4));
    daughters.push_back({geometry.add_volume(geometry.solids().box(halves.back()), k, {}),
                         {.shift = Vec3d{9e4, -7e4, 0} + within(k < 100 ? 10 : 100)}});
  }
  geometry.add_volume(geometry.solids().box({1e5, 1e5, 1e5}), 500, daughters);
  geometry.close();
  HostMemory memory;
  const Navigator navigator = geometry.navigator(memory);
  ASSERT_NE(navigator.volume_at(Place::world()).grid, DaughterGrid::none);

  for (uint32_t n = 0; n < 100'000; ++n) {
    // Just inside or outside a corner.
    const Vec3d corner = (n % 2 == 0 ? 1. : -1.) * halves[n % 500];
    const Vec3d point =
        daughters[n % 500].frame.shift + corner + within(2e-6) - Vec3d{1e-6, 1e-6, 1e-6};
    uint32_t last = 500;
    for (uint32_t k = 0; k < 500; ++k) {
      if (largest_of(absolute(point - daughters[k].frame.shift) - halves[k]) < 0) last = k;
    }
    ASSERT_EQ(navigator.volume_at(navigator.locate(Place::world(), point)).label, last) << n;
  }
}

}  // namespace
}  // namespace tercet::transport
