#include "transport/math.hpp"

#include <gtest/gtest.h>

#include "core/random.hpp"

namespace tercet::transport {
namespace {

TEST(Math, SmallArgumentsKeepTheirDigits) {
  for (int i = 0; i < 2000; ++i) {
    for (const double sign : {-1, 1}) {
      const auto x = static_cast<float>(sign * 0.99 * std::pow(0.99, i));
      EXPECT_NEAR(exp_minus_1(x) / std::expm1(double{x}), 1, 2e-6) << x;
      EXPECT_NEAR(log_1_plus(x) / std::log1p(double{x}), 1, 2e-6) << x;
    }
  }
}

TEST(Math, DeflectsByTheAngleAsked) {
  Random random(1, 0);
  for (int i = 0; i < 1000; ++i) {
    const Vec3f axis = i < 2 ? Vec3f{0, 0, i == 0 ? 1.F : -1.F} : random.isotropic();
    const SinCos angle = from_versine(2 * random.uniform());
    const Vec3f turned = deflected(axis, perpendicular(axis, random.azimuth()), angle);
    EXPECT_NEAR(dot(turned, axis), angle.cos, 1e-6);
    EXPECT_NEAR(norm(turned), 1, 1e-6);
  }
}

}  // namespace
}  // namespace tercet::transport
