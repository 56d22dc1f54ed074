// What one column gains that no other loses: at the walls in r and v, at the seam, and by the
// dissipation.
#pragma once

#include "plasma/vlasov/seam.hpp"

namespace tercet::plasma {

template <class V>
struct Carried {
  V particles = V(0.), energy = V(0.);

  TERCET_INLINE void add(V flux, V energy_each) {
    particles = particles + flux;
    energy = fused(flux, energy_each, energy);
  }
  TERCET_INLINE void add(V factor, const Carried& more) {
    particles = fused(factor, more.particles, particles);
    energy = fused(factor, more.energy, energy);
  }
};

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

  [[nodiscard]] TERCET_INLINE Carried<V> walls() const {
    Carried<V> gain;
    TERCET_UNROLL
    for (const int offset : {-2, -1, 1, 2}) {
      const int last = offset < 0 ? 0 : grid_.v.count - 1;
      add_velocity_wall(gain, last, offset);
      if (offset % 2 == 0) add_velocity_wall(gain, last - offset / 2, offset);
    }
    if (grid_.r.holds(column_.r - ghosts) && grid_.r.holds(column_.r + ghosts)) return gain;
    const int outwards = column_.r < ghosts ? -1 : 1;
    for (int reach = 1; reach <= ghosts; ++reach) {
      if (!grid_.r.holds(column_.r + outwards * reach)) add_radial_wall(gain, outwards * reach);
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

  /// One end of a pair of cells that straddles a wall.
  struct End {
    V flow;  ///< of the potential
    double drift, reference, kinetic_energy;
    V chi;
  };

  /// What summation by parts leaves of H times the stencil. Delta f is zero outside, but f_ref goes
  /// on. The drift of f_ref carries only the potential's energy: its particles and kinetic energy
  /// are those of the equilibrium.
  TERCET_INLINE static void add_wall(Carried<V>& gain, double weight, V delta_f, const End& in,
                                     const End& out) {
    gain.add(V(weight) * (in.flow + out.flow + V(in.drift + out.drift)) * delta_f,
             V(out.kinetic_energy) + out.chi);
    const auto add_reference = [&](const End& own, double other) {
      gain.add(V(2 * weight * other) * own.flow, V(own.kinetic_energy) + own.chi);
      gain.energy = fused(V(2 * weight * other * own.drift), own.chi, gain.energy);
    };
    add_reference(in, out.reference);
    add_reference(out, in.reference);
  }

  TERCET_INLINE void add_radial_wall(Carried<V>& gain, int offset) const {
    const Near<V, Real> flow(grid_, flow_.r, column_);
    TERCET_IN_FLIGHT(4)
    for (int k = 0; k < grid_.v.count; ++k) {
      const double squared = square(grid_.v.at(k));
      const auto end = [&](int away) {
        const Node& node = node_[away];
        return End{flow.at(away), mu_ * node.mirror.r + squared * node.curl.r,
                   tables_.reference_at(column_.index + away, k), squared / 2 + mu_ * node.field,
                   chi_.at(away)};
      };
      add_wall(gain, pair_weight(grid_.r, offset), f(k), end(0), end(offset));
    }
  }

  TERCET_INLINE void add_velocity_wall(Carried<V>& gain, int k, int offset) const {
    Pack<V>::prefetch(f_ + grid_.by_cell(1) + grid_.by_alpha(k));  // for the next site
    const auto end = [&](int at) {
      const double speed = grid_.v.at(at);
      return End{
          load<V>(flow_.force + at_) + V(speed) * load<V>(flow_.force_by_v + at_),
          mu_ * (node_->mirror.force + speed * node_->mirror.force_by_v),
          tables_.reference_at(column_.index, at), speed * speed / 2 + mu_ * node_->field,
          chi_.at()};
    };
    add_wall(gain, pair_weight(grid_.v, offset), f(k), end(k), end(k + offset));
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
