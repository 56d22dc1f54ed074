// Ways to take a share of an array. As with tallies, they are atomic on a GPU, and each CPU thread
// owns what it writes.
#pragma once

#include "core/device/portable.hpp"

namespace tercet {

/// Raises a counter, and returns what it was.
template <class Count>
TERCET_INLINE Count claim(Count& counter, Count amount) {
#ifdef __CUDA_ARCH__
  using Word = std::conditional_t<sizeof(Count) == 8, unsigned long long, unsigned>;
  return atomicAdd(reinterpret_cast<Word*>(&counter), Word{amount});
#else
  return (counter += amount) - amount;
#endif
}

/// Returns what the word was. Once it is set, it must not change.
TERCET_INLINE uint64_t set_if_zero(uint64_t& word, uint64_t value) {
  if (const uint64_t seen = word; seen != 0) return seen;
#ifdef __CUDA_ARCH__
  return atomicCAS(reinterpret_cast<unsigned long long*>(&word), 0, value);
#else
  word = value;
  return 0;
#endif
}

}  // namespace tercet
