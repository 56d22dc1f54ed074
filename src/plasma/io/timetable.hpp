#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

#include "plasma/case.hpp"

namespace tercet::plasma::io {

/// When a run takes its samples: number 0 at the start, and number `intervals()` at the end.
class Timetable {
 public:
  explicit Timetable(const Case& given)
      : end_(given.time.end),
        interval_(given.output.interval),
        // A remainder that is only round-off makes no interval of its own.
        intervals_(
            static_cast<std::size_t>(std::clamp(std::ceil(end_ / interval_ - 1e-6), 1.0, 1e12))),
        planes_(given.output.planes) {}

  [[nodiscard]] std::size_t intervals() const { return intervals_; }

  [[nodiscard]] double time(std::size_t sample) const {
    return sample == intervals_ ? end_ : static_cast<double>(sample) * interval_;
  }

  /// Whether a run whose last sample was at `sampled` has more to take.
  [[nodiscard]] bool goes_past(double sampled) const { return end_ - sampled > 1e-12 * end_; }

  /// The next for a run that stands at `now`, whatever its timetable was. Past the last if none.
  [[nodiscard]] std::size_t next(double sampled, double now) const {
    if (!goes_past(sampled)) return intervals_ + 1;
    std::size_t sample = std::min(intervals_, static_cast<std::size_t>(now / interval_));
    while (sample < intervals_ &&
           (time(sample) < now || time(sample) <= sampled + 1e-6 * interval_))
      ++sample;
    return sample;
  }

  /// Whether the sample is the first at or after one of the evenly spaced planes.
  [[nodiscard]] bool has_plane(std::size_t sample) const {
    return sample > 0 && sample * planes_ / intervals_ > (sample - 1) * planes_ / intervals_;
  }

 private:
  double end_, interval_;
  std::size_t intervals_, planes_;
};

}  // namespace tercet::plasma::io
