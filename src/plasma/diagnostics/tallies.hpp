// The rates at which particles and energy enter, other than by the flow between two cells. They are
// found apart from the stencil and integrated with its Runge-Kutta weights, so the particle budget
// closes to rounding only if the stencil does conserve.
#pragma once

#include "plasma/vlasov/gains.hpp"
#include "plasma/vlasov/march.hpp"

namespace tercet::plasma {

/// The members of Gains that change throughout a step.
struct GainRates {
  Carried<double> walls, seam, buffers, source, sink;
  double dissipation, background, heating;
};

/// Stage, by inner column: the rates for the state that the Runge-Kutta stage `stage` reads.
template <class V, class Real>
TERCET_INLINE GainRates gain_rates(const Tables& tables, const State& state, const unsigned& stage,
                                   uint32_t index) {
  const Grid& grid = tables.grid;
  const Column column = inner_column<V>(grid, index);
  const Node& node = tables.nodes[column.node];
  const ColumnGains<V, Real> gains(tables, state, stage, column);
  const std::ptrdiff_t at = grid.by_alpha(column.index) + column.alpha;
  const Moments<double*>& moments = state.moments[stage % 2];
  const MuPoint& mu = tables.mus[column.mu];
  const double weight = mu.weight * grid.volume();
  const auto energy = [&](V each) { return weight * mu.temperature * Pack<V>::sum(each); };
  const auto total = [&](const Carried<V>& each) {
    return Carried<double>{weight * Pack<V>::sum(each.particles), energy(each.energy)};
  };
  const auto of_moments = [&](V density, V stream) {
    return total({density, density * gains.rest_energy() + V(0.5) * stream});
  };
  const auto of_source = [&](SourceSums sums) {
    return of_moments(V(sums.density), V(sums.stream));
  };

  // What every column has comes before the first branch, so that a GPU loads it all at once.
  GainRates rates{.source = of_source(state.source_sums[column.index]),
                  .dissipation = energy(gains.smoothed_energy() * load<V>(moments.plain + at)),
                  .background = energy(V(tables.held_drift[column.index]) *
                                       load<V>(state.ring_potential + at))};
  rates.walls = total(gains.walls());
  rates.seam = total(gains.seam(moments));
  if (node.damping() > 0) {
    const auto held = of_moments(load<V>(moments.density + at), load<V>(moments.stream + at));
    rates.buffers.add(-node.buffer_rate, held);
    rates.sink.add(-node.sink_rate, held);
  }
  if (!tables.is_flux_driven()) return rates;
  rates.heating = of_source(tables.heating[column.index]).energy;
  // The outer wall takes heat that the sink would, and is counted with it.
  if (node.sink_rate > 0) {
    rates.sink.add(1, rates.walls);
    rates.walls = {};
  }
  // With no gradient to hold, the source only gives back some of what the damping takes.
  if (tables.source_rate > 0) return rates;
  rates.sink.add(node.sink_rate > 0 ? 1 : 0, rates.source);
  rates.buffers.add(node.sink_rate > 0 ? 0 : 1, rates.source);
  rates.source = {};
  return rates;
}

struct ParticleRates {
  double walls, seam, buffers, source, sink;
};

TERCET_INLINE ParticleRates particles_of(const GainRates& rates) {
  return {rates.walls.particles, rates.seam.particles, rates.buffers.particles,
          rates.source.particles, rates.sink.particles};
}

/// Stage: the cheaper part of `gain_rates`.
template <class V, class Real>
TERCET_INLINE ParticleRates particle_rates(const Tables& tables, const State& state,
                                           const unsigned& stage, uint32_t index) {
  return particles_of(gain_rates<V, Real>(tables, state, stage, index));
}

/// Finishes `particle_rates`.
TERCET_INLINE void add_particles(const Tables& /*tables*/, const State& state,
                                 const unsigned& stage, const ParticleRates& rates) {
  const double time = state.clock->step * stage_weight(stage);
  Gains& gains = state.tallies->particles;
  gains.walls += time * rates.walls;
  gains.seam += time * rates.seam;
  gains.buffers += time * rates.buffers;
  gains.source += time * rates.source;
  gains.sink += time * rates.sink;
}

/// Finishes `gain_rates`.
template <class Real>
TERCET_INLINE void add_gains(const Tables& tables, const State& state, const unsigned& stage,
                             const GainRates& rates) {
  add_particles(tables, state, stage, particles_of(rates));
  const double time = state.clock->step * energy_weight<Real>(stage);
  Gains& gains = state.tallies->energy;
  gains.walls += time * rates.walls.energy;
  gains.seam += time * rates.seam.energy;
  gains.buffers += time * rates.buffers.energy;
  gains.source += time * rates.source.energy;
  gains.sink += time * rates.sink.energy;
  gains.dissipation += time * rates.dissipation;
  gains.background += time * rates.background;
  gains.heating += time * rates.heating;
}

}  // namespace tercet::plasma
