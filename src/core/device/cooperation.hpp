// How the threads of one stage work together, on the CPU and on a GPU.
#pragma once

#include <array>
#include <atomic>
#include <cstring>

#include "core/device/portable.hpp"

namespace tercet {

/// Returns the value before the addition.
TERCET_INLINE uint32_t atomic_add(uint32_t& sum, uint32_t value) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&sum, value);
#else
  return std::atomic_ref(sum).fetch_add(value, std::memory_order_relaxed);
#endif
}

TERCET_INLINE void atomic_add(int64_t& sum, int64_t value) {
#ifdef __CUDA_ARCH__
  tally_add(sum, value);
#else
  std::atomic_ref(sum).fetch_add(value, std::memory_order_relaxed);
#endif
}

/// Cheap when `value` is not the least, so every thread may offer one.
TERCET_INLINE void atomic_min(uint64_t& least, uint64_t value) {
#ifdef __CUDA_ARCH__
  if (value < least) atomicMin(reinterpret_cast<unsigned long long*>(&least), value);
#else
  const std::atomic_ref shared(least);
  uint64_t seen = shared.load(std::memory_order_relaxed);
  while (value < seen && !shared.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
#endif
}

/// Sets a flag that other threads may be setting too.
TERCET_INLINE void raise_flag(uint32_t& flag) {
#ifdef __CUDA_ARCH__
  flag = 1;
#else
  std::atomic_ref(flag).store(1, std::memory_order_relaxed);
#endif
}

/// The threads that share one item of work: a block on a GPU, or one thread alone.
struct Team {
  uint32_t rank = 0;
  uint32_t size = 1;

  /// Waits for all, and says whether any voted true.
  [[nodiscard]] TERCET_INLINE bool any(bool vote) const {
#ifdef __CUDA_ARCH__
    if (size > 1) return __syncthreads_or(vote) != 0;
#endif
    return size > 0 && vote;
  }

  TERCET_INLINE void wait() const { static_cast<void>(any(false)); }
};

/// A structure of nothing but doubles, as the array that executors sum.
template <class Total>
struct Summand {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): it may be a single double
  static constexpr unsigned size = sizeof(Total) / sizeof(double);
  std::array<double, size> terms{};

  TERCET_INLINE void add(const Total& total) {
    std::array<double, size> more;
    memcpy(&more, &total, sizeof(Total));
    for (unsigned k = 0; k < size; ++k) terms[k] += more[k];
  }

  [[nodiscard]] TERCET_INLINE Total total() const {
    Total result;
    memcpy(static_cast<void*>(&result), &terms, sizeof(Total));
    return result;
  }
};

}  // namespace tercet
