// The time step, chosen on the device.
#pragma once

#include <cstring>

#include "core/device/cooperation.hpp"
#include "plasma/vlasov/flow.hpp"

namespace tercet::plasma {

/// The source follows the distribution at this interval, in steps. It is far slower than that.
inline constexpr uint64_t source_interval = 4;
/// Likewise, the Maxwellian of the collisions follows the temperature of a flux-driven run.
inline constexpr uint64_t fit_interval = 64;

/// A bound on the size of the eigenvalues of the right-hand side in one column.
template <class V>
TERCET_INLINE double fastest_rate(const Grid& grid, const Node& node, const Flow<V>& flow,
                                  double mu) {
  constexpr double steepest = 1.3723;  // the largest of the difference's (8 sin x - sin 2x)/6
  const double damping = 16 * (node.smoothing.r + node.smoothing.theta + node.smoothing.alpha);
  double fastest = 0;
  for (const double speed : {grid.v.at(0), 0., -grid.v.at(0)}) {
    const Velocity<V> u(node, flow, mu, speed);
    const V crossings = abs(u.r) * V(grid.r.inverse_spacing) +
                        abs(u.theta) * V(grid.theta.inverse_spacing) +
                        abs(u.alpha) * V(grid.alpha.count > 1 ? grid.alpha.inverse_spacing : 0) +
                        abs(u.v) * V(grid.v.inverse_spacing);
    const V rate = (V(steepest) * crossings + V(damping)) * V(inverse_of(node.jacobian_at(speed)));
    for (int lane = 0; lane < Pack<V>::width; ++lane) {
      const double own = Pack<V>::lane(rate, lane);
      fastest = own < infinity ? greater(fastest, own) : infinity;
    }
  }
  return fastest + node.damping();
}

TERCET_INLINE void offer_least(uint64_t& least, double value) {
  const uint64_t bits = bits_of(value);
#if __CUDA_ARCH__ >= 800
  // Until the first offers land, every thread would queue for the one word.
  const auto upper = static_cast<unsigned>(bits >> 32U);
  if (upper != __reduce_min_sync(__activemask(), upper)) return;
#endif
  atomic_min(least, bits);
}

/// Stage, by any column: `find_flow`, for the state that a step starts from.
template <class V, class Real>
TERCET_INLINE void find_flow_and_crossing(const Tables& tables, const State& state,
                                          uint32_t index) {
  const Grid& grid = tables.grid;
  const Column column = any_column<V>(grid, index);
  const Flow<V> flow = store_flow<V, Real>(tables, state, column);
  if (!grid.r.holds(column.r) || !grid.theta.holds(column.theta)) return;
  offer_least(state.clock->least_crossing,
              1 / fastest_rate(grid, tables.nodes[column.node], flow, tables.mus[column.mu].mu));
}

/// Stage: sets the limit from what the cells have offered.
TERCET_INLINE void limit_step(const State& state) {
  Clock& clock = *state.clock;
  memcpy(&clock.crossing, &clock.least_crossing, sizeof clock.crossing);
  clock.least_crossing = ~uint64_t{0};
  clock.crossing /= clock.unit;
  clock.allowed = clock.fixed_step > 0 ? clock.fixed_step : clock.cfl * clock.crossing;
  if (clock.crossing == 0) {
    clock.fault = Fault::not_finite;
  } else if (clock.allowed < clock.shortest_step) {
    clock.fault = Fault::step_collapsed;
  }
}

/// Divides the time left into equal steps. It does so afresh for each, so a pause changes nothing.
TERCET_INLINE void plan_steps(Clock& clock) {
  const double target = clock.target;
  clock.running =
      clock.fault == Fault::none && clock.time < target && clock.steps < clock.pause ? 1 : 0;
  if (clock.running == 0) return;
  const double steps = greater(std::ceil((target - clock.time) / clock.allowed - 1e-9), 1.);
  clock.steps_left = static_cast<uint64_t>(steps);
  clock.step = (target - clock.time) / steps * clock.unit;
  clock.source_due = clock.steps % source_interval == 0 ? 1 : 0;
  clock.fit_due = clock.steps % fit_interval == 0 ? 1 : 0;
}

/// Stage
TERCET_INLINE void aim_at(const State& state, const double& target, const uint64_t& most_steps) {
  Clock& clock = *state.clock;
  clock.target = target;
  clock.pause = clock.steps + most_steps;
  plan_steps(clock);
}

/// Stage
TERCET_INLINE void end_step(const State& state) {
  Clock& clock = *state.clock;
  clock.time = clock.steps_left == 1 ? clock.target : clock.time + clock.step / clock.unit;
  ++clock.steps;
  limit_step(state);
  plan_steps(clock);
}

}  // namespace tercet::plasma
