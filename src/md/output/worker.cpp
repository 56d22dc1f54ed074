#include "md/output/worker.hpp"

#include <utility>

#include "core/trace/scope.hpp"

namespace tercet::md::output {

Worker::Worker(std::size_t capacity, const char* name)
    : capacity_(capacity), thread_([this, name] { work(name); }) {}

Worker::~Worker() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

void Worker::submit(std::function<void()> task) {
  std::unique_lock lock(mutex_);
  wait_for_fewer_than(capacity_, lock);
  tasks_.push_back(std::move(task));
  lock.unlock();
  changed_.notify_all();
}

void Worker::drain() {
  std::unique_lock lock(mutex_);
  wait_for_fewer_than(1, lock);
}

void Worker::check() {
  const std::scoped_lock lock(mutex_);
  if (error_) std::rethrow_exception(error_);
}

void Worker::wait_for_fewer_than(std::size_t count, std::unique_lock<std::mutex>& lock) {
  const trace::Scope scope(tasks_.size() < count ? nullptr : "wait for output");
  changed_.wait(lock, [&] { return tasks_.size() < count; });
  if (error_) std::rethrow_exception(error_);
}

void Worker::work(const char* name) {
  trace::name_thread(name);
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [this] { return closing_ || !tasks_.empty(); });
    if (tasks_.empty()) return;
    std::function<void()> task = std::exchange(tasks_.front(), nullptr);
    lock.unlock();
    std::exception_ptr error;
    try {
      const trace::Scope scope(name);
      task();
    } catch (...) {
      error = std::current_exception();
    }
    task = nullptr;
    lock.lock();
    tasks_.pop_front();
    if (error) {
      error_ = error;
      tasks_.clear();
    }
    changed_.notify_all();
  }
}

}  // namespace tercet::md::output
