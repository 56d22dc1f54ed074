#include "transport/sharing/balance.hpp"

#include <algorithm>

namespace tercet::transport {

Balance::Balance(const std::vector<int>& hands, const BatchLimits& limits) : limits_(limits) {
  for (const int count : hands) {
    ranks_.push_back({.hands = count});
    hands_ += count;
  }
}

/// One that is not timed yet is taken to be like those that are.
double Balance::speed_of(const Rank& rank) const {
  if (rank.speed > 0) return rank.speed;
  return timed_hands_ > 0 ? timed_speed_ / timed_hands_ : 1;
}

double Balance::backlog_of(const Rank& rank, double now) const {
  const double done = timed_hands_ > 0 ? rank.hands * speed_of(rank) * (now - rank.since) : 0;
  return std::max(0., rank.visits - done);
}

/// What each of a rank's hands can do, beyond its backlog, until all are expected to finish.
double Balance::share_of(const Rank& rank, double left, double now) const {
  double work = left;
  double speed = 0;
  for (const Rank& other : ranks_) {
    work += backlog_of(other, now);
    speed += other.hands * speed_of(other);
  }
  return work * speed_of(rank) / speed - backlog_of(rank, now) / rank.hands;
}

std::optional<double> Balance::next(int rank, double left, double now) const {
  const Rank& own = at(rank);
  if (own.batches >= own.hands * limits_.depth) return std::nullopt;
  if (hands_ == 1) return limits_.most;
  const double most = own.speed > 0 ? limits_.most * std::min(1., own.speed / speed_of({}))
                                    : std::min(limits_.most, limits_.untimed);
  // The end is far off, which spares a pass over all ranks.
  if (left > 8 * hands_ * std::max(limits_.most, own.last_dealt)) return most;
  const double share = share_of(own, left, now);
  // A batch that waits here might have kept a hand of another rank from idling.
  if (own.batches >= own.hands && share < own.last_dealt) return std::nullopt;
  const double wanted = share <= 2 * limits_.least ? share : share / (2 * limits_.depth);
  return std::min(most, std::max(wanted, limits_.least / 8));
}

void Balance::dealt(int rank, double visits, double now) {
  Rank& own = ranks_[static_cast<std::size_t>(rank)];
  if (own.batches++ == 0) own.since = now;
  own.visits += visits;
  own.last_dealt = visits;
}

void Balance::returned(int rank, double visits, std::optional<double> seconds, double now) {
  Rank& own = ranks_[static_cast<std::size_t>(rank)];
  own.visits = --own.batches > 0 ? own.visits - visits : 0;
  own.since = now;
  if (!(seconds > 0.)) return;
  // Each hand's last few batches count, so a speed that changes is followed.
  const double kept = 1 - 0.25 / own.hands;
  own.timed_visits = kept * own.timed_visits + visits;
  own.timed_seconds = kept * own.timed_seconds + *seconds;
  const double speed = own.timed_visits / own.timed_seconds;
  if (own.speed == 0) timed_hands_ += own.hands;
  timed_speed_ += own.hands * (speed - own.speed);
  own.speed = speed;
}

}  // namespace tercet::transport
