// The shift at the seam and both Fourier sums multiply many short rows by one small matrix. Tensor
// cores do that in FP64 with an eighth of the loads that plain arithmetic needs.
#pragma once

#include "plasma/field/solve.hpp"
#include "plasma/gpu/sweep.cuh"
#include "plasma/gpu/vector.cuh"
#include "plasma/vlasov/seam.hpp"

namespace tercet::plasma {

using Pair = Vector<double, 2>;

template <class From, class To>
struct RowPlaces {
  const From* from;
  To* to;
};

/// Each of `groups` matrices is `inner` by `columns`, both even, and multiplies `rows` rows.
struct ProductShape {
  int groups, rows, inner, columns;
};

// A product gives its `shape`, each `row`, two `factors` down a column of a matrix, and how to
// `finish` two neighbouring sums. Past the matrix, any finite factors will do. One with
// few rows gives fewer columns to a warp, so as to have more warps.

template <class Real>
struct ShiftProduct {
  static constexpr int warp_columns = 64;
  Rows<Real> array;

  [[nodiscard]] TERCET_INLINE ProductShape shape(const Grid& grid) const {
    return {grid.seams() * grid.r.count, grid.mu * ghosts * array.rows, grid.alpha.count,
            grid.alpha.count};
  }
  __device__ RowPlaces<Real, Real> row(const Tables& tables, int n) {
    const Grid& grid = tables.grid;
    const int plane = n / array.rows;
    const auto [own, from, to] =
        ghost_rows(tables, array, plane / ghosts,
                   blockIdx.z / grid.r.count * ghosts + plane % ghosts, blockIdx.z % grid.r.count);
    weights = own;
    return {from + grid.by_alpha(n % array.rows), to + grid.by_alpha(n % array.rows)};
  }
  [[nodiscard]] __device__ double2 factors(const Tables& tables, int k, int column) const {
    // Limiting only the difference lets the compiler see that most are loaded already.
    const int most = tables.grid.alpha.count - 1;
    const double* pair = weights + clamped(column - k, -most, most);
    return {__ldg(pair), __ldg(pair - 1)};
  }
  __device__ static double2 finish(const Grid& /*grid*/, double2 sums) { return sums; }

  const double* weights = nullptr;
};

/// As `transform_density`.
struct TransformProduct {
  static constexpr int warp_columns = 16;
  Transform transform;

  [[nodiscard]] TERCET_INLINE ProductShape shape(const Grid& grid) const {
    return {1, transform.planes * grid.points(), grid.alpha.count, 2 * grid.modes};
  }
  [[nodiscard]] __device__ RowPlaces<double, double> row(const Tables& tables, int n) const {
    const Grid& grid = tables.grid;
    return {transform.rows + grid.by_alpha(grid.inner_site(n).index),
            &transform.modes[by_mode(grid, n, 0)].re};
  }
  __device__ static double2 factors(const Tables& tables, int k, int column) {
    const double* wave = column % 2 == 0 ? tables.cosines : tables.sines;
    k = lesser(k, tables.grid.alpha.count - 2);
    column = lesser(column, 2 * tables.grid.modes - 1);
    return __ldg(
        reinterpret_cast<const double2*>(wave + (column / 2 * tables.grid.alpha.count + k)));
  }
  __device__ static double2 finish(const Grid& grid, double2 sums) {
    const double share = 1. / grid.alpha.count;
    return {share * sums.x, -share * sums.y};
  }
};

/// As `sum_ring_modes`.
struct SynthesisProduct {
  static constexpr int warp_columns = 16;
  const Complex* modes;
  double* values;

  [[nodiscard]] TERCET_INLINE static ProductShape shape(const Grid& grid) {
    return {1, grid.sites(), 2 * grid.modes, grid.alpha.count};
  }
  [[nodiscard]] __device__ RowPlaces<double, double> row(const Tables& tables, int n) const {
    return {&modes[by_mode(tables.grid, n, 0)].re, values + tables.grid.by_alpha(n)};
  }
  __device__ static double2 factors(const Tables& tables, int k, int column) {
    const Grid& grid = tables.grid;
    const int at =
        lesser(k / 2, grid.modes - 1) * grid.alpha.count + lesser(column, grid.alpha.count - 1);
    return {__ldg(tables.cosines + at), -__ldg(tables.sines + at)};
  }
  __device__ static double2 finish(const Grid& /*grid*/, double2 sums) { return sums; }
};

/// A warp takes this many rows and columns. A lane holds two columns in every eight, of two rows.
template <int Columns>
struct WarpTile {
  static constexpr int rows = 16, columns = Columns;

  double2 sums[columns / 8][2] = {};

  /// Adds 16 x 4 values times 4 x 8 factors, of which each lane gives its own.
  __device__ void add(int strip, double upper, double lower, double factor) {
    double2& a = sums[strip][0];
    double2& b = sums[strip][1];
#if __CUDA_ARCH__ >= 900
    asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0,%1,%2,%3}, {%4,%5}, {%6}, "
        "{%0,%1,%2,%3};"
        : "+d"(a.x), "+d"(a.y), "+d"(b.x), "+d"(b.y)
        : "d"(upper), "d"(lower), "d"(factor));
#elif __CUDA_ARCH__ >= 800
    const auto half = [factor](double2& sum, double value) {
      asm("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0,%1}, {%2}, {%3}, {%0,%1};"
          : "+d"(sum.x), "+d"(sum.y)
          : "d"(value), "d"(factor));
    };
    half(a, upper);
    half(b, lower);
#endif
  }
};

template <class Product>
__global__ __launch_bounds__(kernels::block, Product::warp_columns > 16 ? 3 : 6) void multiply_rows(
    const __grid_constant__ Tables tables, Product product) {
  using Tile = WarpTile<Product::warp_columns>;
  constexpr int batch = 4;  // loads in flight from each row
  const auto [groups, rows, inner, columns] = product.shape(tables.grid);
  const int warp = (blockIdx.x * kernels::block + threadIdx.x) / warp_size;
  const int across = (columns - 1) / Tile::columns + 1;
  const int first_row = warp / across * Tile::rows;
  if (first_row >= rows) return;
  const int first_column = warp % across * Tile::columns;
  const int line = threadIdx.x % warp_size / 4;
  const int pair = threadIdx.x % 4 * 2;
  const std::array places{product.row(tables, lesser(first_row + line, rows - 1)),
                          product.row(tables, lesser(first_row + line + 8, rows - 1))};
  Tile tile;
  // The later batches are on their way meanwhile.
  for (int k = 8 * batch + 2 * pair; k < inner; k += 16) {
    for (const auto& place : places) prefetch(place.from + k);
  }
  for (int first = 0; first < inner; first += 8 * batch) {
    Pair values[batch][2];
    TERCET_UNROLL
    for (int n = 0; n < 2 * batch; ++n) {
      const int k = first + n / 2 * 8 + pair;
      values[n / 2][n % 2] = k < inner ? load<Pair>(places[n % 2].from + k) : Pair(0);
    }
    TERCET_UNROLL
    for (int n = 0; n < batch; ++n) {
      TERCET_UNROLL
      for (int strip = 0; strip < Tile::columns / 8; ++strip) {
        const double2 factors =
            product.factors(tables, first + pair + 8 * n, first_column + line + 8 * strip);
        tile.add(strip, values[n][0][0], values[n][1][0], factors.x);
        tile.add(strip, values[n][0][1], values[n][1][1], factors.y);
      }
    }
  }
  TERCET_UNROLL
  for (int n = 0; n < Tile::columns / 4; ++n) {
    const int column = first_column + n / 2 * 8 + pair;
    const double2 sums = product.finish(tables.grid, tile.sums[n / 2][n % 2]);
    if (column < columns && first_row + line + n % 2 * 8 < rows)
      store(places[n % 2].to + column, std::bit_cast<Pair>(sums));
  }
}

}  // namespace tercet::plasma
