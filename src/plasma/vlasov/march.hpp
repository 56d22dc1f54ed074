// One Runge-Kutta stage, along one column of v.
#pragma once

#include "plasma/vlasov/stencil.hpp"

namespace tercet::plasma {

/// Sums the moments of a column, in doubles.
template <class V>
class MomentSums {
 public:
  TERCET_INLINE explicit MomentSums(const Node& node)
      : jacobian_(node.jacobian), jacobian_by_v_(node.jacobian_by_v) {}

  TERCET_INLINE void add(V speed, V f) {
    const V jacobian = fused(speed, jacobian_by_v_, jacobian_);
    sums_ = {sums_.plain + f, fused(jacobian, f, sums_.density),
             fused(speed * speed * jacobian, f, sums_.stream)};
  }

  [[nodiscard]] TERCET_INLINE V density() const { return sums_.density; }

  /// Only the tally of energy reads `stream`, and `plain` away from the seam.
  TERCET_INLINE void write(const Moments<double*>& to, std::ptrdiff_t at, bool for_energy = true,
                           bool at_seam = true) const {
    store(to.density + at, sums_.density);
    if (for_energy || at_seam) store(to.plain + at, sums_.plain);
    if (for_energy) store(to.stream + at, sums_.stream);
  }

 private:
  V jacobian_, jacobian_by_v_;
  Moments<V> sums_{V(0.), V(0.), V(0.)};
};

/// The weight of a Runge-Kutta stage's rates in a step.
TERCET_INLINE constexpr double stage_weight(unsigned stage) {
  return stage == 0 || stage == 3 ? 1. / 6 : 1. / 3;
}

/// Likewise, in the tally of energy. Mixed precision takes only the state nearest the step's
/// middle.
template <class Real>
TERCET_INLINE constexpr double energy_weight(unsigned stage) {
  if (std::is_same_v<Real, double>) return stage_weight(stage);
  return stage == 2 ? 1 : 0;
}

/// Of the distribution, read or written by the four stages.
inline constexpr double words_per_cell_step = 2 + 4 + 3 + 3;

/// Stage `Stage` of the classical method reads f[Stage] and writes the next state `to` an array.
/// Stage 1 also writes the blend, since it has all three of its terms at hand. The step then ends
/// at blend + (f[3] - blend)/3 + dt/6 times the last rate. A device calls `fetch`, `advance` and
/// `put` for each k in turn. It may fetch the next before it puts, or gather the inputs itself.
template <unsigned Stage, class V>
class March {
 public:
  using Real = RealOf<V>;
  using Background = BasicBackground<Real>;

  /// All that one cell reads.
  struct Inputs {
    Five<V> r, theta, alpha, v;
    V base;
    /// A GPU loads it with the rest. A CPU's vectors have no registers to spare.
    std::conditional_t<Pack<V>::has_spare_registers, Background, const Background&> background;
    double source;
  };

  struct Outputs {
    V next, blend;
  };

  TERCET_INLINE March(const Tables& tables, const State& state, const Column& column, Real* to)
      : stencil_(tables, state, column),
        sums_(tables.nodes[column.node]),
        step_(uniform<V>(state.clock->step * std::array{0.5, 0.5, 1., 1. / 6}[Stage])),
        place_(static_cast<Real>(1 - tables.grid.v.count) / 2),
        v_(tables.grid.v),
        alpha_(column.alpha),
        row_(tables.grid.alpha.count),
        block_(v_.count * row_),
        plane_(block_ * tables.grid.plane()),
        first_(tables.grid.by_cell(column.index) + column.alpha),
        f_(state.cells<Real>().f[Stage]),
        base_(base_of(state.cells<Real>())),
        blend_(opaque(state.cells<Real>().blend + first_)),
        to_(opaque(to + first_)),
        background_(tables.background_in<Real>() + tables.grid.by_v(column.index)),
        source_(state.source + tables.grid.by_v(column.index)) {}

  /// The state that it sets out from, and reads at the cell alone. Stage 0 has that already.
  TERCET_INLINE static const Real* base_of(const Cells<Real>& cells) {
    return Stage == 3 ? cells.blend : cells.f[0];
  }
  static constexpr bool reads_base = Stage > 0;
  static constexpr bool writes_blend = Stage == 1;

  /// Where cell k is in the arrays of f.
  [[nodiscard]] TERCET_INLINE std::ptrdiff_t cell(int k) const {
    return first_ + std::ptrdiff_t{k} * row_;
  }

  /// Delta f along v, around the cell before the first.
  [[nodiscard]] TERCET_INLINE Five<V> start() const {
    return {{uniform<V>(0), uniform<V>(0), uniform<V>(0), load<V>(f_ + cell(0)),
             load<V>(f_ + cell(1))}};
  }

  /// `v` is from the cell before. One cell past the end may be fetched too: a ghost site follows.
  [[nodiscard]] TERCET_INLINE Inputs fetch(int k, const Five<V>& v) const {
    const Real* const here = opaque(f_ + cell(k));
    const auto along = [&](std::ptrdiff_t stride) {
      return Five<V>::from(
          [&](int offset) { return offset == 0 ? v[1] : load<V>(here + offset * stride); });
    };
    return {
        along(block_),
        along(plane_),
        Pack<V>::around(here - alpha_, row_, alpha_, v[1]),
        {{v[-1], v[0], v[1], v[2], k + 2 < v_.count ? load<V>(here + row_ + row_) : uniform<V>(0)}},
        reads_base ? load<V>(base_ + cell(k)) : v[1],
        background_[k],
        source_[k]};
  }

  /// For the next cell.
  [[nodiscard]] TERCET_INLINE Outputs advance(const Inputs& in) {
    const V moved = in.v[0] - in.base;
    const V start = Stage == 3 ? fused(uniform<V>(1. / 3), moved, in.base) : in.base;
    const V speed(place_ * static_cast<Real>(v_.spacing));
    const V next =
        fused(step_, stencil_.rate(in.r, in.theta, in.alpha, in.v, speed, in.background, in.source),
              start);
    sums_.add(Wide<V>(place_ * v_.spacing), Pack<V>::widened(next));
    place_ += 1;
    return {next, fused(uniform<V>(0.5), moved, next)};
  }

  TERCET_INLINE void put(int k, const Outputs& out) const {
    const int offset = k * row_;
    store(to_ + offset, out.next);
    if constexpr (writes_blend) store(blend_ + offset, out.blend);
  }

  TERCET_INLINE void finish(const Grid& grid, const State& state, const Column& column) const {
    const bool at_seam = !grid.theta.whole_holds(column.theta - ghosts) ||
                         !grid.theta.whole_holds(column.theta + ghosts);
    sums_.write(state.moments[(Stage + 1) % 2], grid.by_alpha(column.index) + column.alpha,
                energy_weight<Real>((Stage + 1) % 4) > 0, at_seam);
  }

 private:
  Stencil<V> stencil_;
  MomentSums<Wide<V>> sums_;
  V step_;
  Real place_;  ///< of the next cell, in cells from v = 0
  // Copies, since a CPU's compiler has to assume that a vector store changes the originals.
  Axis v_;
  int alpha_, row_, block_, plane_;
  std::ptrdiff_t first_;
  const Real *f_, *base_;
  Real *blend_, *to_;
  const Background* background_;
  const double* source_;
};

}  // namespace tercet::plasma
