#pragma once

#include <cstddef>

namespace tercet {

/// Moves bytes between a GPU and pinned host memory, beside the stages that the GPU is running.
class Courier {
 public:
  Courier() = default;
  Courier(const Courier&) = delete;
  Courier& operator=(const Courier&) = delete;
  virtual ~Courier() = default;

  /// Begins a round of copies, which follow the stages given so far. Returns pinned room for it,
  /// once the last round has no more need of it.
  virtual std::byte* begin(std::size_t bytes) = 0;
  /// Waits for the stages that the round follows.
  virtual void await_stages() = 0;

  virtual void fetch(void* pinned, const void* device, std::size_t bytes) = 0;
  /// Whether a fetch has ended. They are counted from 0 in each round.
  virtual bool fetched(std::size_t number) = 0;
  virtual void deliver(void* device, const void* pinned, std::size_t bytes) = 0;

  /// Stages given from now on follow the deliveries.
  virtual void end() = 0;
};

}  // namespace tercet
