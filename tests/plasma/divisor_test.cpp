#include "plasma/divisor.hpp"

#include <gtest/gtest.h>

#include <limits>
#include <vector>

namespace tercet::plasma {
namespace {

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

}  // namespace
}  // namespace tercet::plasma
