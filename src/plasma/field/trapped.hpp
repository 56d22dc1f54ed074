// Hybrid electrons: for n != 0 the field counts the charge of trapped ones, and takes passing ones
// to be adiabatic.
#pragma once

#include "plasma/field/solve.hpp"

namespace tercet::plasma {

/// The cells of a column that have v^2/2 + mu B < mu B_max.
class TrappedCells {
 public:
  TERCET_INLINE TrappedCells(const Axis& v, const Surface& surface, const Node& node, double mu)
      : reach_(lesser(
            sqrt(2 * mu * greater(surface.strongest_field - node.field, 0.)) * v.inverse_spacing,
            v.count / 2.)),
        middle_(v.count / 2.) {}

  [[nodiscard]] TERCET_INLINE int first() const { return static_cast<int>(middle_ - reach_); }
  /// A cell that the boundary cuts counts in part.
  [[nodiscard]] TERCET_INLINE double share(int k) const {
    return greater(lesser(k + 1 - middle_, reach_) - greater(k - middle_, -reach_), 0.);
  }

 private:
  double reach_, middle_;  ///< in cells
};

/// Stage, by inner column of the electrons: for the state that the Runge-Kutta stage reads.
template <class V, class Real>
TERCET_INLINE void find_trapped_density(const Tables& tables, const State& state,
                                        const unsigned& stage, uint32_t index) {
  const Grid& grid = tables.grid;
  const Column place = inner_column<V>(grid, index);
  const Site site = grid.site(grid.ions + place.mu, place.theta, place.r);
  const Node& node = tables.nodes[site.node];
  const TrappedCells cells(grid.v, tables.surfaces[site.r], node, tables.mus[site.mu].mu);
  const Real* f = state.cells<Real>().f[stage] + grid.by_cell(site.index) + place.alpha;
  V sum(0.);
  TERCET_IN_FLIGHT(4)
  for (int k = cells.first(); k < grid.v.count - cells.first(); ++k) {
    sum = fused(V(cells.share(k) * node.jacobian_at(grid.v.at(k))), load<V>(f + grid.by_alpha(k)),
                sum);
  }
  store(state.trapped.density + grid.by_alpha(place.index) + place.alpha, sum);
}

/// Stage, by point and mode. The potential works on passing electrons, but its own energy does not
/// pay for that. This is -phi d(their charge) since the last call, by the trapezoidal rule.
TERCET_INLINE double passing_work(const Tables& tables, const State& state, uint32_t index) {
  const Grid& grid = tables.grid;
  const int mode = ModeIndex(grid, index).mode;
  if (grid.first_mode + mode == 0) return 0;
  const auto at = [&](int m) {
    return by_mode(grid, std::ptrdiff_t{m} * grid.points(), 0) + index;
  };
  Complex charge{};
  for (int m = grid.ions; m < grid.mu; ++m) {
    const Complex passing =
        scaled_sum(-1, state.trapped.modes[at(m - grid.ions)], state.density_modes[at(m)]);
    charge += tables.mus[m].charge * tables.mus[m].weight * passing;
  }
  const Complex potential = state.potential[index];
  const Complex change = scaled_sum(-1, state.trapped.earlier_charge[index], charge);
  const Complex twice = scaled_sum(1, state.trapped.earlier_potential[index], potential);
  state.trapped.earlier_charge[index] = charge;
  state.trapped.earlier_potential[index] = potential;
  return -grid.volume() * grid.alpha.count * grid.multiplicity(mode) / 2 *
         (conjugate(twice) * change).re;
}

/// Finishes `passing_work`.
TERCET_INLINE void add_passing_work(const Tables& /*tables*/, const State& state,
                                    const double& work) {
  state.tallies->energy.passing += work;
}

}  // namespace tercet::plasma
