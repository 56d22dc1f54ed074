#include "core/device/gpu_executor.cuh"
#include "plasma/engine.hpp"

namespace tercet::plasma {
namespace {

constexpr int tile_threads = 256;

__device__ void prefetch(const double* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/// A block is a tile of alpha, r and theta whose threads march along v together, so that most
/// neighbours are found in the first cache. Tiles that are neighbours run at about the same time.
template <unsigned Stage>
__global__ __launch_bounds__(tile_threads, 2) void sweep(const __grid_constant__ Tables tables,
                                                         const __grid_constant__ State state,
                                                         int lead) {
  const Grid& grid = tables.grid;
  const unsigned alpha_tiles = (grid.alpha.count - 1) / blockDim.x + 1;
  const int alpha = blockIdx.x % alpha_tiles * blockDim.x + threadIdx.x;
  const int j = blockIdx.x / alpha_tiles * blockDim.z + threadIdx.z;
  const int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (alpha >= grid.alpha.count || j >= grid.theta.count || i >= grid.r.count) return;
  march<Stage, double>(tables, state, {grid.site(blockIdx.z, j, i), alpha},
                       [&](int k, std::ptrdiff_t cell) {
                         if (k + lead >= grid.v.count) return;
                         cell += lead * grid.alpha.count;
                         prefetch(state.f[Stage] + cell + 2 * grid.alpha.count);
                         if (Stage > 0) prefetch(state.f[0] + cell);
                         if (Stage == 3) prefetch(state.f[1] + cell);
                         if (Stage == 3) prefetch(state.f[2] + cell);
                       });
}

}  // namespace

template <>
struct Sweep<GpuExecutor> {
  template <unsigned Stage, class V>
  static void run(const GpuExecutor& executor, const Tables& tables, const State& state) {
    const Grid& grid = tables.grid;
    const int in_alpha = grid.alpha.count % 16 == 0 ? 16 : lesser(grid.alpha.count, 16);
    const dim3 tile(in_alpha, 4, 4);
    const auto tiles = [](const Axis& axis, unsigned size) { return (axis.count - 1) / size + 1; };
    const dim3 blocks(tiles(grid.alpha, tile.x) * tiles(grid.theta, tile.z), tiles(grid.r, tile.y),
                      grid.mu);
    sweep<Stage><<<blocks, tile, 0, executor.stream()>>>(tables, state, 3);
  }
};

std::unique_ptr<Backend> make_gpu_backend(const Model& model, const Clock& clock,
                                          const Device& device) {
  return std::make_unique<Engine<GpuExecutor, double>>(model, clock, device);
}

}  // namespace tercet::plasma
