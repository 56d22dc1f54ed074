#include "plasma/io/averages.hpp"

#include <algorithm>
#include <cmath>

#include "core/math.hpp"

namespace tercet::plasma::io {
namespace {

/// Weighs each interval by its overlap with the window.
double mean_over(const Series& rates, Range window) {
  double sum = 0;
  for (std::size_t i = 1; i < rates.times.size(); ++i) {
    const double overlap =
        std::min(rates.times[i], window.high) - std::max(rates.times[i - 1], window.low);
    if (overlap > 0) sum += overlap * rates.values[i];
  }
  return sum / window.width();
}

}  // namespace

Average average_of_rates(const Series& rates, Range window) {
  const double first = mean_over(rates, {window.low, window.middle()});
  const double second = mean_over(rates, {window.middle(), window.high});
  return {(first + second) / 2, std::abs(second - first) / 2, first, second};
}

Average average_of_signal(const Series& signal, Range window) {
  Series trapezoids = signal;
  for (std::size_t i = 1; i < signal.values.size(); ++i) {
    trapezoids.values[i] = (signal.values[i - 1] + signal.values[i]) / 2;
  }
  Average average = average_of_rates(trapezoids, window);
  constexpr int batches = 8;
  const double length = window.width() / batches;
  double scatter = 0;
  for (int batch = 0; batch < batches; ++batch) {
    const double start = window.low + batch * length;
    scatter += square(mean_over(trapezoids, {start, start + length}) - average.mean);
  }
  average.error = std::sqrt(scatter / (batches * (batches - 1)));
  return average;
}

}  // namespace tercet::plasma::io
