// Owners for CUDA's streams, stream-ordered memory and graphs.
#pragma once

#include <cuda_runtime.h>

#include <functional>
#include <vector>

#include "core/device/memory.hpp"

namespace tercet {

/// Throws, naming what was being done, unless `status` is success.
void check(cudaError_t status, const char* doing);

class Stream {
 public:
  /// The blocks of an urgent stream start ahead of those waiting in others.
  explicit Stream(bool urgent = false);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  [[nodiscard]] cudaStream_t get() const { return stream_; }
  /// Later work here waits for what `other` holds now. While recording, this forks or joins.
  void wait_for(const Stream& other) const;

 private:
  cudaStream_t stream_ = nullptr;
  cudaEvent_t mark_ = nullptr;
};

class GpuMemory final : public Memory {
 public:
  /// Blocks come from the stream's pool, or if not `stream_ordered` from calls that stop the GPU.
  explicit GpuMemory(const Stream& stream, bool stream_ordered = true)
      : stream_(stream.get()), stream_ordered_(stream_ordered) {}
  ~GpuMemory() override;

 protected:
  void* allocate_bytes(std::size_t size) override;
  const void* share_bytes(const void* data, std::size_t size) override;
  void copy_bytes(void* to, const void* from, std::size_t size) override;
  void zero_bytes(void* data, std::size_t size) override;

 private:
  cudaStream_t stream_;
  bool stream_ordered_;
  std::vector<void*> blocks_;
  std::size_t allocated_ = 0;
};

/// Kernel launches, recorded once and replayed at the cost of one.
class Graph {
 public:
  Graph(const Stream& stream, const std::function<void()>& launches);
  /// A replay repeats the launches for as long as a flag in the GPU's memory is set.
  Graph(const Stream& stream, const unsigned* flag, const std::function<void()>& launches);
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph();

  void replay() const;

 private:
  /// Takes over `recording`.
  void build(cudaGraph_t recording);

  cudaStream_t stream_;
  cudaGraphExec_t graph_ = nullptr;
};

/// The number of blocks of `kernel` that the GPU holds at once.
template <class Kernel>
unsigned resident_blocks(Kernel kernel, unsigned threads, std::size_t shared_bytes,
                         int multiprocessors) {
  int each = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, static_cast<int>(threads),
                                                      shared_bytes),
        "sizing a kernel");
  return static_cast<unsigned>(each * multiprocessors);
}

}  // namespace tercet
