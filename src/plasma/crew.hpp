#pragma once

#include "core/device/portable.hpp"

namespace tercet::plasma {

/// The threads that share a short sum: a GPU's warp, or a CPU's one thread. Each takes every
/// `size`th term from its `rank` on.
struct Crew {
  static constexpr int size = on_host() ? 1 : 32;
  int rank = 0;

  /// Every thread gets it.
  [[nodiscard]] TERCET_INLINE static double sum(double part) {
#ifdef __CUDA_ARCH__
    for (int step = size / 2; step > 0; step /= 2) part += __shfl_xor_sync(~0U, part, step);
#endif
    return part;
  }

  template <class T>
  TERCET_INLINE void write(T& to, const T& value) const {
    if (rank == 0) to = value;
  }
};

}  // namespace tercet::plasma
