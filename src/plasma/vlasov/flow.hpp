// The phase-space flow of an energy chi, as differences of products:
//
//   W^i = C^i chi + eps^ijk D_k (b_j chi),   U^v = -psi' D_theta chi - v D_i (C^i chi)
//
// The differences commute, so the discrete divergence of the flow vanishes for any chi.
#pragma once

#include "plasma/pack.hpp"
#include "plasma/state.hpp"

namespace tercet::plasma {

/// `chi(nodes)` is the energy that many nodes away. At a ghost, only the component along the
/// direction in which it lies outside is needed, and the others are zero.
template <class V, class Energy>
TERCET_INLINE Flow<V> flow_of(const Grid& grid, const Node* nodes, const Site& site, Energy chi,
                              V chi_by_alpha) {
  const Node* node = nodes + site.node;
  const auto slope = [&](const Axis& axis, int stride, auto factor) {
    return Five<V>::from([&](int offset) {
             const int away = offset * stride;
             return V(factor(node[away])) * chi(away);
           })
        .slope(axis.inverse_spacing);
  };
  const auto by_r = [&](auto factor) { return slope(grid.r, 1, factor); };
  const auto by_theta = [&](auto factor) { return slope(grid.theta, grid.plane(), factor); };
  const auto b_alpha = [](const Node& n) { return n.b.alpha; };

  const auto radial = [&] {
    return V(node->curl.r) * chi(0) + V(node->b.theta) * chi_by_alpha - by_theta(b_alpha);
  };
  const auto poloidal = [&] {
    return V(node->curl.theta) * chi(0) + by_r(b_alpha) - V(node->b.r) * chi_by_alpha;
  };

  const V none(0.);
  if (!grid.r.holds(site.r))
    return {grid.theta.holds(site.theta) ? radial() : none, none, none, none, none};
  if (!grid.theta.holds(site.theta)) return {none, poloidal(), none, none, none};
  return {radial(), poloidal(), V(node->curl.alpha) * chi(0) + by_theta([](const Node& n) {
                                  return n.b.r;
                                }) - by_r([](const Node& n) { return n.b.theta; }),
          V(-node->flux_slope) * by_theta([](const Node&) { return 1.; }),
          V(-node->curl.alpha) * chi_by_alpha - by_r([](const Node& n) { return n.curl.r; }) -
              by_theta([](const Node& n) { return n.curl.theta; })};
}

/// The flow of the gyro-averaged potential, which it also stores.
template <class V, class Real>
TERCET_INLINE Flow<V> store_flow(const Tables& tables, const State& state, const Column& column) {
  const Grid& grid = tables.grid;
  const Near<V> chi(grid, state.ring_potential, column);
  const Flow<V> flow = flow_of(
      grid, tables.nodes, column, [&](int away) { return chi.at(away); },
      chi.along_alpha().slope(grid.alpha.inverse_spacing));
  const std::ptrdiff_t at = grid.by_alpha(column.index) + column.alpha;
  const Flow<Real*>& to = state.cells<Real>().flow;
  // The rest is zero, as allocated.
  if (grid.theta.holds(column.theta)) store(to.r + at, flow.r);
  if (!grid.r.holds(column.r)) return flow;
  store(to.theta + at, flow.theta);
  if (!grid.theta.holds(column.theta)) return flow;
  store(to.alpha + at, flow.alpha);
  store(to.force + at, flow.force);
  store(to.force_by_v + at, flow.force_by_v);
  return flow;
}

/// Stage, by any column.
template <class V, class Real>
TERCET_INLINE void find_flow(const Tables& tables, const State& state, uint32_t index) {
  store_flow<V, Real>(tables, state, any_column<V>(tables.grid, index));
}

template <class V, class Real>
TERCET_INLINE Flow<V> flow_at(const Flow<Real*>& flow, std::ptrdiff_t at) {
  return {load<V>(flow.r + at), load<V>(flow.theta + at), load<V>(flow.alpha + at),
          load<V>(flow.force + at), load<V>(flow.force_by_v + at)};
}

/// The whole flow at a node: that of the potential, the mirror force, streaming and curvature.
template <class V>
struct Velocity {
  V r, theta, alpha, v;

  TERCET_INLINE Velocity(const Node& node, const Flow<V>& flow, double mu, double speed)
      : r(flow.r + V(mu * node.mirror.r + speed * speed * node.curl.r)),
        theta(flow.theta +
              V(mu * node.mirror.theta + speed * (node.flux_slope + speed * node.curl.theta))),
        alpha(flow.alpha + V(mu * node.mirror.alpha + speed * speed * node.curl.alpha)),
        v(flow.force + V(speed) * flow.force_by_v +
          V(mu * (node.mirror.force + speed * node.mirror.force_by_v))) {}
};

}  // namespace tercet::plasma
