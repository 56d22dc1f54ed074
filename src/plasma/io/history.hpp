// Averages of what a history has sampled.
#pragma once

#include <functional>

#include "plasma/io/outcome.hpp"

namespace tercet::plasma::io {

template <class Value>
Series series_of(const History& history, Value value) {
  Series series;
  for (const Sample& sample : history.samples) {
    series.times.push_back(sample.time);
    series.values.push_back(std::invoke(value, sample));
  }
  return series;
}

/// Over time.window.
struct Window {
  const Case& given;
  const History& history;

  /// Of `value(sample)`.
  template <class Value>
  [[nodiscard]] Average of(Value value) const {
    return average_of_signal(series_of(history, value), given.time.window);
  }

  /// Of `value(sample, i)`, and over the volume of output.r too.
  template <std::invocable<const Sample&, std::size_t> Value>
  [[nodiscard]] Average over_radius(Value value) const {
    const Axes& axes = history.axes;
    return of([&](const Sample& sample) {
      double sum = 0;
      double volume = 0;
      for (std::size_t i = 0; i < axes.r.size(); ++i) {
        if (!given.output.r.holds(axes.r[i])) continue;
        sum += axes.area[i] * value(sample, i);
        volume += axes.area[i];
      }
      return sum / volume;
    });
  }
  [[nodiscard]] Average over_radius(std::vector<double> Sample::* profile) const {
    return over_radius([=](const Sample& sample, std::size_t i) { return (sample.*profile)[i]; });
  }
};

}  // namespace tercet::plasma::io
