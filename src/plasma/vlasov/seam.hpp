// The twist-shift condition f(theta + 2 pi, alpha) = f(theta, alpha + 2 pi q).
#pragma once

#include "plasma/pack.hpp"
#include "plasma/tables.hpp"

namespace tercet::plasma {

/// The rows of v that one thread shifts together, so that they share their weights.
inline constexpr int seam_rows = 8;

template <class V>
int seam_items(const Grid& grid) {
  return grid.mu * 2 * ghosts * grid.r.count * ((grid.v.count - 1) / seam_rows + 1) * packs<V>(grid);
}

/// Stage, by seam item: fills the ghost planes in theta. Fourier interpolation of a short periodic
/// row is a convolution, which takes one pass over memory where transforms would take three.
template <class V>
TERCET_INLINE void fill_seam(const Tables& tables, double* const& f, uint32_t index) {
  const Grid& grid = tables.grid;
  int rest = static_cast<int>(index);
  const auto take = [&](int count) {
    const int taken = rest % count;
    rest /= count;
    return taken;
  };
  const int alpha = take(packs<V>(grid)) * Pack<V>::width;
  const int first = take((grid.v.count - 1) / seam_rows + 1) * seam_rows;
  const int i = take(grid.r.count);
  const int ghost = take(2 * ghosts);
  const int side = ghost / ghosts;
  const int j = ghost - ghosts + side * grid.theta.count;

  const int row = grid.alpha.count;
  const int rows = lesser(seam_rows, grid.v.count - first);
  const auto start = [&](int plane) {
    return f + grid.by_cell(grid.site(rest, plane, i).index) + grid.by_alpha(first);
  };
  const double* from = start(j + (1 - 2 * side) * grid.theta.count);
  const double* weights = tables.shifts + grid.by_alpha(2 * (side * grid.r.count + i) + 1) + alpha;
  std::array<V, seam_rows> sums;
  for (V& sum : sums) sum = V(0.);
  for (int b = 0; b < row; ++b) {
    const V weight = load<V>(weights - b);
    int k = 0;
    for (V& sum : sums) sum = fused(weight, V(from[lesser(k++, rows - 1) * row + b]), sum);
  }
  double* to = start(j) + alpha;
  int k = 0;
  for (const V& sum : sums) {
    if (k < rows) store(to + grid.by_alpha(k), sum);
    ++k;
  }
}

}  // namespace tercet::plasma
