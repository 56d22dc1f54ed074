#include <gtest/gtest.h>

#include "core/divisor.hpp"
#include "core/random.hpp"

namespace tercet {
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

TEST(Math, ADivisorAgreesWithDivision) {
  constexpr int most = std::numeric_limits<int>::max();
  std::vector<int> values{most, most - 1};
  for (int value = 1; value < 3000; ++value) values.push_back(value);
  for (int power = 1 << 30; power > 3000; power /= 2)
    values.insert(values.end(), {power - 1, power, power + 1});
  for (const int value : values) {
    // An error would show first just below the last multiple.
    const int last = most / value * value;
    for (const int n : {0, value - 1, value, last - 1, last, most}) {
      const auto [quotient, remainder] = Divisor(value).into(n);
      ASSERT_EQ(quotient, n / value) << n << '/' << value;
      ASSERT_EQ(remainder, n % value) << n << '/' << value;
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
}  // namespace tercet
