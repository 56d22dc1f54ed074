#include "transport/sharing/crew.hpp"

#include <omp.h>

#include <chrono>
#include <utility>

#include "core/stopwatch.hpp"

namespace tercet::transport {

Crew::Crew(int hands, Hire hire) : hire_(std::move(hire)), thread_([this, hands] { run(hands); }) {}

Crew::~Crew() {
  {
    const std::scoped_lock lock(mutex_);
    dismissed_ = true;
  }
  ordered_.notify_all();
  thread_.join();
}

/// The threads are OpenMP's, so that its variables place them.
void Crew::run(int hands) {
#pragma omp parallel num_threads(hands)
  try {
    work(omp_get_num_threads());
  } catch (...) {
    const std::scoped_lock lock(mutex_);
    if (!failure_) failure_ = std::current_exception();
    answered_.notify_one();
  }
}

void Crew::work(int team) {
  const Hand::GoOn go_on = [this](uint32_t events) {
    if (dismissed_) throw std::runtime_error("the run was given up");
    progress_ += events;
    return !halting_;
  };
  const std::unique_ptr<Hand> hand = hire_();
  std::unique_lock lock(mutex_);
  team_ = team;
  for (uint64_t audit = 0;; answered_.notify_one()) {
    ordered_.wait(lock, [&] { return dismissed_ || audit != audit_ || !waiting_.empty(); });
    if (dismissed_) return;
    if (std::exchange(audit, audit_) != audit_) {
      tallies_.add(hand->take_tallies());
      ++audited_;
      continue;
    }
    Batch batch = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    const Stopwatch clock;
    hand->follow(batch, go_on);
    batch.seconds = clock.seconds();
    lock.lock();
    done_.push_back(std::move(batch));
  }
}

void Crew::give(std::vector<Batch> batches) {
  for (Batch& batch : batches) {
    const std::scoped_lock lock(mutex_);
    waiting_.push_back(std::move(batch));
    ordered_.notify_one();
  }
}

std::vector<Batch> Crew::collect(double patience) {
  std::unique_lock lock(mutex_);
  answered_.wait_for(lock, std::chrono::duration<double>(patience),
                     [&] { return failure_ || !done_.empty(); });
  if (failure_) std::rethrow_exception(failure_);
  return std::exchange(done_, {});
}

Tallies Crew::take_tallies() {
  std::unique_lock lock(mutex_);
  ++audit_;
  audited_ = 0;
  ordered_.notify_all();
  answered_.wait(lock, [&] { return failure_ || audited_ == team_; });
  if (failure_) std::rethrow_exception(failure_);
  halting_ = false;
  return std::exchange(tallies_, {});
}

}  // namespace tercet::transport
