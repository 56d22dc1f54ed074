// The source that follows the distribution,
//
//   S = -rate (the part of <delta f>_alpha that is even in v) + spared <delta f>_alpha
//       + (c + d (H0 - its mean)) f_M.
//
// The first term holds the gradients. The second undoes the inner buffer of a flux-driven run for
// n = 0. c(r) gives each flux surface back, in ions, the charge that these, the buffers, the sink,
// the seam and the walls take. Charge that entered at one wall and left at the other would be a
// radial current, whose torque spins the plasma up. In that inner buffer each species gets its own
// particles back, and by d the heat that passes the wall, which would otherwise be a bath.
#pragma once

#include "plasma/crew.hpp"
#include "plasma/vlasov/gains.hpp"

namespace tercet::plasma {

template <class V, class Real>
TERCET_INLINE double mean_of_row(const Grid& grid, const Real* row) {
  V sum(0.);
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
TERCET_INLINE double* heat_leaks(const State& state) { return state.moments[1].stream; }

/// Whether the surface is in the inner buffer of a flux-driven run.
TERCET_INLINE bool insulates(const Tables& tables, int i) {
  return tables.is_flux_driven() && 2 * i < tables.grid.r.count &&
         tables.nodes[tables.grid.site(0, 0, i).node].buffer_rate > 0;
}

/// Stage, by inner column: the rate at which particles enter at the walls and the seam.
template <class V, class Real>
TERCET_INLINE void find_leaks(const Tables& tables, const State& state, uint32_t index) {
  const Column column = inner_column<V>(tables.grid, index);
  const ColumnGains<V, Real> gains(tables, state, 0, column);
  const std::ptrdiff_t at = tables.grid.by_alpha(column.index) + column.alpha;
  const Carried<V> walls = gains.walls();
  store(leaks(state) + at, walls.particles + gains.seam(state.moments[0]).particles);
  if (!insulates(tables, column.r)) return;
  // Particles are taken out again with the mean energy.
  const V each =
      V(1.5 * tables.surfaces[column.r].temperature_of(tables.grid.species_of(column.mu))) +
      load<V>(state.ring_potential + at);
  store(heat_leaks(state) + at, walls.energy - each * walls.particles);
}

TERCET_INLINE Removal sum_over_crew(const Removal& part) {
  return {Crew::sum(part.lost), Crew::sum(part.maxwellian), Crew::sum(part.heat),
          Crew::sum(part.energy), Crew::sum(part.square_energy)};
}

/// Stage for a crew, by inner site: turns the average into the damping, and finds what is removed.
TERCET_INLINE void damp_average(const Tables& tables, const State& state, Crew crew,
                                uint32_t index) {
  const Grid& grid = tables.grid;
  const Site site = grid.inner_site(static_cast<int>(index));
  const Node& node = tables.nodes[site.node];
  const bool insulating = insulates(tables, site.r);
  const double spared = insulating ? node.buffer_rate : 0;
  Removal sums{};
  for (int a = crew.rank; a < grid.alpha.count; a += Crew::size) {
    sums.lost -= leaks(state)[grid.by_alpha(site.index) + a];
    if (insulating) sums.heat += heat_leaks(state)[grid.by_alpha(site.index) + a];
  }
  sums.lost /= grid.alpha.count;
  sums.heat /= grid.alpha.count;

  double* source = state.source + grid.by_v(site.index);
  const auto damp = [&](int k, double own, double opposite) {
    const double jacobian = node.jacobian_at(grid.v.at(k));
    const double energy = square(grid.v.at(k)) / 2 + tables.mus[site.mu].mu * node.field;
    const double held = jacobian * tables.maxwellian[grid.by_v(site.index) + k];
    sums.lost += (tables.source_rate * node.jacobian + (node.damping() - spared) * jacobian) * own;
    sums.maxwellian += held;
    sums.energy += energy * held;
    sums.square_energy += energy * energy * held;
    source[k] = spared * own - tables.source_rate * (own + opposite) / 2;
  };
  for (int k = crew.rank; 2 * k < grid.v.count; k += Crew::size) {
    const int opposite = grid.v.count - 1 - k;
    const std::array averages{source[k], source[opposite]};
    damp(k, averages[0], averages[1]);
    if (opposite != k) damp(opposite, averages[1], averages[0]);
  }
  crew.write(state.site_removals[site.index], sum_over_crew(sums));
}

/// Stage for a crew, by species and r: this rank's part.
TERCET_INLINE void find_removed_density(const Tables& tables, const State& state, Crew crew,
                                        uint32_t index) {
  const Grid& grid = tables.grid;
  const int first = static_cast<int>(index) / grid.r.count * grid.ions;
  Removal sums{};
  for (int n = crew.rank; n < grid.ions * grid.theta.count; n += Crew::size) {
    const Site site = grid.site(first + n / grid.theta.count, n % grid.theta.count,
                                static_cast<int>(index) % grid.r.count);
    const double weight = tables.mus[site.mu].weight;
    const Removal& own = state.site_removals[site.index];
    sums = {sums.lost + weight * own.lost, sums.maxwellian + weight * own.maxwellian,
            sums.heat + weight * own.heat, sums.energy + weight * own.energy,
            sums.square_energy + weight * own.square_energy};
  }
  crew.write(state.removed[index], sum_over_crew(sums));
}

/// d ln T/dt of a species, the same over all of the insulating buffer. Heat given back to the
/// wall's own cells would leave again at once.
TERCET_INLINE double insulating_rate(const Tables& tables, const State& state, Crew crew,
                                     int species) {
  double heat = 0;
  double capacity = 0;
  for (int i = crew.rank; insulates(tables, i); i += Crew::size) {
    const Removal& sums = state.removed[species * tables.grid.r.count + i];
    heat += sums.heat;
    capacity += (sums.square_energy - square(sums.energy) / sums.maxwellian) /
                tables.surfaces[i].temperature_of(species);
  }
  return -Crew::sum(heat) / Crew::sum(capacity);
}

/// Stage for a crew, by inner site.
TERCET_INLINE void restore_density(const Tables& tables, const State& state, Crew crew,
                                   uint32_t index) {
  const Grid& grid = tables.grid;
  const Site site = grid.inner_site(static_cast<int>(index));
  const Node& node = tables.nodes[site.node];
  const int species = grid.species_of(site.mu);
  const Removal& removal = state.removed[species * grid.r.count + site.r];
  const bool insulating = insulates(tables, site.r);
  // The damping holds the electrons' density, and the ions follow it.
  const double kept =
      grid.has_electrons() && !insulating ? state.removed[grid.r.count + site.r].lost : 0;
  const double removed = (removal.lost - kept) / removal.maxwellian;
  const double warming = insulating ? insulating_rate(tables, state, crew, species) /
                                          tables.surfaces[site.r].temperature_of(species)
                                    : 0;
  const double across = tables.mus[site.mu].mu * node.field - removal.energy / removal.maxwellian;
  SourceSums sums{};
  for (int k = crew.rank; k < grid.v.count; k += Crew::size) {
    const std::ptrdiff_t at = grid.by_v(site.index) + k;
    const double speed = grid.v.at(k);
    const double share = removed + warming * (speed * speed / 2 + across);
    const double source = state.source[at] + share * tables.maxwellian[at];
    const double gain = node.jacobian_at(speed) * source;
    sums = {sums.density + gain, sums.stream + speed * speed * gain};
    state.source[at] = tables.drive == nullptr ? source : source + tables.drive[at];
  }
  crew.write(state.source_sums[site.index], {Crew::sum(sums.density), Crew::sum(sums.stream)});
}

}  // namespace tercet::plasma
