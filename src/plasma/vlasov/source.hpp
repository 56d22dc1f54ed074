// The source that follows the distribution,
//
//   S = -rate (the part of <delta f>_alpha that is even in v) + spared <delta f>_alpha + c f_M.
//
// The first term holds the gradients. The second undoes the inner buffer of a flux-driven run for
// n = 0. c(r) gives each flux surface back, in ions, the charge that these, the buffers, the sink,
// the seam and the walls take. Charge that entered at one wall and left at the other would be a
// radial current, whose torque spins the plasma up.
#pragma once

#include "plasma/vlasov/gains.hpp"

namespace tercet::plasma {

template <class V, class Real>
TERCET_INLINE double mean_of_row(const Grid& grid, const Real* row) {
  V sum(0.);
  TERCET_IN_FLIGHT(16)
  for (int a = 0; a < grid.alpha.count; a += Pack<V>::width) sum = sum + load<V>(row + a);
  return Pack<V>::sum(sum) / grid.alpha.count;
}

/// Stage, by inner site and v: leaves <delta f>_alpha in `source`.
template <class V, class Real>
TERCET_INLINE void average_over_alpha(const Tables& tables, const State& state, uint32_t index) {
  const Grid& grid = tables.grid;
  const int n = static_cast<int>(index);
  const std::ptrdiff_t at = grid.by_v(grid.inner_site(n / grid.v.count).index) + n % grid.v.count;
  state.source[at] = mean_of_row<V>(grid, state.cells<Real>().f[0] + at * grid.alpha.count);
}

/// By site and alpha. The second set of moments is free between steps.
TERCET_INLINE double* leaks(const State& state) { return state.moments[1].density; }

/// Stage, by inner column: the rate at which particles enter at the walls and the seam.
template <class V, class Real>
TERCET_INLINE void find_leaks(const Tables& tables, const State& state, uint32_t index) {
  const Column column = inner_column<V>(tables.grid, index);
  const ColumnGains<V, Real> gains(tables, state, 0, column);
  store(leaks(state) + tables.grid.by_alpha(column.index) + column.alpha,
        gains.walls().particles + gains.seam(state.moments[0]).particles);
}

/// Stage, by inner site: turns the average into the damping. For now, the sums are the density
/// that is lost, and that of f_M.
template <class V>
TERCET_INLINE void damp_average(const Tables& tables, const State& state, uint32_t index) {
  const Grid& grid = tables.grid;
  const Site site = grid.inner_site(static_cast<int>(index));
  const Node& node = tables.nodes[site.node];
  double* source = state.source + grid.by_v(site.index);
  double lost = -mean_of_row<V>(grid, leaks(state) + grid.by_alpha(site.index));
  double maxwellian = 0;
  const double spared = tables.is_flux_driven() && 2 * site.r < grid.r.count ? node.buffer_rate : 0;
  TERCET_IN_FLIGHT(8)
  for (int k = 0; k < grid.v.count; ++k) {
    const double jacobian = node.jacobian_at(grid.v.at(k));
    lost += (tables.source_rate * node.jacobian + (node.damping() - spared) * jacobian) * source[k];
    maxwellian += jacobian * tables.maxwellian[grid.by_v(site.index) + k];
  }
  for (int k = 0, opposite = grid.v.count - 1; k <= opposite; ++k, --opposite) {
    const double own = source[k];
    const double other = source[opposite];
    const double held = -tables.source_rate * (own + other) / 2;
    source[k] = held + spared * own;
    source[opposite] = held + spared * other;
  }
  state.source_sums[site.index] = {lost, maxwellian};
}

/// Stage, by r: this rank's part.
TERCET_INLINE void find_removed_density(const Tables& tables, const State& state, uint32_t index) {
  const Grid& grid = tables.grid;
  double lost = 0;
  double maxwellian = 0;
  for (int m = 0; m < grid.mu; ++m) {
    const MuPoint& mu = tables.mus[m];
    TERCET_IN_FLIGHT(16)
    for (int j = 0; j < grid.theta.count; ++j) {
      const auto [own_lost, own_maxwellian] =
          state.source_sums[grid.site(m, j, static_cast<int>(index)).index];
      lost += mu.charge * mu.weight * own_lost;
      maxwellian += m < grid.ions ? mu.weight * own_maxwellian : 0;
    }
  }
  state.removed[index] = {lost, maxwellian};
}

/// Stage, by inner site.
TERCET_INLINE void restore_density(const Tables& tables, const State& state, uint32_t index) {
  const Grid& grid = tables.grid;
  const Site site = grid.inner_site(static_cast<int>(index));
  const Node& node = tables.nodes[site.node];
  const Removal& removal = state.removed[site.r];
  const double removed = site.mu < grid.ions ? removal.lost / removal.maxwellian : 0;
  SourceSums sums{};
  for (int k = 0; k < grid.v.count; ++k) {
    const std::ptrdiff_t at = grid.by_v(site.index) + k;
    const double source = state.source[at] + removed * tables.maxwellian[at];
    const double speed = grid.v.at(k);
    const double gain = node.jacobian_at(speed) * source;
    sums = {sums.density + gain, sums.stream + speed * speed * gain};
    state.source[at] = tables.drive == nullptr ? source : source + tables.drive[at];
  }
  state.source_sums[site.index] = sums;
}

}  // namespace tercet::plasma
