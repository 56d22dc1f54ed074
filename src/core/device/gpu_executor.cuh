#pragma once

#include <cuda/std/tuple>
#include <map>
#include <memory>

#include "core/device/cooperation.hpp"
#include "core/device/courier.hpp"
#include "core/device/cuda.cuh"
#include "core/device/device.hpp"
#include "core/device/warp.cuh"
#include "core/trace/scope.hpp"

namespace tercet {

/// Every kernel that an executor launches begins by asking its guard, and does nothing if that is
/// closed. It may have started before the kernels ahead of it have ended, and waits for them there.
struct Guard {
  const uint32_t* flag = nullptr;

  __device__ bool closed() const {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
    return flag != nullptr && *flag == 0;
  }
};

namespace kernels {

inline constexpr unsigned block = 128;
inline constexpr unsigned team_size = 512;

/// GCC cannot take the address of a kernel that has a pack of constant parameters.
template <class... Args>
using Pack = cuda::std::tuple<Args...>;

template <auto Stage, class... Args, class... More>
__device__ __forceinline__ auto call(const Pack<Args...>& pack, const More&... more) {
  return cuda::std::apply([&](const Args&... args) { return Stage(args..., more...); }, pack);
}

template <auto Stage, class... Args>
__global__ void once(Guard guard, const __grid_constant__ Pack<Args...> args) {
  if (!guard.closed()) call<Stage>(args);
}

template <auto Stage, class... Args>
__global__ __launch_bounds__(block) void for_each(Guard guard, uint32_t count,
                                                  const __grid_constant__ Pack<Args...> args) {
  if (guard.closed()) return;
  for (uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    call<Stage>(args, i);
  }
}

template <auto Stage, class... Args>
__global__ __launch_bounds__(team_size) void for_each_team(
    Guard guard, const __grid_constant__ Pack<Args...> args) {
  if (!guard.closed()) call<Stage>(args, Team{threadIdx.x, team_size}, uint32_t{blockIdx.x});
}

/// Leaves the block's sum with its first thread.
template <class Sum>
__device__ void sum_over_block(Sum& sum) {
  __shared__ double warps[block / warp_size][Sum::size];
  for (unsigned k = 0; k < Sum::size; ++k) {
    const double part = warp_sum(sum.terms[k]);
    if (threadIdx.x % warp_size == 0) warps[threadIdx.x / warp_size][k] = part;
  }
  __syncthreads();
  for (unsigned k = 0; k < Sum::size; ++k) {
    sum.terms[k] = 0;
    for (const auto& warp : warps) sum.terms[k] += warp[k];
  }
}

/// Where the blocks of a sum leave their parts. The last to arrive adds them up, in order.
struct SumScratch {
  static constexpr int most_terms = 16;
  double* parts;
  unsigned* arrived;
};

template <auto Stage, auto Finish, class... Args>
__device__ __forceinline__ void sum_over_grid(SumScratch scratch, uint32_t count,
                                              const Pack<Args...>& args) {
  using Sum = Summand<decltype(call<Stage>(args, count))>;
  static_assert(Sum::size <= SumScratch::most_terms);
  Sum own;
  for (uint32_t i = blockIdx.x * block + threadIdx.x; i < count; i += gridDim.x * block) {
    own.add(call<Stage>(args, i));
  }
  sum_over_block(own);
  bool last = false;
  if (threadIdx.x == 0) {
    for (unsigned k = 0; k < Sum::size; ++k)
      scratch.parts[k * gridDim.x + blockIdx.x] = own.terms[k];
    __threadfence();
    last = atomicInc(scratch.arrived, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();
  }
  if (__syncthreads_or(last) == 0) return;
  Sum all;
  for (unsigned part = threadIdx.x; part < gridDim.x; part += block) {
    for (unsigned k = 0; k < Sum::size; ++k)
      all.terms[k] += __ldcg(scratch.parts + k * gridDim.x + part);
  }
  sum_over_block(all);
  if (threadIdx.x == 0) call<Finish>(args, all.total());
}

template <auto Stage, auto Finish, class... Args>
__global__ __launch_bounds__(block) void sum(Guard guard, SumScratch scratch, uint32_t count,
                                             const __grid_constant__ Pack<Args...> args) {
  if (!guard.closed()) sum_over_grid<Stage, Finish>(scratch, count, args);
}

template <auto Stage, auto Finish, unsigned Blocks, class... Args>
__global__ __launch_bounds__(block,
                             Blocks) void resident_sum(Guard guard, SumScratch scratch,
                                                       uint32_t count,
                                                       const __grid_constant__ Pack<Args...> args) {
  if (!guard.closed()) sum_over_grid<Stage, Finish>(scratch, count, args);
}

}  // namespace kernels

/// Runs stages as kernels. CpuExecutor describes the interface.
class GpuExecutor {
 public:
  explicit GpuExecutor(const Device& device, LaunchShape shape = {});

  [[nodiscard]] std::unique_ptr<Memory> new_memory() const {
    return std::make_unique<GpuMemory>(main_.stream);
  }
  [[nodiscard]] std::unique_ptr<Courier> new_courier() const;

  /// For a kernel that is not a stage. Its first argument is its guard.
  template <class... Parameters, class... Args>
  void launch(void (*kernel)(Guard, Parameters...), unsigned blocks, unsigned threads,
              const Args&... args) {
    launch_sharing(kernel, blocks, threads, 0, args...);
  }

  /// Likewise, with `shared_bytes` of shared memory for each block.
  template <class... Parameters, class... Args>
  void launch_sharing(void (*kernel)(Guard, Parameters...), dim3 blocks, dim3 threads,
                      std::size_t shared_bytes, const Args&... args) {
    cudaLaunchAttribute early{.id = cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t config{blocks,   threads, shared_bytes,
                                    stream(), &early,  chaining_ ? 1U : 0U};
    check(cudaLaunchKernelEx(&config, kernel, guard_, args...), "launching a kernel");
  }

  /// For a library's kernels: where to launch them now.
  [[nodiscard]] cudaStream_t stream() const { return lane_->stream.get(); }
  [[nodiscard]] unsigned multiprocessors() const { return wave_ / most_resident; }
  /// Blocks for a loop that strides over `count` items.
  [[nodiscard]] unsigned blocks_for(std::size_t count, LaunchShape shape = {}) const {
    return static_cast<unsigned>(std::clamp<std::size_t>(
        (count + shape.threads - 1) / shape.threads, 1, shape.waves * wave_ / shape.threads));
  }

  template <auto Stage, class... Args>
  void once(const Args&... args) {
    const trace::Kernel scope(trace::kernel_name<Stage>());
    launch(kernels::once<Stage, Args...>, 1, 1, kernels::Pack<Args...>(args...));
  }

  template <auto Stage, class... Args>
  void for_each(uint32_t count, const Args&... args) {
    if (count == 0) return;
    const trace::Kernel scope(trace::kernel_name<Stage>());
    // A kernel with a guard is mostly closed, and then its blocks are all that it costs.
    const LaunchShape shape{shape_.threads, guard_.flag != nullptr ? 1 : shape_.waves};
    launch(kernels::for_each<Stage, Args...>, blocks_for(count, shape), shape_.threads, count,
           kernels::Pack<Args...>(args...));
  }

  template <auto Stage, class... Args>
  void for_each_team(uint32_t count, const Args&... args) {
    if (count == 0) return;
    const trace::Kernel scope(trace::kernel_name<Stage>());
    launch(kernels::for_each_team<Stage, Args...>, count, kernels::team_size,
           kernels::Pack<Args...>(args...));
  }

  template <auto Stage, auto Finish, class... Args>
  void sum(uint32_t count, const Args&... args) {
    const trace::Kernel scope(trace::kernel_name<Stage>());
    launch(kernels::sum<Stage, Finish, Args...>, blocks_for(count, sum_shape), kernels::block,
           lane_->scratch, count, kernels::Pack<Args...>(args...));
  }

  /// Likewise, for a stage that needs many registers. Only `Blocks` go to each multiprocessor, and
  /// all fit there at once.
  template <auto Stage, auto Finish, unsigned Blocks, class... Args>
  void resident_sum(uint32_t count, const Args&... args) {
    const trace::Kernel scope(trace::kernel_name<Stage>());
    launch(kernels::resident_sum<Stage, Finish, Blocks, Args...>,
           std::min(blocks_for(count, sum_shape), Blocks * multiprocessors()), kernels::block,
           lane_->scratch, count, kernels::Pack<Args...>(args...));
  }

  void prefix_sum(const uint32_t* counts, uint32_t* starts, uint32_t count);
  void when(const uint32_t* flag, const std::function<void()>& stages);
  void side_by_side(const std::function<void()>& urgent, const std::function<void()>& other);
  void repeat(uint32_t key, const std::function<void()>& stages);
  void repeat_while(uint32_t key, const uint32_t* flag, const uint64_t* turns,
                    const std::function<void()>& stages, const std::function<void()>& each_turn);
  void forget() {
    graphs_.clear();
    loops_.clear();
  }

  template <class T>
  static T peek(const T* /*value*/, T otherwise) {
    return otherwise;
  }

  ExportReader export_array(std::size_t size, const std::function<void(double*)>& stages);

 private:
  struct Lane {
    Stream stream;
    kernels::SumScratch scratch{};
  };

  /// Fixed, since the order of a sum follows from it.
  static constexpr LaunchShape sum_shape{kernels::block, 1};

  static constexpr unsigned most_resident = 2048;  ///< threads on a multiprocessor

  LaunchShape shape_;
  unsigned wave_;  ///< the threads that the GPU holds at once
  Lane main_{Stream(false)};
  Lane side_{Stream(true)};
  Lane* lane_ = &main_;
  Guard guard_;
  bool chains_ = false;    ///< whether guards can wait
  bool chaining_ = false;  ///< while a graph is recorded, which is where it saves time
  GpuMemory memory_{main_.stream};
  uint32_t* tile_sums_;
  std::map<uint32_t, Graph> graphs_, loops_;
};

}  // namespace tercet
