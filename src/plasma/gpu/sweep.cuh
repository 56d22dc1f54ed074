// The sweep for any grid and GPU: a thread takes one column, and reads its neighbours itself.
#pragma once

#include "plasma/gpu/launch.cuh"
#include "plasma/tile.hpp"
#include "plasma/vlasov/march.hpp"

namespace tercet::plasma {

/// Three tiles on a multiprocessor leave each thread the registers for all of a cell's inputs.
inline constexpr int resident_tiles = 3;

/// A block is a tile of alpha, r and theta whose threads march along v. Tiles that are neighbours
/// run at about the same time, and find each other's cells in the second cache.
template <unsigned Stage, class Real>
__global__ __launch_bounds__(max_tile_threads, resident_tiles) void sweep_columns(
    Guard guard, const __grid_constant__ Tables tables, const __grid_constant__ State state,
    Span planes, Real* to) {
  if (guard.closed()) return;
  constexpr int lead = 4;  // how many cells ahead a thread has the second cache fetch
  const Grid& grid = tables.grid;
  const Cells<Real>& cells = state.cells<Real>();
  const unsigned alpha_tiles = (grid.alpha.count - 1) / blockDim.x + 1;
  const int alpha = blockIdx.x % alpha_tiles * blockDim.x + threadIdx.x;
  const int j = planes.first + blockIdx.x / alpha_tiles * blockDim.z + threadIdx.z;
  const int i = blockIdx.y * blockDim.y + threadIdx.y;
  if (alpha >= grid.alpha.count || j >= planes.end() || i >= grid.r.count) return;
  const Site site = grid.site(blockIdx.z, j, i);
  for (int k = 4 * threadIdx.x; k < grid.v.count; k += 4 * blockDim.x) {
    prefetch(tables.background_in<Real>() + grid.by_v(site.index) + k);
    prefetch(state.source + grid.by_v(site.index) + k);
  }
  March<Stage, Real> march(tables, state, {site, alpha}, to);
  auto inputs = march.fetch(0, march.start());
#pragma unroll 1
  for (int k = 0; k < grid.v.count; ++k) {
    if (k + lead < grid.v.count) {
      prefetch(cells.f[Stage] + march.cell(k + lead + 2));
      if (march.reads_base) prefetch(march.base_of(cells) + march.cell(k + lead));
    }
    // With the next cell's loads issued together, a thread waits for memory once a cell.
    const auto outputs = march.advance(inputs);
    inputs = march.fetch(k + 1, inputs.v);
    march.put(k, outputs);
  }
  march.finish(grid, state, {site, alpha});
}

template <unsigned Stage, class Real>
void sweep_by_columns(GpuExecutor& executor, const Tables& tables, const State& state, Tile shape,
                      Span planes, Real* to) {
  const Grid& grid = tables.grid;
  const dim3 tile(shape.alpha, shape.r, shape.theta);
  const dim3 blocks(tiles_over(grid.alpha.count, tile.x) * tiles_over(planes.count, tile.z),
                    tiles_over(grid.r.count, tile.y), grid.mu);
  executor.launch_sharing(sweep_columns<Stage, Real>, blocks, tile, 0, tables, state, planes, to);
}

}  // namespace tercet::plasma
