// What the plasma's own kernels share.
#pragma once

#include "core/device/gpu_executor.cuh"

namespace tercet::plasma {

__device__ inline void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

inline unsigned tiles_over(int count, unsigned size) { return (count - 1) / size + 1; }

inline unsigned blocks_of_warps(int warps) { return tiles_over(warps, kernels::block / warp_size); }

/// Whether a kernel was compiled for Ampere or later, with its copies and its FP64 tensor cores.
template <class Kernel>
bool is_for_ampere(Kernel* kernel) {
  cudaFuncAttributes compiled{};
  check(cudaFuncGetAttributes(&compiled, kernel), "asking about a kernel");
  return compiled.ptxVersion >= 80;
}

/// Lets a kernel have all of a multiprocessor's shared memory, and returns how much that is.
template <class Kernel>
int claim_shared_memory(Kernel* kernel) {
  int device = 0;
  int bytes = 0;
  check(cudaGetDevice(&device), "asking for the GPU");
  check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device),
        "asking about the GPU");
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes),
        "reserving shared memory");
  return bytes;
}

}  // namespace tercet::plasma
