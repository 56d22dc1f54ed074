#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace tercet::md::output {

/// Does tasks in order on a thread of its own. After one throws, the rest are dropped, and every
/// call here throws the same error.
class Worker {
 public:
  /// `capacity` counts the task in hand.
  explicit Worker(std::size_t capacity, const char* name = "write");
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  /// Finishes the tasks first.
  ~Worker();

  /// Waits for room.
  void submit(std::function<void()> task);
  /// Waits until every task is done.
  void drain();
  /// Only reports an error.
  void check();

 private:
  void work(const char* name);
  void wait_for_fewer_than(std::size_t count, std::unique_lock<std::mutex>& lock);

  std::size_t capacity_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::function<void()>> tasks_;
  std::exception_ptr error_;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace tercet::md::output
