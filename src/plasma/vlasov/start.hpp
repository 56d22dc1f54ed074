#pragma once

#include "plasma/vlasov/march.hpp"

namespace tercet::plasma {

/// Stage, by inner column: delta f = kept delta f + shape f_M, with its moments. `shape` is by
/// theta, r and alpha, or null for none. Only the ions take it.
template <class V, class Real>
TERCET_INLINE void perturb(const Tables& tables, const State& state, const double& kept,
                           const double* const& shape, uint32_t index) {
  const Grid& grid = tables.grid;
  const Column column = inner_column<V>(grid, index);
  const std::ptrdiff_t in_shape = grid.by_alpha(column.theta * grid.r.count + column.r);
  const V added =
      shape == nullptr || column.mu >= grid.ions ? V(0.) : load<V>(shape + in_shape + column.alpha);
  MomentSums<V> sums(tables.nodes[column.node]);
  for (int k = 0; k < grid.v.count; ++k) {
    Real* cell =
        state.cells<Real>().f[0] + grid.by_cell(column.index) + grid.by_alpha(k) + column.alpha;
    const V f = V(kept) * load<V>(cell) + added * V(tables.maxwellian[grid.by_v(column.index) + k]);
    sums.add(V(grid.v.at(k)), stored(cell, f));
  }
  sums.write(state.moments[0], grid.by_alpha(column.index) + column.alpha);
}

}  // namespace tercet::plasma
