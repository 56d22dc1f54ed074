// What a function needs in order to compile for both the CPU and the GPU.
#pragma once

#include <algorithm>
#include <cstdint>

// TERCET_OUTLINE keeps rarely taken code out of a kernel's register budget.
#ifdef __CUDACC__
#define TERCET_INLINE __host__ __device__ __forceinline__
#define TERCET_OUTLINE __host__ __device__ __noinline__ inline
#else
#define TERCET_INLINE inline
#define TERCET_OUTLINE inline
#endif

// Unrolls the next loop fully if its count is a constant, so that its arrays stay in registers.
#ifdef __CUDA_ARCH__
#define TERCET_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__) || defined(__clang__)
#define TERCET_UNROLL
#else
#define TERCET_UNROLL _Pragma("GCC unroll 24")
#endif

namespace tercet {

using std::int32_t, std::int64_t, std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;

TERCET_INLINE constexpr bool on_host() {
#ifdef __CUDA_ARCH__
  return false;
#else
  return true;
#endif
}

/// Updates of a tally. GPU threads share tallies, so these are atomic there; each CPU thread
/// owns the tallies that it writes.
TERCET_INLINE void tally_add(int64_t& sum, int64_t value) {
#ifdef __CUDA_ARCH__
  atomicAdd(reinterpret_cast<unsigned long long*>(&sum), static_cast<unsigned long long>(value));
#else
  sum += value;
#endif
}

TERCET_INLINE void tally_max(uint64_t& largest, uint64_t value) {
#ifdef __CUDA_ARCH__
  atomicMax(reinterpret_cast<unsigned long long*>(&largest), value);
#else
  largest = std::max(largest, value);
#endif
}

}  // namespace tercet
