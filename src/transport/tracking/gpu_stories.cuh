// Puts a GPU's journal in order, and lets the host's threads fetch their own parts of it.
#pragma once

#include <algorithm>
#include <bit>
#include <memory>
#include <utility>
#include <vector>

#include "core/device/cuda.cuh"
#include "core/trace/scope.hpp"
#include "transport/tracking/backends.hpp"

namespace tercet::transport {

inline constexpr unsigned journal_threads = 256;

/// A thread's own stream and pinned memory, so that its copies wait for no kernel.
class Landing {
 public:
  ~Landing() { cudaFreeHost(records_); }

  std::span<const Record> fetch(const Record* from, std::size_t count) {
    if (count > size_) {
      cudaFreeHost(std::exchange(records_, nullptr));
      size_ = 0;
      const std::size_t wanted = count + count / 4;
      tercet::check(cudaMallocHost(&records_, wanted * sizeof(Record)), "pinning memory for hits");
      size_ = wanted;
    }
    tercet::check(cudaMemcpyAsync(records_, from, count * sizeof(Record), cudaMemcpyDeviceToHost,
                                  stream_.get()),
                  "copying hits");
    tercet::check(cudaStreamSynchronize(stream_.get()), "copying hits");
    return {records_, count};
  }

 private:
  Stream stream_;
  Record* records_ = nullptr;
  std::size_t size_ = 0;
};

/// Room for gathered records, which any thread may be the last to hold.
class Shelf final : public Stories {
 public:
  /// The GPU writes straight to one that is `on_host`.
  Shelf(std::size_t room, bool on_host) : size(room), on_host_(on_host) {
    const std::size_t bytes = room * sizeof(Record);
    tercet::check(on_host ? cudaMallocHost(&records, bytes) : cudaMalloc(&records, bytes),
                  "allocating memory for hits");
  }
  Shelf(const Shelf&) = delete;
  ~Shelf() override { on_host_ ? cudaFreeHost(records) : cudaFree(records); }

  [[nodiscard]] std::span<const Record> read(Slice part) const override {
    if (on_host_) return {records + part.first, part.count};
    thread_local Landing landing;
    return landing.fetch(records + part.first, part.count);
  }

  const std::size_t size;
  Record* records = nullptr;

 private:
  bool on_host_;
};

static __global__ void gather_kernel(const __grid_constant__ Journal journal, uint32_t count,
                                     const uint32_t* starts, Record* gathered) {
  const uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) journal.gather(index, starts, gathered);
}

static __global__ void collect_kernel(const __grid_constant__ Journal journal, CellSum* list) {
  journal.collect(blockIdx.x * blockDim.x + threadIdx.x, list);
}

inline void collect_cells(const Journal& journal, CellSum* list, const Stream& stream) {
  const trace::Kernel scope("collect_cells");
  const uint32_t blocks = (journal.table_mask + 1) / journal_threads;
  collect_kernel<<<blocks, journal_threads, 0, stream.get()>>>(journal, list);
}

/// Shelves are used again once nobody reads from them, since a large one takes long to allocate.
class Shelves {
 public:
  std::shared_ptr<const Stories> gather(const Journal& journal, uint32_t count,
                                        const uint32_t* starts, const Stream& stream) {
    const std::shared_ptr<Shelf> shelf = free_shelf(count);
    {
      const trace::Kernel scope("gather_records");
      const uint32_t blocks = (count + journal_threads - 1) / journal_threads;
      gather_kernel<<<blocks, journal_threads, 0, stream.get()>>>(journal, count, starts,
                                                                  shelf->records);
    }
    tercet::check(cudaGetLastError(), "launching a kernel");
    tercet::check(cudaStreamSynchronize(stream.get()), "gathering hits");
    return shelf;
  }

 private:
  static constexpr std::size_t most_kept = 32;
  static constexpr std::size_t smallest = 1U << 13U;

  static bool fits_on_gpu(std::size_t size) {
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    tercet::check(cudaMemGetInfo(&free_bytes, &total_bytes), "asking for free memory");
    return size * sizeof(Record) + total_bytes / 4 < free_bytes;
  }

  /// The smallest that will do. Sizes are powers of two, so that few are ever made.
  std::shared_ptr<Shelf> free_shelf(std::size_t count) {
    const std::size_t size = std::bit_ceil(std::max<std::size_t>(count, smallest));
    for (const auto& shelf : shelves_) {
      if (shelf.use_count() == 1 && shelf->size >= size && shelf->size <= 4 * size) return shelf;
    }
    if (shelves_.size() >= most_kept || !fits_on_gpu(size))
      std::erase_if(shelves_, [](const auto& shelf) { return shelf.use_count() == 1; });
    // The host takes those that are not worth a copy, and what slow readers leave no room for.
    const bool on_host = size == smallest || !fits_on_gpu(size);
    const auto after = std::ranges::upper_bound(shelves_, size, {}, &Shelf::size);
    return *shelves_.insert(after, std::make_shared<Shelf>(size, on_host));
  }

  std::vector<std::shared_ptr<Shelf>> shelves_;  ///< by size
};

}  // namespace tercet::transport
