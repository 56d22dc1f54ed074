#include "core/device/gpu_executor.cuh"
#include "plasma/engine.hpp"

namespace tercet::plasma {
namespace {

/// Three tiles on a multiprocessor leave each thread the registers for all of a cell's inputs.
constexpr int resident_tiles = 3;
/// How many cells ahead a thread has the second cache fetch.
constexpr int lead = 4;

__device__ void prefetch(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

/// A block is a tile of alpha, r and theta whose threads march along v. Tiles that are neighbours
/// run at about the same time, and find each other's cells in the second cache.
template <unsigned Stage>
__global__ __launch_bounds__(max_tile_threads,
                             resident_tiles) void sweep(const __grid_constant__ Tables tables,
                                                        const __grid_constant__ State state,
                                                        Span planes) {
  const Grid& grid = tables.grid;
  const unsigned alpha_tiles = (grid.alpha.count - 1) / blockDim.x + 1;
  const int alpha = blockIdx.x % alpha_tiles * blockDim.x + threadIdx.x;
  const int j = planes.first + blockIdx.x / alpha_tiles * blockDim.z + threadIdx.z;
  const int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (alpha >= grid.alpha.count || j >= planes.end() || i >= grid.r.count) return;
  const Site site = grid.site(blockIdx.z, j, i);
  for (int k = 4 * threadIdx.x; k < grid.v.count; k += 4 * blockDim.x) {
    prefetch(tables.background + grid.by_v(site.index) + k);
    prefetch(state.source + grid.by_v(site.index) + k);
  }
  March<Stage, double> march(tables, state, {site, alpha});
  auto inputs = march.fetch(0, march.start());
#pragma unroll 1
  for (int k = 0; k < grid.v.count; ++k) {
    if (k + lead < grid.v.count) {
      prefetch(state.f[Stage] + march.cell(k + lead + 2));
      for (unsigned other = 0; other < 3; ++other) {
        if (march.reads(other)) prefetch(state.f[other] + march.cell(k + lead));
      }
    }
    // With the next cell's loads issued together, a thread waits for memory once a cell.
    const double next = march.advance(inputs);
    inputs = march.fetch(k + 1, inputs.v);
    march.put(k, next);
  }
  march.finish(state, grid.by_alpha(site.index) + alpha);
}

}  // namespace

template <>
struct Sweep<GpuExecutor> {
  template <unsigned Stage, class V>
  static void run(const GpuExecutor& executor, const Tables& tables, const State& state, Tile shape,
                  Span planes) {
    const Grid& grid = tables.grid;
    const dim3 tile(shape.alpha, shape.r, shape.theta);
    const auto tiles = [](int count, unsigned size) { return (count - 1) / size + 1; };
    const dim3 blocks(tiles(grid.alpha.count, tile.x) * tiles(planes.count, tile.z),
                      tiles(grid.r.count, tile.y), grid.mu);
    const trace::Kernel scope("sweep");
    sweep<Stage><<<blocks, tile, 0, executor.stream()>>>(tables, state, planes);
  }
};

std::unique_ptr<Backend> make_gpu_backend(const Model& model, const Clock& clock,
                                          const Device& device) {
  return std::make_unique<Engine<GpuExecutor, double>>(model, clock, device);
}

}  // namespace tercet::plasma
