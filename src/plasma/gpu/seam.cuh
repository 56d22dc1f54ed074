// The seam's convolution on tensor cores. As on a CPU, the sum and the difference of a row's two
// halves are shifted apart, which halves the arithmetic.
#pragma once

#include "plasma/gpu/warp_tile.cuh"
#include "plasma/vlasov/seam.hpp"

namespace tercet::plasma {

using SeamTile = WarpTile<4>;

/// The rows of one surface at one seam, which share their weights: by mu, ghost plane and row.
template <class Real>
TERCET_INLINE int rows_at_seam(const Grid& grid, const Rows<Real>& array) {
  return grid.mu * ghosts * array.rows;
}

template <class Real>
TERCET_INLINE int tiles_at_seam(const Grid& grid, const Rows<Real>& array) {
  return SeamTile::count(rows_at_seam(grid, array), grid.alpha.count / 2);
}

template <class Real>
__device__ __forceinline__ void shift_tile(const Tables& tables, const Rows<Real>& array,
                                           int tile) {
  using Tile = SeamTile;
  const Grid& grid = tables.grid;
  const int half = grid.alpha.count / 2;
  const int rows = rows_at_seam(grid, array);
  const auto place = [&](int lower) {
    const int n = lesser(Tile::row(tile, half, lower), rows - 1);
    const int plane = n / array.rows;
    const auto [weights, from, to] =
        ghost_rows(tables, array, plane / ghosts, blockIdx.z * ghosts + plane % ghosts, blockIdx.y);
    const std::ptrdiff_t row = grid.by_alpha(n % array.rows);
    return GhostRows<Real>{weights, from + row, to + row};
  };
  const GhostRows<Real> places[2]{place(0), place(1)};
  const int first_column = Tile::first_column(tile, half);

  Tile even;
  Tile odd;
  for (int first = 0; first < half; first += 8 * Tile::batch) {
    Pair sums[Tile::batch][2];
    Pair differences[Tile::batch][2];
    TERCET_UNROLL
    for (int n = 0; n < 2 * Tile::batch; ++n) {
      const int k = first + n / 2 * 8 + Tile::pair();
      const Real* const from = places[n % 2].from + lesser(k, half - 2);
      const Pair share(k < half ? 0.5 : 0);
      const Pair near = share * load<Pair>(from);
      const Pair far = load<Pair>(from + half);
      sums[n / 2][n % 2] = fused(share, far, near);
      differences[n / 2][n % 2] = fused(-share, far, near);
    }
    // Strips of the output and of the input that are as far apart have the same weights.
    TERCET_UNROLL
    for (int apart = 1 - Tile::batch; apart < Tile::strips; ++apart) {
      const int difference = first_column + Tile::line() - first - Tile::pair() + 8 * apart;
      const double* const weights = places[0].weights + clamped(difference, 1 - half, half - 1);
      const Pair near = Pair::from([&](int n) { return __ldg(weights - n); });
      const Pair far = Pair::from([&](int n) { return __ldg(weights + half - n); });
      TERCET_UNROLL
      for (int n = greater(-apart, 0); n < lesser(Tile::batch, Tile::strips - apart); ++n) {
        even.add(n + apart, sums[n], near + far);
        odd.add(n + apart, differences[n], near - far);
      }
    }
  }
  TERCET_UNROLL
  for (int n = 0; n < 2 * Tile::strips; ++n) {
    const int column = first_column + n / 2 * 8 + Tile::pair();
    if (column >= half || Tile::row(tile, half, n % 2) >= rows) continue;
    store(places[n % 2].to + column, even.sum(n / 2, n % 2) + odd.sum(n / 2, n % 2));
    store(places[n % 2].to + column + half, even.sum(n / 2, n % 2) - odd.sum(n / 2, n % 2));
  }
}

/// Blocks are by tiles, r and seam.
template <class Real>
__global__ __launch_bounds__(kernels::block,
                             3) void shift_rows(Guard guard, const __grid_constant__ Tables tables,
                                                const __grid_constant__ SeamArrays<Real> arrays) {
  if (guard.closed()) return;
  int tile = SeamTile::warp();
  const int of_cells = tiles_at_seam(tables.grid, arrays.cells);
  if (tile < of_cells) return shift_tile(tables, arrays.cells, tile);
  tile -= of_cells;
  const int of_moment = tiles_at_seam(tables.grid, arrays.moments[0]);
  if (tile < arrays.moment_count * of_moment)
    shift_tile(tables, arrays.moments[tile / of_moment], tile % of_moment);
}

/// False if it cannot.
template <class Real>
bool shift_on_cores(GpuExecutor& executor, const Tables& tables, const SeamArrays<Real>& arrays) {
  static const bool has_cores = is_for_ampere(shift_rows<Real>);
  const Grid& grid = tables.grid;
  if (!has_cores || grid.alpha.count % 4 != 0 || grid.seams() == 0) return false;
  const trace::Kernel scope("shift_rows");
  const int warps = tiles_at_seam(grid, arrays.cells) +
                    arrays.moment_count * tiles_at_seam(grid, arrays.moments[0]);
  executor.launch_sharing(shift_rows<Real>,
                          dim3(blocks_of_warps(warps), grid.r.count, grid.seams()), kernels::block,
                          0, tables, arrays);
  return true;
}

}  // namespace tercet::plasma
