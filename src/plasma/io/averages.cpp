#include "plasma/io/averages.hpp"

#include <fmt/format.h>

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

/// `rate(i)` describes the interval that ends at the signal's time `i`.
template <class Rate>
Average batched(const Series& signal, Range window, Rate rate) {
  Series rates = signal;
  for (std::size_t i = 1; i < signal.values.size(); ++i) rates.values[i] = rate(i);
  Average average = average_of_rates(rates, window);
  constexpr int batches = 8;
  const double length = window.width() / batches;
  double scatter = 0;
  for (int batch = 0; batch < batches; ++batch) {
    const double start = window.low + batch * length;
    scatter += square(mean_over(rates, {start, start + length}) - average.mean);
  }
  average.error = std::sqrt(scatter / (batches * (batches - 1)));
  return average;
}

}  // namespace

Average with_halves(double mean, double first, double second) {
  return {mean, std::abs(second - first) / 2, first, second};
}

Average average_of_rates(const Series& rates, Range window) {
  const double first = mean_over(rates, {window.low, window.middle()});
  const double second = mean_over(rates, {window.middle(), window.high});
  return with_halves((first + second) / 2, first, second);
}

Average average_of_signal(const Series& signal, Range window) {
  return batched(signal, window,
                 [&](std::size_t i) { return (signal.values[i - 1] + signal.values[i]) / 2; });
}

Average average_of_change(const Series& signal, Range window) {
  return batched(signal, window, [&](std::size_t i) {
    return (signal.values[i] - signal.values[i - 1]) / (signal.times[i] - signal.times[i - 1]);
  });
}

std::string unsettled(std::string_view name, const Average& average) {
  return fmt::format(
      "{} has not settled: the window's halves give {:.3g} and {:.3g}; use a later or longer "
      "time.window",
      name, average.first_half, average.second_half);
}

}  // namespace tercet::plasma::io
