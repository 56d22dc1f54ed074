#pragma once

#include <limits>
#include <vector>

#include "plasma/case.hpp"

namespace tercet::plasma::io {

inline constexpr double missing = std::numeric_limits<double>::quiet_NaN();

struct Series {
  std::vector<double> times, values;
};

/// Over a window.
struct Average {
  double mean = missing, error = missing;
  double first_half = missing, second_half = missing;
};

/// Each value describes the interval that ends at its time. The error is half the difference
/// between the halves.
Average average_of_rates(const Series& rates, Range window);

/// Each value holds at its time. The error is the standard one, from the means of 8 batches.
Average average_of_signal(const Series& signal, Range window);

}  // namespace tercet::plasma::io
