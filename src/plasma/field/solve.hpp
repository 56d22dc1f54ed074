// From the gyrocentre density to the gyro-averaged potential. Each toroidal mode on each plane of
// theta is a radial problem of its own, but for the flux-surface average at n = 0.
#pragma once

#include "plasma/pack.hpp"
#include "plasma/state.hpp"

namespace tercet::plasma {

/// An index into an array by something and mode.
struct ModeIndex {
  int item, mode;

  TERCET_INLINE ModeIndex(const Grid& grid, uint32_t index)
      : item(static_cast<int>(index) / grid.modes), mode(static_cast<int>(index) % grid.modes) {}
};

TERCET_INLINE std::ptrdiff_t by_mode(const Grid& grid, std::ptrdiff_t item, int mode) {
  return item * grid.modes + mode;
}

/// The diagonal element in row `point` of a gyro-average. Others are `grid.modes` apart.
TERCET_INLINE std::ptrdiff_t ring_diagonal(const Grid& grid, const MuPoint& mu, int point,
                                           int mode) {
  return mu.rings + by_mode(grid, std::ptrdiff_t{point} * (2 * mu.reach + 1) + mu.reach, mode);
}

/// Stage, by inner site and mode: Fourier's sum over alpha, by Horner's rule. Rows are short and
/// only a third of their harmonics are kept, so a fast transform would gain little.
template <class V>
TERCET_INLINE void transform_density(const Tables& tables, const State& state,
                                     const double* const& density, uint32_t index) {
  const Grid& grid = tables.grid;
  const auto [site, mode] = ModeIndex(grid, index);
  const double* row = density + grid.by_alpha(grid.inner_site(site).index);
  const double* cosines = tables.cosines + grid.by_alpha(mode);
  const double* sines = tables.sines + grid.by_alpha(mode);
  constexpr int width = Pack<V>::width;
  const V c(cosines[width % grid.alpha.count]);
  const V s(sines[width % grid.alpha.count]);
  V re(0.);
  V im(0.);
  for (int a = grid.alpha.count - width; a >= 0; a -= width) {
    const V next = fused(re, c, fused(im, s, load<V>(row + a)));
    im = fused(im, c, -(re * s));
    re = next;
  }
  state.density_modes[index] = 1. / grid.alpha.count *
                               Complex{Pack<V>::sum(re * load<V>(cosines) + im * load<V>(sines)),
                                       Pack<V>::sum(im * load<V>(cosines) - re * load<V>(sines))};
}

/// Stage, by point and mode: sigma = the sum over mu of G^H density.
TERCET_INLINE void deposit(const Tables& tables, const State& state, uint32_t index) {
  const Grid& grid = tables.grid;
  const auto [point, mode] = ModeIndex(grid, index);
  const int i = point % grid.r.count;
  Complex charge{};
  for (int m = 0; m < grid.mu; ++m) {
    const MuPoint mu = tables.mus[m];
    const Complex* density = state.density_modes + by_mode(grid, m * grid.points() + point, mode);
    const auto* ring = tables.rings + ring_diagonal(grid, mu, point, mode);
    const std::ptrdiff_t down_column = by_mode(grid, mu.reach, 0) * 2;
    Complex sum{};
    for (int d = -lesser(mu.reach, i); d <= lesser(mu.reach, grid.r.count - 1 - i); ++d) {
      sum += conjugate(widened(ring[d * down_column])) * density[by_mode(grid, d, 0)];
    }
    charge += mu.weight * sum;
  }
  state.charge[index] = charge;
}

/// Stage, by point and mode: readies the planes that other ranks solve, for a sum over ranks.
TERCET_INLINE void clear_potential(const Tables& /*tables*/, const State& state, uint32_t index) {
  state.potential[index] = {};
}

/// Stage, by point of the solved planes and mode: the potential if the electrons answered all of
/// it.
TERCET_INLINE void respond(const Tables& tables, const State& state, uint32_t index) {
  const Grid& grid = tables.grid;
  const auto [n, mode] = ModeIndex(grid, index);
  const int point = grid.solved.first * grid.r.count + n;
  const Complex* row = tables.responses + by_mode(grid, std::ptrdiff_t{n} * grid.r.count, mode);
  const Complex* charge = state.charge + by_mode(grid, point - point % grid.r.count, mode);
  Complex sum{};
  for (int i = 0; i < grid.r.count; ++i) {
    sum += row[by_mode(grid, i, 0)] * charge[by_mode(grid, i, 0)];
  }
  state.potential[by_mode(grid, point, mode)] = sum;
}

/// What this rank's planes give of the flux-surface average of the potential as it stands.
TERCET_INLINE double surface_potential(const Tables& tables, const State& state, int i) {
  const Grid& grid = tables.grid;
  double sum = 0;
  for (int j = 0; j < grid.theta.count; ++j) {
    sum += tables.nodes[grid.site(0, j, i).node].root_g *
           state.potential[by_mode(grid, j * grid.r.count + i, 0)].re;
  }
  return sum / tables.surfaces[i].area;
}

/// Stage, by r.
TERCET_INLINE void average_over_surface(const Tables& tables, const State& state, uint32_t index) {
  state.surface_mean[index] = surface_potential(tables, state, static_cast<int>(index));
}

/// Stage, by point: electrons do not answer the flux-surface average.
TERCET_INLINE void add_zonal_response(const Tables& tables, const State& state, uint32_t index) {
  const Grid& grid = tables.grid;
  const int point = static_cast<int>(index);
  const std::ptrdiff_t count = grid.r.count;
  const double* column = tables.zonal_responses + point / count * count * count + point % count;
  double sum = 0;
  for (int i = 0; i < count; ++i) sum = fused(column[i * count], state.surface_mean[i], sum);
  state.potential[by_mode(grid, point, 0)].re += sum;
}

/// A plane of theta within the whole grid, and the phase that takes a mode from there to plane `j`.
struct Unwound {
  int theta;
  Complex twist{1, 0};

  TERCET_INLINE Unwound(const Tables& tables, int j, int i, int mode) : theta(j) {
    const Grid& grid = tables.grid;
    if (grid.theta.whole_holds(j)) return;
    const Complex turn = tables.twists[by_mode(grid, i, mode)];
    theta += j < 0 ? grid.theta.whole : -grid.theta.whole;
    twist = j < 0 ? conjugate(turn) : turn;
  }
};

TERCET_INLINE Reflected reflected(const Tables& tables, int i, int mode) {
  const Grid& grid = tables.grid;
  return {i, grid.r.count, tables.free_inner_wall && grid.first_mode + mode == 0};
}

/// Stage, by any site and mode: <phi> = G phi, continued to the ghosts that no exchange brings.
TERCET_INLINE void average_over_ring(const Tables& tables, const State& state, uint32_t index) {
  const Grid& grid = tables.grid;
  const auto [n, mode] = ModeIndex(grid, index);
  const Site site = grid.any_site(n);
  if (grid.exchanges && !grid.theta.holds(site.theta)) return;
  const auto [i, sign] = reflected(tables, site.r, mode);
  const auto [j, twist] = Unwound(tables, site.theta, i, mode);
  const int point = j * grid.r.count + i;
  const MuPoint mu = tables.mus[site.mu];
  const auto* ring = tables.rings + ring_diagonal(grid, mu, point, mode);
  const Complex* potential = state.potential + by_mode(grid, point, mode);
  Complex sum{};
  for (int d = -lesser(mu.reach, i); d <= lesser(mu.reach, grid.r.count - 1 - i); ++d) {
    sum += widened(ring[by_mode(grid, d, 0)]) * potential[by_mode(grid, d, 0)];
  }
  state.ring_modes[index] = sign * grid.multiplicity(mode) * (twist * sum);
}

/// Stage, by site of the ghost planes and mode: turns the <phi> that has come across the seam.
TERCET_INLINE void twist_ring_ghosts(const Tables& tables, const State& state, uint32_t index) {
  const Grid& grid = tables.grid;
  const auto [n, mode] = ModeIndex(grid, index);
  const int plane = n / grid.plane();
  const int ghost = plane % (2 * ghosts) - ghosts;
  const Site site = grid.site(plane / (2 * ghosts), ghost < 0 ? ghost : grid.theta.count + ghost,
                              n % grid.plane() - ghosts);
  Complex& value = state.ring_modes[by_mode(grid, site.index, mode)];
  value = Unwound(tables, site.theta, reflected(tables, site.r, mode).r, mode).twist * value;
}

/// Stage, by any column.
template <class V>
TERCET_INLINE void sum_ring_modes(const Tables& tables, const State& state, uint32_t index) {
  const Grid& grid = tables.grid;
  const Column column = any_column<V>(grid, index);
  V even(0.);
  V odd(0.);
  for (int mode = 0; mode < grid.modes; ++mode) {
    const Complex amplitude = state.ring_modes[by_mode(grid, column.index, mode)];
    const std::ptrdiff_t at = grid.by_alpha(mode) + column.alpha;
    even = fused(V(amplitude.re), load<V>(tables.cosines + at), even);
    odd = fused(V(amplitude.im), load<V>(tables.sines + at), odd);
  }
  store(state.ring_potential + grid.by_alpha(column.index) + column.alpha, even - odd);
}

}  // namespace tercet::plasma
