// The sums between points and harmonics in alpha, on tensor cores.
#pragma once

#include "plasma/field/solve.hpp"
#include "plasma/gpu/warp_tile.cuh"

namespace tercet::plasma {

/// `rows` rows of length `inner`, times a matrix with `columns`. Both are even.
struct ProductShape {
  int rows, inner, columns;
};

// A product gives its `shape`, where each row comes `from` and goes `to`, two `factors` down a
// column of its matrix, and how to `finish` two neighbouring sums.

/// As `transform_density`.
struct TransformProduct {
  Transform transform;

  [[nodiscard]] TERCET_INLINE ProductShape shape(const Grid& grid) const {
    return {transform.planes * grid.points(), grid.alpha.count, 2 * grid.modes};
  }
  [[nodiscard]] __device__ const double* from(const Grid& grid, int row) const {
    return transform.rows + grid.by_alpha(grid.inner_site(row).index);
  }
  [[nodiscard]] __device__ double* to(const Grid& grid, int row) const {
    return &transform.modes[by_mode(grid, row, 0)].re;
  }
  __device__ static Pair factors(const Tables& tables, int k, int column) {
    const double* wave = column % 2 == 0 ? tables.cosines : tables.sines;
    return load<Pair>(wave + (column / 2 * tables.grid.alpha.count + k));
  }
  __device__ static Pair finish(const Grid& grid, Pair sums) {
    const double share = inverse_of(grid.alpha.count);
    return Pair::from([&](int n) { return (n == 0 ? share : -share) * sums[n]; });
  }
};

/// As `sum_ring_modes`.
struct SynthesisProduct {
  const Complex* modes;
  double* values;

  [[nodiscard]] TERCET_INLINE static ProductShape shape(const Grid& grid) {
    return {grid.sites(), 2 * grid.modes, grid.alpha.count};
  }
  [[nodiscard]] __device__ const double* from(const Grid& grid, int row) const {
    return &modes[by_mode(grid, row, 0)].re;
  }
  [[nodiscard]] __device__ double* to(const Grid& grid, int row) const {
    return values + grid.by_alpha(row);
  }
  __device__ static Pair factors(const Tables& tables, int k, int column) {
    const int at = k / 2 * tables.grid.alpha.count + column;
    return Pair::from([&](int n) { return n == 0 ? tables.cosines[at] : -tables.sines[at]; });
  }
  __device__ static Pair finish(const Grid& /*grid*/, Pair sums) { return sums; }
};

using FourierTile = WarpTile<4>;

template <class Product>
__global__ __launch_bounds__(kernels::block,
                             5) void multiply_rows(Guard guard,
                                                   const __grid_constant__ Tables tables,
                                                   Product product) {
  using Tile = FourierTile;
  const Grid& grid = tables.grid;
  const auto [rows, inner, columns] = product.shape(grid);
  const int warp = Tile::warp();
  const int first_column = Tile::first_column(warp, columns);
  const int own[2]{Tile::row(warp, columns, 0), Tile::row(warp, columns, 1)};
  const double* const from[2]{product.from(grid, lesser(own[0], rows - 1)),
                              product.from(grid, lesser(own[1], rows - 1))};
  if (guard.closed() || warp >= Tile::count(rows, columns)) return;
  Tile tile;
  for (int first = Tile::pair(); first - Tile::pair() < inner; first += 8 * Tile::batch) {
    Pair inputs[Tile::batch][2];
    TERCET_UNROLL
    for (int n = 0; n < 2 * Tile::batch; ++n) {
      const int k = first + n / 2 * 8;
      inputs[n / 2][n % 2] = k < inner ? load<Pair>(from[n % 2] + k) : Pair(0);
    }
    TERCET_UNROLL
    for (int n = 0; n < Tile::batch * Tile::strips; ++n) {
      const int k = lesser(first + n / Tile::strips * 8, inner - 2);
      const int column = lesser(first_column + n % Tile::strips * 8 + Tile::line(), columns - 1);
      tile.add(n % Tile::strips, inputs[n / Tile::strips], product.factors(tables, k, column));
    }
  }
  TERCET_UNROLL
  for (int n = 0; n < 2 * Tile::strips; ++n) {
    const int column = first_column + n / 2 * 8 + Tile::pair();
    if (column < columns && own[n % 2] < rows)
      store(product.to(grid, own[n % 2]) + column, product.finish(grid, tile.sum(n / 2, n % 2)));
  }
}

/// False if it cannot.
template <class Product>
bool multiply_on_cores(GpuExecutor& executor, const Tables& tables, const char* name,
                       const Product& product) {
  static const bool has_cores = is_for_ampere(multiply_rows<Product>);
  if (!has_cores || tables.grid.alpha.count % 2 != 0) return false;
  const trace::Kernel scope(name);
  const ProductShape shape = product.shape(tables.grid);
  executor.launch(multiply_rows<Product>,
                  blocks_of_warps(FourierTile::count(shape.rows, shape.columns)), kernels::block,
                  tables, product);
  return true;
}

}  // namespace tercet::plasma
