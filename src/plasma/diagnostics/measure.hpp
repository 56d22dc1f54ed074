// The stages that reduce the distribution and the potential to profiles and spectra.
#pragma once

#include "plasma/field/solve.hpp"
#include "plasma/vlasov/source.hpp"

namespace tercet::plasma {

/// Stage, by inner site. The heat flux is the integral of U^r (H0 - 5 T/2) f. With collisions the
/// potential varies over a surface for good, and moves f_M across it. That part is left out, since
/// the potential energy that the magnetic drift of f_M carries cancels it.
template <class V, class Real>
TERCET_INLINE void integrate_site(const Tables& tables, const State& state, uint32_t index) {
  const Grid& grid = tables.grid;
  const Site site = grid.inner_site(static_cast<int>(index));
  const Node& node = tables.nodes[site.node];
  const double mu = tables.mus[site.mu].mu;
  const Cells<Real>& cells = state.cells<Real>();
  const double temperature = tables.surfaces[site.r].temperature_of(grid.species_of(site.mu));
  const Real* flow = cells.flow.r + grid.by_alpha(site.index);
  const double left_out =
      tables.collisions.rates[0] > 0 ? grid.alpha.count * mean_of_row<V>(grid, flow) : 0;
  Integrals sums{.least_f = infinity};
  for (int k = 0; k < grid.v.count; ++k) {
    const Real* row = cells.f[0] + grid.by_cell(site.index) + grid.by_alpha(k);
    const V reference(tables.reference_at(site.index, k));
    V plain(0.);
    V squares(0.);
    V carried(0.);
    V negative(0.);
    for (int a = 0; a < grid.alpha.count; a += Pack<V>::width) {
      const V delta = load<V>(row + a);
      const V whole = reference + delta;
      plain = plain + delta;
      squares = fused(delta, delta, squares);
      carried = fused(load<V>(flow + a), whole, carried);
      negative = negative + (abs(whole) - whole);
      for (int lane = 0; lane < Pack<V>::width; ++lane) {
        sums.least_f = lesser(sums.least_f, Pack<V>::lane(whole, lane));
      }
    }
    const double speed = grid.v.at(k);
    const double jacobian = node.jacobian_at(speed);
    const double energy = speed * speed / 2 + mu * node.field;
    const double heat = energy - 2.5 * temperature;
    const double delta = Pack<V>::sum(plain);
    sums.particles += jacobian * delta;
    sums.momentum += jacobian * speed * delta;
    sums.energy += jacobian * energy * delta;
    sums.heat_flux +=
        heat * (Pack<V>::sum(carried) - left_out * tables.maxwellian[grid.by_v(site.index) + k]);
    const double drifting = (mu * node.mirror.r + speed * speed * node.curl.r) * delta;
    sums.neoclassical_heat_flux += heat * drifting;
    sums.particle_flux += Pack<V>::sum(carried) + drifting;
    sums.square_norm += jacobian * Pack<V>::sum(squares);
    sums.negative += jacobian * Pack<V>::sum(negative) / 2;
  }
  state.site_integrals[site.index] = sums;
}

/// Stage, by species and r: integrals over the shell of that radial cell. The ions' have the
/// field's.
TERCET_INLINE void integrate_surface(const Tables& tables, const State& state, uint32_t index) {
  const Grid& grid = tables.grid;
  const int i = static_cast<int>(index) % grid.r.count;
  const int first = static_cast<int>(index) / grid.r.count * grid.ions;
  const int modes = first == 0 ? grid.modes : 0;
  Integrals sums{.least_f = infinity};
  for (int j = 0; j < grid.theta.count; ++j) {
    for (int m = first; m < first + grid.ions; ++m) {
      const Site site = grid.site(m, j, i);
      const Integrals& own = state.site_integrals[site.index];
      const double weight = tables.mus[m].weight * grid.volume();
      sums.particles += weight * own.particles;
      sums.momentum += weight * own.momentum;
      sums.field_momentum += weight * tables.nodes[site.node].field * own.momentum;
      sums.particle_flux += weight * own.particle_flux;
      sums.energy += weight * own.energy;
      sums.heat_flux += weight * own.heat_flux;
      sums.neoclassical_heat_flux += weight * own.neoclassical_heat_flux;
      sums.square_norm += weight * own.square_norm;
      sums.negative += weight * own.negative;
      sums.least_f = lesser(sums.least_f, own.least_f);
    }
    for (int mode = 0; mode < modes; ++mode) {
      const std::ptrdiff_t at = by_mode(grid, j * grid.r.count + i, mode);
      sums.field_energy += grid.volume() * grid.alpha.count * grid.multiplicity(mode) / 2 *
                           (conjugate(state.potential[at]) * state.charge[at]).re;
    }
  }
  if (first == 0 && grid.has_zonal_mode()) sums.potential = surface_potential(tables, state, i);
  state.surface_integrals[index] = sums;
}

/// Stage, by r and mode. It keeps the potential, to compare with at the next sample.
TERCET_INLINE void compare_modes(const Tables& tables, const State& state, uint32_t index) {
  const Grid& grid = tables.grid;
  const auto [i, mode] = ModeIndex(grid, index);
  ModeSums sums{};
  for (int j = 0; j < grid.theta.count; ++j) {
    const std::ptrdiff_t at = by_mode(grid, j * grid.r.count + i, mode);
    const Complex now = state.potential[at];
    sums.power += tables.nodes[grid.site(0, j, i).node].root_g * norm(now);
    sums.earlier_norm += norm(state.earlier_potential[at]);
    sums.overlap += conjugate(state.earlier_potential[at]) * now;
    state.earlier_potential[at] = now;
  }
  state.mode_sums[index] = sums;
}

/// What this rank's planes give of a mode at any theta from -pi to pi, by a cubic along the field.
TERCET_INLINE Complex potential_along_field(const Tables& tables, const State& state, int i,
                                            int mode, double theta) {
  const Grid& grid = tables.grid;
  const double place = (theta - grid.theta.at(-grid.theta.first)) * grid.theta.inverse_spacing;
  const int first = static_cast<int>(std::floor(place)) - 1;
  Complex sum{};
  for (int node = 0; node < 4; ++node) {
    const auto [j, twist] = Unwound(tables, first + node - grid.theta.first, i, mode);
    if (!grid.theta.holds(j)) continue;
    sum += lagrange_weight(place - first, node, 4) *
           (twist * state.potential[by_mode(grid, j * grid.r.count + i, mode)]);
  }
  return sum;
}

/// Stage, by r and mode.
TERCET_INLINE void find_midplane(const Tables& tables, const State& state, uint32_t index) {
  const auto [i, mode] = ModeIndex(tables.grid, index);
  state.midplane[index] = potential_along_field(tables, state, i, mode, 0);
}

/// Stage, by radial harmonic and mode: the power at +k_r and -k_r on the outer midplane.
TERCET_INLINE void find_radial_power(const Tables& tables, const State& state, uint32_t index) {
  const Grid& grid = tables.grid;
  const auto [harmonic, mode] = ModeIndex(grid, index);
  const Complex turn = phase(2 * pi * harmonic / grid.r.count);
  Complex forward{};
  Complex backward{};
  for (int i = 0; i < grid.r.count; ++i) {
    const Complex value = state.midplane[by_mode(grid, i, mode)];
    (forward = forward * turn) += value;
    (backward = backward * conjugate(turn)) += value;
  }
  const bool own_opposite = 2 * harmonic % grid.r.count == 0;
  state.radial_power[index] = grid.multiplicity(mode) *
                              (norm(forward) + (own_opposite ? 0 : norm(backward))) /
                              square<double>(grid.r.count);
}

/// The angles of the poloidal plane include both -pi and pi, so that a plot of it closes.
TERCET_INLINE double plane_angle(int index, int angles) {
  return pi * (2. * index / (angles - 1) - 1);
}

/// Stage, by r and angle: the potential at zeta = 0, where alpha = -q theta. It is zero outside the
/// `radii` that this rank draws.
TERCET_INLINE void draw_plane(const Tables& tables, const State& state, const int& angles,
                              const Span& radii, uint32_t index) {
  const Grid& grid = tables.grid;
  const int i = static_cast<int>(index) / angles;
  const double theta = plane_angle(static_cast<int>(index) % angles, angles);
  const int modes = i >= radii.first && i < radii.end() ? grid.modes : 0;
  double sum = 0;
  for (int mode = 0; mode < modes; ++mode) {
    const double n = static_cast<double>(grid.first_mode + mode) * grid.wedge;
    sum += grid.multiplicity(mode) * (potential_along_field(tables, state, i, mode, theta) *
                                      phase(-n * tables.surfaces[i].q * theta))
                                         .re;
  }
  state.plane[index] = sum;
}

}  // namespace tercet::plasma
