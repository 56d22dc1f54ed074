// One explicit step of C = C_T less the combination of C_T(v f_M) and C_T(H0 f_M) that has the same
// momentum and energy on the grid. That is still symmetric and negative.
#pragma once

#include "plasma/vlasov/march.hpp"

namespace tercet::plasma {

template <class Real>
struct CollisionPass {
  const Real* from;
  Real* to;
  double share;  ///< of the time step
  bool is_last;
};

/// Stage, by inner column.
template <class V, class Real>
TERCET_INLINE void probe_collisions(const Tables& tables, const State& state,
                                    const CollisionPass<Real>& pass, uint32_t index) {
  const Grid& grid = tables.grid;
  const Column column = inner_column<V>(grid, index);
  const CollisionProbe* probes = state.collisions.probes + grid.by_v(grid.inner_index(column));
  const Real* f = pass.from + grid.by_cell(column.index) + column.alpha;
  Exchanged<V> sums{V(0.), V(0.)};
  TERCET_IN_FLIGHT(8)
  for (int k = 0; k < grid.v.count; ++k) {
    const V own = load<V>(f + grid.by_alpha(k)) + V(probes[k].offset);
    sums = {fused(V(probes[k].gain.momentum), own, sums.momentum),
            fused(V(probes[k].gain.energy), own, sums.energy)};
  }
  const std::ptrdiff_t at = grid.by_alpha(column.index) + column.alpha;
  store(state.collisions.column_gains.momentum + at, sums.momentum);
  store(state.collisions.column_gains.energy + at, sums.energy);
}

/// Of one moment, in CollisionState::gains.
TERCET_INLINE std::ptrdiff_t gains_size(const Grid& grid) {
  return grid.by_alpha(grid.species() * grid.points());
}

/// Stage, by species, point and pack: this rank's part.
template <class V>
TERCET_INLINE void sum_collision_gains(const Tables& tables, const State& state, uint32_t index) {
  const Grid& grid = tables.grid;
  const Column place = inner_column<V>(grid, index);
  const Exchanged<double*>& columns = state.collisions.column_gains;
  Exchanged<V> sums{V(0.), V(0.)};
  TERCET_IN_FLIGHT(4)
  for (int m = 0; m < grid.ions; ++m) {
    const Site site = grid.site(place.mu * grid.ions + m, place.theta, place.r);
    const std::ptrdiff_t at = grid.by_alpha(site.index) + place.alpha;
    sums = {sums.momentum + load<V>(columns.momentum + at),
            sums.energy + load<V>(columns.energy + at)};
  }
  double* const to = state.collisions.gains + std::ptrdiff_t{index} * Pack<V>::width;
  store(to, sums.momentum);
  store(to + gains_size(grid), sums.energy);
}

/// How much of each restoring term cancels the gains at a column's point.
template <class V>
TERCET_INLINE Exchanged<V> restoring_amounts(const Grid& grid, const CollisionState& state,
                                             const Column& column) {
  const int point = grid.species_of(column.mu) * grid.points() + grid.point_of(column);
  const auto [first, second] = state.responses[point];
  const double* const gains = state.gains + grid.by_alpha(point) + column.alpha;
  const V momentum = load<V>(gains);
  const V energy = load<V>(gains + gains_size(grid));
  const double scale = -1 / (first.momentum * second.energy - second.momentum * first.energy);
  return {V(scale * second.energy) * momentum - V(scale * second.momentum) * energy,
          V(scale * first.momentum) * energy - V(scale * first.energy) * momentum};
}

/// The column's cells in the next plane of mu. Past the last, the weights are zero, and any will
/// do.
template <class Real>
TERCET_INLINE const Real* next_in_mu(const Tables& tables, const State& state, const Real* f,
                                     const Column& column, int side) {
  const Grid& grid = tables.grid;
  const auto in = [&](const Real* planes, int m) {
    return planes + grid.by_cell(grid.site(m, column.theta, column.r).index) + column.alpha;
  };
  if (!tables.mus[column.mu].neighbours[static_cast<unsigned>(side)].exists)
    return in(f, column.mu);
  if (column.mu % grid.ions != side * (grid.ions - 1)) return in(f, column.mu + 2 * side - 1);
  return in(state.cells<Real>().mu_ghosts, 2 * grid.species_of(column.mu) + side);
}

/// Stage, by point, mu and pack, so that neighbours in mu meet in the cache. The last pass renews
/// the moments.
template <class V, class Real>
TERCET_INLINE void collide(const Tables& tables, const State& state,
                           const CollisionPass<Real>& pass, uint32_t index) {
  const Grid& grid = tables.grid;
  const int row = static_cast<int>(index) / packs<V>(grid);
  const int inner = row % grid.mu * grid.points() + row / grid.mu;
  const Column column{grid.inner_site(inner),
                      static_cast<int>(index) % packs<V>(grid) * Pack<V>::width};
  const std::ptrdiff_t first = grid.by_cell(column.index) + column.alpha;
  const std::array<const Real*, 3> planes{next_in_mu(tables, state, pass.from, column, 0),
                                          pass.from + first,
                                          next_in_mu(tables, state, pass.from, column, 1)};
  const auto cells_at = [&](int k) {
    const std::ptrdiff_t at = grid.by_alpha(lesser(k, grid.v.count - 1));
    return std::array{load<V>(planes[0] + at), load<V>(planes[1] + at), load<V>(planes[2] + at)};
  };
  const Exchanged<V> amounts = restoring_amounts<V>(grid, state.collisions, column);
  const V step(pass.share * state.clock->step);
  const CollisionRow* rows = state.collisions.rows + grid.by_v(inner);
  MomentSums<V> sums(tables.nodes[column.node]);
  // The last is fetched a turn before it is needed.
  std::array window{cells_at(0), cells_at(0), cells_at(1), cells_at(2)};
  for (int k = 0; k < grid.v.count; ++k) {
    const CollisionRow& own = rows[k];
    V rate = fused(V(own.restoring.momentum), amounts.momentum,
                   fused(V(own.restoring.energy), amounts.energy, V(own.bias)));
    TERCET_UNROLL
    for (unsigned n = 0; n < 9; ++n)
      rate = fused(V(own.weights[n % 3][n / 3]), window[n / 3][n % 3], rate);
    const V next = fused(step, rate, window[1][1]);
    window = {window[1], window[2], window[3], cells_at(k + 3)};
    sums.add(V(grid.v.at(k)), stored(pass.to + first + grid.by_alpha(k), next));
  }
  if (!pass.is_last) return;
  const std::ptrdiff_t at = grid.by_alpha(column.index) + column.alpha;
  store(state.collisions.density_change + at,
        sums.density() - load<V>(state.moments[0].density + at));
  sums.write(state.moments[0], at);
}

/// Stage, by inner column: what the field's energy gained, as particles changed their gyroradii.
template <class V>
TERCET_INLINE double collision_work(const Tables& tables, const State& state, uint32_t index) {
  const Grid& grid = tables.grid;
  const Column column = inner_column<V>(grid, index);
  const MuPoint& mu = tables.mus[column.mu];
  const std::ptrdiff_t at = grid.by_alpha(column.index) + column.alpha;
  return mu.weight * mu.temperature * grid.volume() *
         Pack<V>::sum(load<V>(state.collisions.density_change + at) *
                      load<V>(state.ring_potential + at));
}

/// Finishes `collision_work`.
TERCET_INLINE void add_collision_work(const Tables& /*tables*/, const State& state,
                                      const double& work) {
  state.tallies->energy.collisions += work;
}

}  // namespace tercet::plasma
