// Averages over records that are unevenly spaced. Each record stands for the steps since the one
// before, so with a record at every step these are plain averages.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "md/output/columns.hpp"

namespace tercet::md::output {

/// Over the steps after `origin`.
class Averages {
 public:
  explicit Averages(const Record& origin);
  /// From `flattened`, whose order is part of a checkpoint's format.
  explicit Averages(const std::vector<double>& flat);
  [[nodiscard]] std::vector<double> flattened() const;

  void add(const Record& record);

  [[nodiscard]] uint64_t samples() const { return samples_; }
  [[nodiscard]] uint64_t steps() const { return last_step_ - first_step_; }
  [[nodiscard]] double duration() const { return last_time_ - first_time_; }
  [[nodiscard]] const std::vector<double>& means() const { return means_; }
  /// Root mean square deviations from the means.
  [[nodiscard]] std::vector<double> fluctuations() const;
  /// Per ps, of a line fitted to a column. With one sample there is none, and this is 0.
  [[nodiscard]] double slope(std::size_t column) const;
  /// In 1e-9 m²/s, from the slope of a line fitted to the mean square displacement in time.
  [[nodiscard]] double diffusion_coefficient(std::size_t type) const;

 private:
  uint64_t first_step_, last_step_;
  double first_time_, last_time_;
  uint64_t samples_ = 0;
  double mean_time_ = 0;
  double time_squares_ = 0;
  std::vector<double> means_;
  /// Weighted sums of products of deviations: with itself, and with that of the time.
  std::vector<double> squares_, time_products_;
};

/// The last of a run's records, and the averages of those after a step.
struct Track {
  Record last;
  std::optional<Averages> averages;

  void add(Record record, uint64_t averages_from);
  [[nodiscard]] bool has_averages() const { return averages && averages->samples() > 0; }
};

/// Over the last `window` steps. The first record only marks where the steps begin.
class RollingAverages {
 public:
  explicit RollingAverages(uint64_t window) : window_(greater<uint64_t>(window, 1)) {}

  void add(const Record& record);
  [[nodiscard]] const std::deque<Record>& records() const { return records_; }
  /// Zeros until there has been a step.
  [[nodiscard]] std::vector<double> means() const;

 private:
  uint64_t window_;
  std::deque<Record> records_;
};

}  // namespace tercet::md::output
