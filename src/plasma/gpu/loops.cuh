#pragma once

#include "core/device/gpu_executor.cuh"
#include "plasma/engine.hpp"
#include "plasma/gpu/bands.cuh"
#include "plasma/gpu/fourier.cuh"
#include "plasma/gpu/seam.cuh"
#include "plasma/gpu/staged_sweep.cuh"
#include "plasma/gpu/sweep.cuh"

namespace tercet::plasma {
namespace {

constexpr int lanes_for_a_row = 8;

/// As `average_over_alpha`. A warp takes a site, with neighbouring lanes on neighbouring chunks.
template <class Real>
__global__ __launch_bounds__(kernels::block) void average_rows_together(
    Guard guard, const __grid_constant__ Tables tables, const __grid_constant__ State state) {
  if (guard.closed()) return;
  using V = Wide<Chunk<Real>>;
  const Grid& grid = tables.grid;
  const int lane = threadIdx.x % lanes_for_a_row;
  for (int n = (blockIdx.x * blockDim.x + threadIdx.x) / warp_size; n < grid.inner_sites();
       n += gridDim.x * blockDim.x / warp_size) {
    const std::ptrdiff_t site = grid.by_v(grid.inner_site(n).index);
    for (int first = 0; first < grid.v.count; first += warp_size / lanes_for_a_row) {
      const std::ptrdiff_t at =
          site + lesser<int>(first + threadIdx.x % warp_size / lanes_for_a_row, grid.v.count - 1);
      const Real* row = state.cells<Real>().f[0] + at * grid.alpha.count;
      V sums(0.);
      TERCET_IN_FLIGHT(2)
      for (int pack = lane; pack < packs<V>(grid); pack += lanes_for_a_row)
        sums = sums + load<V>(row + pack * Pack<V>::width);
      double sum = Pack<V>::sum(sums);
      for (int step = lanes_for_a_row / 2; step > 0; step /= 2)
        sum += __shfl_xor_sync(all_lanes, sum, step);
      if (lane == 0) state.source[at] = sum * inverse_of(grid.alpha.count);
    }
  }
}

template <auto Stage>
__global__ __launch_bounds__(kernels::block) void by_crews(Guard guard, uint32_t count,
                                                           const __grid_constant__ Tables tables,
                                                           const __grid_constant__ State state) {
  if (guard.closed()) return;
  for (uint32_t index = (blockIdx.x * kernels::block + threadIdx.x) / warp_size; index < count;
       index += gridDim.x * kernels::block / warp_size)
    Stage(tables, state, Crew{static_cast<int>(threadIdx.x % warp_size)}, index);
}

struct GpuLoops : PlainLoops {
  template <auto Stage, class Shop>
  static void each_by_crew(Shop& shop, int count) {
    const trace::Kernel scope(trace::kernel_name<Stage>());
    shop.executor.launch(by_crews<Stage>,
                         shop.executor.blocks_for(size_of(count, warp_size), {kernels::block, 1}),
                         kernels::block, static_cast<uint32_t>(count), shop.tables, shop.state);
  }

  template <auto Stage, auto Finish, class Shop, class... Args>
  static void long_sum(Shop& shop, int count, const Args&... args) {
    // As many blocks as leave it the registers for its terms.
    constexpr unsigned blocks = sizeof(Stage(shop.tables, shop.state, args..., 0)) < 64 ? 5 : 3;
    shop.executor.template resident_sum<Stage, Finish, blocks>(static_cast<uint32_t>(count),
                                                               shop.tables, shop.state, args...);
  }

  template <unsigned Stage, class Shop, class Real>
  static void sweep(Shop& shop, Tile tile, Span planes, Real* to) {
    const trace::Kernel scope("sweep");
    if (tile.is_staged()) {
      if (sweep_by_stages<Stage>(shop.executor, shop.tables, shop.state, tile, planes, to)) return;
      tile = Tile::unstaged(shop.tables.grid.alpha.count);
    }
    sweep_by_columns<Stage>(shop.executor, shop.tables, shop.state, tile, planes, to);
  }

  template <class Shop, class Real>
  static void shift(Shop& shop, const SeamArrays<Real>& arrays) {
    if (!shift_on_cores(shop.executor, shop.tables, arrays)) shift_in<double>(shop, arrays);
  }

  template <class Shop>
  static void transform(Shop& shop, const Transform& transform) {
    if (!multiply_on_cores(shop.executor, shop.tables, "transform_density",
                           TransformProduct{transform}))
      PlainLoops::transform(shop, transform);
  }

  template <class Shop>
  static void sum_modes(Shop& shop) {
    const SynthesisProduct product{shop.state.ring_modes, shop.state.ring_potential};
    if (!multiply_on_cores(shop.executor, shop.tables, "sum_ring_modes", product))
      PlainLoops::sum_modes(shop);
  }

  template <class Shop>
  static void solve_bands(Shop& shop) {
    if (!solve_staged_bands<false>(shop.executor, shop.tables, shop.state))
      PlainLoops::solve_bands(shop);
  }

  template <class Shop>
  static void sum_and_solve_bands(Shop& shop) {
    if (!solve_staged_bands<true>(shop.executor, shop.tables, shop.state))
      PlainLoops::sum_and_solve_bands(shop);
  }

  template <class Shop>
  static void average_rows(Shop& shop) {
    using Real = Shop::Real;
    const Grid& grid = shop.tables.grid;
    if (grid.alpha.count % Pack<Chunk<Real>>::width != 0) return PlainLoops::average_rows(shop);
    const trace::Kernel scope("average_over_alpha");
    const std::size_t lanes = size_of(grid.inner_sites(), warp_size);
    shop.executor.launch(average_rows_together<Real>,
                         shop.executor.blocks_for(lanes, {kernels::block, 1}), kernels::block,
                         shop.tables, shop.state);
  }
};

}  // namespace

template <class Real>
std::unique_ptr<Backend> make_gpu_backend_in(const Model& model, const Clock& clock,
                                             const Device& device) {
  // Most of a column's instructions are the same for its neighbour.
  if (model.geometry.grid.alpha.count % 2 == 0)
    return std::make_unique<Engine<GpuExecutor, GpuLoops, Pair, Real>>(model, clock, device);
  return std::make_unique<Engine<GpuExecutor, GpuLoops, double, Real>>(model, clock, device);
}

}  // namespace tercet::plasma
