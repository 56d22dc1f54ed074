#pragma once

namespace tercet {

inline constexpr unsigned warp_size = 32;
inline constexpr unsigned all_lanes = 0xffffffff;

template <class T>
__device__ T warp_sum(T value) {
  for (unsigned step = warp_size / 2; step > 0; step /= 2) {
    value += __shfl_xor_sync(all_lanes, value, step);
  }
  return value;
}

}  // namespace tercet
