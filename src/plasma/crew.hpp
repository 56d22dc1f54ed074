#pragma once

#include "core/device/portable.hpp"
#ifdef __CUDACC__
#include "core/device/warp.cuh"
#endif

namespace tercet::plasma {

/// The threads that share a short sum: a GPU's warp, or a CPU's one thread. Each takes every
/// `size`th term from its `rank` on.
struct Crew {
  static constexpr int size = on_host() ? 1 : 32;
  int rank = 0;

  /// Every thread gets it.
  [[nodiscard]] TERCET_INLINE static double sum(double part) {
#ifdef __CUDA_ARCH__
    return warp_sum(part);
#else
    return part;
#endif
  }

  template <class T>
  TERCET_INLINE void write(T& to, const T& value) const {
    if (rank == 0) to = value;
  }
};

}  // namespace tercet::plasma
