#pragma once

#include <map>
#include <set>
#include <span>

#include "core/device/gpu_activity.hpp"
#include "core/io/json.hpp"
#include "core/trace/journal.hpp"

namespace tercet::trace {

/// Sums events as they come, in memory that does not grow with the run. Stages count from the
/// first recorded step on: on a GPU by its kernels' times, and on the CPU by their scopes.
class Profile {
 public:
  /// `bandwidth` is the device's limit in bytes per second.
  Profile(bool on_gpu, double bandwidth) : on_gpu_(on_gpu), bandwidth_(bandwidth) {}

  void add(std::span<const ThreadEvents> logs);
  void add(std::span<const GpuActivity> activities);

  /// Call this while nothing is recorded. The time until the next recorded step is left out.
  void skip_gap();

  /// The `profile` of summary.json.
  [[nodiscard]] Json json();

 private:
  struct Cost {
    std::uint64_t calls = 0, nanoseconds = 0;
  };
  using Costs = std::map<std::string_view, Cost>;
  struct StageCost {
    std::uint64_t nanoseconds = 0;
    double bytes = 0;
    Costs kernels;
  };

  [[nodiscard]] std::uint64_t nanoseconds() const {
    return earlier_ + (end_ > start_ ? end_ - start_ : 0);
  }
  void close_scope(int thread, const Event& end);
  /// Moves all but the latest `kept` of the GPU's intervals into `busy_`.
  void fold_intervals(std::size_t kept);
  [[nodiscard]] Json json_of(const StageCost& stage, double seconds) const;
  static Json json_of(const Costs& costs, double scale);

  bool on_gpu_;
  double bandwidth_;
  std::uint64_t start_ = std::numeric_limits<std::uint64_t>::max(), end_ = 0;
  std::uint64_t earlier_ = 0;               ///< the nanoseconds recorded before the last gap
  std::map<int, std::vector<Event>> open_;  ///< each thread's scopes
  std::set<int> stepping_threads_;
  std::map<std::string_view, StageCost> stages_;
  Costs host_;
  const char* unit_ = "step";
  double units_ = 0;

  std::vector<std::pair<std::uint64_t, std::uint64_t>> intervals_;
  std::uint64_t busy_ = 0, busy_until_ = 0;
};

}  // namespace tercet::trace
