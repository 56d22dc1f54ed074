// What one column gains that no other loses: at the walls in r and v, at the seam, and by the
// dissipation.
#pragma once

#include "plasma/vlasov/seam.hpp"

namespace tercet::plasma {

/// Calls `visit(k, offset)` for each pair of cells that straddles an end of v.
template <class Visit>
TERCET_INLINE void across_velocity_walls(const Axis& v, Visit visit) {
  TERCET_UNROLL
  for (const int offset : {-2, -1, 1, 2}) {
    const int last = offset < 0 ? 0 : v.count - 1;
    visit(last, offset);
    if (offset % 2 == 0) visit(last - offset / 2, offset);
  }
}

template <class V, class Real>
class ColumnGains {
 public:
  TERCET_INLINE ColumnGains(const Tables& tables, const State& state, unsigned stage,
                            const Column& column)
      : tables_(tables),
        state_(state),
        grid_(tables.grid),
        column_(column),
        node_(tables.nodes + column.node),
        mu_(tables.mus[column.mu].mu),
        at_(grid_.by_alpha(column.index) + column.alpha),
        flow_(state.cells<Real>().flow),
        f_(state.cells<Real>().f[stage] + grid_.by_cell(column.index) + column.alpha),
        chi_(grid_, state.ring_potential, column) {}

  /// mu B + <phi>, that many sites away.
  [[nodiscard]] TERCET_INLINE V rest_energy(int away = 0) const {
    return V(mu_ * node_[away].field) + chi_.at(away);
  }

  /// What summation by parts leaves of H times the stencil. Delta f is zero outside, but f_ref goes
  /// on. The drift of f_ref carries only the potential's energy: its particles and kinetic energy
  /// are those of the equilibrium.
  [[nodiscard]] TERCET_INLINE Carried<V> walls() const {
    Carried<V> gain = velocity_walls();
    if (grid_.r.holds(column_.r - ghosts) && grid_.r.holds(column_.r + ghosts)) return gain;
    if (column_.alpha == 0) ask_for(f_, grid_.v.count * grid_.alpha.count);
    std::array<V, 3> moments{V(0.), V(0.), V(0.)};
    TERCET_IN_FLIGHT(8)
    for (int k = 0; k < grid_.v.count; ++k) {
      const double squared = square(grid_.v.at(k));
      moments = {moments[0] + f(k), fused(V(squared), f(k), moments[1]),
                 fused(V(squared * squared), f(k), moments[2])};
    }
    const int outwards = column_.r < ghosts ? -1 : 1;
    for (int reach = 1; reach <= ghosts; ++reach) {
      if (!grid_.r.holds(column_.r + outwards * reach))
        add_radial_wall(gain, outwards * reach, moments);
    }
    return gain;
  }

  [[nodiscard]] TERCET_INLINE Carried<V> seam(const Moments<double*>& moments) const {
    const Near<V> plain(grid_, moments.plain, column_);
    const Near<V> stream(grid_, moments.stream, column_);
    Carried<V> gain;
    across_seam<V, Real>(grid_, state_, column_, [&](V weight, int away) {
      gain.add(weight * plain.at(), rest_energy(away));
      gain.add(weight * plain.at(away), rest_energy());
      gain.energy =
          fused(weight * V(0.5 / node_->jacobian), stream.at() + stream.at(away), gain.energy);
    });
    return gain;
  }

  /// The dissipation is symmetric, so it can act on the energy in place of f.
  [[nodiscard]] TERCET_INLINE V smoothed_energy() const {
    const Smoothing smoothing(node_, grid_.plane());
    const Five<V> around = chi_.along_alpha();
    const V own = rest_energy();
    V sum(0.);
    TERCET_UNROLL
    for (const int offset : {-2, -1, 1, 2}) {
      sum = sum + V(smoothing.r[offset]) * (rest_energy(offset) - own) +
            V(smoothing.theta[offset]) * (rest_energy(offset * grid_.plane()) - own) +
            V(smoothing.alpha[offset]) * (around[offset] - around[0]);
    }
    return sum;
  }

 private:
  [[nodiscard]] TERCET_INLINE V f(int k) const { return load<V>(f_ + grid_.by_alpha(k)); }

  [[nodiscard]] TERCET_INLINE Carried<V> velocity_walls() const {
    const V force = load<V>(flow_.force + at_);
    const V force_by_v = load<V>(flow_.force_by_v + at_);
    const V twice = V(2.) * (force + V(mu_ * node_->mirror.force));
    const V slope = force_by_v + V(mu_ * node_->mirror.force_by_v);
    Carried<V> gain;
    across_velocity_walls(grid_.v, [&](int k, int offset) {
      Pack<V>::prefetch(f_ + grid_.by_cell(1) + grid_.by_alpha(k));  // for the next site
      const double outside = grid_.v.at(k + offset);
      gain.add(
          V(pair_weight(grid_.v, offset)) * fused(V(grid_.v.at(k) + outside), slope, twice) * f(k),
          V(outside * outside / 2));
    });
    const WallTerms& terms = tables_.walls[column_.index];
    gain.add(force, {V(terms.by_force.particles), V(terms.by_force.energy)});
    gain.add(force_by_v, {V(terms.by_force_by_v.particles), V(terms.by_force_by_v.energy)});
    gain.energy =
        fused(gain.particles, rest_energy(), fused(V(terms.by_potential), chi_.at(), gain.energy));
    return gain;
  }

  /// `moments` are the sums of delta f times 1, v^2 and v^4.
  TERCET_INLINE void add_radial_wall(Carried<V>& gain, int offset,
                                     const std::array<V, 3>& moments) const {
    const Near<V, Real> flow(grid_, flow_.r, column_);
    const double weight = pair_weight(grid_.r, offset);
    const V steady = V(weight) * (flow.at() + flow.at(offset) +
                                  V(mu_ * (node_->mirror.r + node_[offset].mirror.r)));
    const V curved(weight * (node_->curl.r + node_[offset].curl.r));
    gain.add(fused(steady, moments[0], curved * moments[1]), rest_energy(offset));
    gain.energy = fused(V(0.5), fused(steady, moments[1], curved * moments[2]), gain.energy);
    for (const int own : {0, offset}) {
      const WallTerms& other = tables_.walls[column_.index + offset - own];
      const double drift =
          mu_ * node_[own].mirror.r * other.plain + node_[own].curl.r * other.stream;
      gain.add(V(2 * weight * other.plain) * flow.at(own), rest_energy(own));
      gain.energy = gain.energy + V(weight * other.stream) * flow.at(own) +
                    V(2 * weight * drift) * chi_.at(own);
    }
  }

  const Tables& tables_;
  const State& state_;
  const Grid& grid_;
  Column column_;
  const Node* node_;
  double mu_;
  std::ptrdiff_t at_;
  const Flow<Real*>& flow_;
  const Real* f_;
  Near<V> chi_;
};

}  // namespace tercet::plasma
