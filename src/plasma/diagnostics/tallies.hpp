// The rates at which particles and energy enter, other than by the flow between two cells. They are
// found apart from the stencil and integrated with its Runge-Kutta weights, so the particle budget
// closes to rounding only if the stencil does conserve.
#pragma once

#include "plasma/vlasov/gains.hpp"

namespace tercet::plasma {

/// Stage, by inner column: the rates for the state that the Runge-Kutta stage `stage` reads.
template <class V>
TERCET_INLINE Tallies gain_rates(const Tables& tables, const State& state, const unsigned& stage,
                                 uint32_t index) {
  const Grid& grid = tables.grid;
  const Column column = inner_column<V>(grid, index);
  const ColumnGains<V> gains(tables, state, state.f[stage], column);
  const std::ptrdiff_t at = grid.by_alpha(column.index) + column.alpha;
  const Moments<double*>& moments = state.moments[stage % 2];
  const double weight = tables.mus[column.mu].weight * grid.volume();
  const auto total = [&](V each) { return weight * Pack<V>::sum(each); };
  const auto of_moments = [&](V density, V stream) {
    return Carried<V>{density, density * gains.rest_energy() + V(0.5) * stream};
  };

  const Carried<V> walls = gains.walls();
  const Carried<V> seam = gains.seam(moments);
  const V damping(-tables.nodes[column.node].buffer_rate);
  const Carried<V> buffers =
      of_moments(damping * load<V>(moments.density + at), damping * load<V>(moments.stream + at));
  const SourceSums sums = state.source_sums[column.index];
  const Carried<V> source = of_moments(V(sums.density), V(sums.stream));
  return {{total(walls.particles), total(seam.particles), total(buffers.particles),
           total(source.particles)},
          {total(walls.energy), total(seam.energy), total(buffers.energy), total(source.energy),
           total(gains.smoothed_energy() * load<V>(moments.plain + at)),
           total(V(tables.held_drift[column.index]) * load<V>(state.ring_potential + at))}};
}

/// Finishes `gain_rates`.
TERCET_INLINE void add_gains(const Tables& /*tables*/, const State& state, const unsigned& stage,
                             const Tallies& rates) {
  const double time = state.clock->step / (stage == 0 || stage == 3 ? 6 : 3);
  const auto add = [time](Gains& sum, const Gains& rate) {
    sum.walls += time * rate.walls;
    sum.seam += time * rate.seam;
    sum.buffers += time * rate.buffers;
    sum.source += time * rate.source;
    sum.dissipation += time * rate.dissipation;
    sum.background += time * rate.background;
  };
  add(state.tallies->particles, rates.particles);
  add(state.tallies->energy, rates.energy);
}

}  // namespace tercet::plasma
