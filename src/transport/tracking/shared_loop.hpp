#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

#include "transport/tracking/tracer.hpp"

namespace tercet::transport {

/// What came of one caller's primaries, among those that were followed with them.
struct Share {
  std::shared_ptr<const Harvest> harvest;
  Slice primaries;
  Slice events;         ///< the caller's event 0 became the first of these
  bool on_gpu = false;  ///< whether a SharedLoop followed them

  [[nodiscard]] std::span<const CellDeposit> cells() const;
};

/// Follows a list whose events count from zero, by itself.
Share follow_alone(Tracer& tracer, std::span<const Primary> primaries);

/// A thread that runs one Tracer for many callers. Whatever they have submitted while it was busy
/// goes into the next list, so a GPU is fuller the more it is needed.
class SharedLoop {
 public:
  /// The arguments are a Tracer's, which is made before this returns.
  SharedLoop(const Model& model, const Settings& settings, const Device& device,
             const Recording& recording);

  /// `primaries` must stay as they are until the share is ready. Their events count from zero.
  std::future<Share> submit(std::span<const Primary> primaries);

  [[nodiscard]] double usual_most_energy() const { return tracer_.usual_most_energy(); }

 private:
  struct Request {
    std::span<const Primary> primaries;
    double energy;
    std::promise<Share> promise;
  };

  std::vector<Request> next_requests(const std::stop_token& stop);
  void serve(std::span<Request> requests);

  Tracer tracer_;
  std::mutex mutex_;
  std::condition_variable_any submitted_;
  std::deque<Request> waiting_;
  std::jthread thread_;
};

}  // namespace tercet::transport
