#pragma once

#include <limits>
#include <string>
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

  /// For a factor above zero.
  [[nodiscard]] Average times(double factor) const {
    return {factor * mean, factor * error, factor * first_half, factor * second_half};
  }
};

/// The error is half the difference between the halves.
Average with_halves(double mean, double first, double second);

/// Each value describes the interval that ends at its time. The error is half the difference
/// between the halves.
Average average_of_rates(const Series& rates, Range window);

/// Each value holds at its time. The error is the standard one, from the means of 8 batches.
Average average_of_signal(const Series& signal, Range window);

/// Likewise, of the signal's rate of change.
Average average_of_change(const Series& signal, Range window);

/// The warning for an average whose halves differ too much.
std::string unsettled(std::string_view name, const Average& average);

}  // namespace tercet::plasma::io
