#pragma once

#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>

#include "transport/sharing/batch.hpp"

namespace tercet::transport {

/// Makes a Hand, on the thread that will use it.
using Hire = std::function<std::unique_ptr<Hand>()>;

/// One rank's hands. Each has a thread of its own, which leaves the caller's free to talk to other
/// ranks and to write files. `collect` and `take_tallies` throw what a hand has thrown.
class Crew {
 public:
  Crew(int hands, Hire hire);
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  void give(std::vector<Batch> batches);
  /// Those that are done. If there are none, it waits up to so many seconds for one.
  std::vector<Batch> collect(double patience);
  /// The events that the hands have told of since the last call.
  uint64_t take_progress() { return progress_.exchange(0); }

  /// Asks for the batches back as soon as may be, until `take_tallies`.
  void halt() { halting_ = true; }
  /// What was scored since the last call. Every batch must have been collected.
  Tallies take_tallies();

 private:
  void work(int team);
  void run(int hands);

  Hire hire_;
  std::mutex mutex_;
  std::condition_variable ordered_, answered_;
  std::deque<Batch> waiting_;
  std::vector<Batch> done_;
  Tallies tallies_;
  uint64_t audit_ = 0;  ///< counts the calls for tallies
  int audited_ = 0;     ///< hands that have answered the last
  int team_ = -1;       ///< OpenMP may give fewer threads than were asked for
  std::exception_ptr failure_;
  std::atomic<uint64_t> progress_ = 0;
  std::atomic<bool> halting_ = false, dismissed_ = false;
  std::thread thread_;
};

}  // namespace tercet::transport
