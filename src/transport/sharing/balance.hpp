#pragma once

#include <optional>
#include <vector>

namespace tercet::transport {

/// The sizes of batch that suit a device, in visits.
struct BatchLimits {
  double least;     ///< below which it is inefficient
  double most;      ///< for a hand of the mean speed or more
  double untimed;   ///< the most, while a rank's speed is unknown
  int depth;        ///< batches that a hand may hold, with the one that it is following
  int awaited = 0;  ///< how many of those a checkpoint may have to wait for, to their end
};

/// Sizes batches so that all ranks finish together. It forecasts the end from their measured speeds
/// and the work that they hold, and deals each hand a part of what it can do until then.
class Balance {
 public:
  /// `hands` is by rank. Times are in seconds, on any one clock.
  Balance(const std::vector<int>& hands, const BatchLimits& limits);

  /// The visits for a rank's next batch, of those `left`. Nothing if it holds enough.
  [[nodiscard]] std::optional<double> next(int rank, double left, double now) const;

  void dealt(int rank, double visits, double now);
  /// `seconds` is what the batch took, unless it was cut short.
  void returned(int rank, double visits, std::optional<double> seconds, double now);

  /// The batches that a rank holds.
  [[nodiscard]] int held_by(int rank) const { return at(rank).batches; }

 private:
  struct Rank {
    int hands = 1, batches = 0;
    double visits = 0;  ///< in those batches
    double since = 0;   ///< when it last began on some
    double last_dealt = 0;
    double timed_visits = 0, timed_seconds = 0;
    double speed = 0;  ///< of one hand, in visits per second; zero until it is timed
  };

  [[nodiscard]] const Rank& at(int rank) const { return ranks_[static_cast<std::size_t>(rank)]; }
  [[nodiscard]] double speed_of(const Rank& rank) const;
  [[nodiscard]] double backlog_of(const Rank& rank, double now) const;
  [[nodiscard]] double share_of(const Rank& rank, double left, double now) const;

  BatchLimits limits_;
  std::vector<Rank> ranks_;
  int hands_ = 0, timed_hands_ = 0;
  double timed_speed_ = 0;  ///< of those hands together
};

}  // namespace tercet::transport
