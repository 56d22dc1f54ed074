// From the gyrocentre density to the gyro-averaged potential. Each toroidal mode on each plane of
// theta is a radial problem of its own, but for the flux-surface average at n = 0.
#pragma once

#include "plasma/crew.hpp"
#include "plasma/field/band.hpp"
#include "plasma/pack.hpp"
#include "plasma/state.hpp"

namespace tercet::plasma {

/// An index into an array by something and mode.
struct ModeIndex {
  int item, mode;

  TERCET_INLINE ModeIndex(const Grid& grid, uint32_t index)
      : ModeIndex(grid.by_modes.into(static_cast<int>(index))) {}
  TERCET_INLINE explicit ModeIndex(Divisor::Division parts)
      : item(parts.quotient), mode(parts.remainder) {}
};

TERCET_INLINE std::ptrdiff_t by_mode(const Grid& grid, std::ptrdiff_t item, int mode) {
  return item * grid.modes + mode;
}

/// The diagonal element in row `point` of a gyro-average. Others are `grid.modes` apart.
TERCET_INLINE std::ptrdiff_t ring_diagonal(const Grid& grid, const MuPoint& mu, int point,
                                           int mode) {
  return mu.rings + by_mode(grid, std::ptrdiff_t{point} * (2 * mu.reach + 1) + mu.reach, mode);
}

/// An array by site and alpha, and where its harmonics go, by inner site and mode.
struct Transform {
  const double* rows;
  Complex* modes;
  int planes;  ///< of mu
};

/// Stage, by inner site and mode: Fourier's sum over alpha, by Horner's rule. Rows are short and
/// only a third of their harmonics are kept, so a fast transform would gain little.
template <class V>
TERCET_INLINE void transform_density(const Tables& tables, const State& /*state*/,
                                     const Transform& transform, uint32_t index) {
  const Grid& grid = tables.grid;
  const auto [site, mode] = ModeIndex(grid, index);
  const double* row = transform.rows + grid.by_alpha(grid.inner_site(site).index);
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
  transform.modes[index] = 1. / grid.alpha.count *
                           Complex{Pack<V>::sum(re * load<V>(cosines) + im * load<V>(sines)),
                                   Pack<V>::sum(im * load<V>(cosines) - re * load<V>(sines))};
}

/// The sum of `term(sum, element, value)` over the diagonals of a ring that lie within the grid,
/// about the point `i`. `ring` is the middle of that point's row.
template <class Term>
TERCET_INLINE Complex along_ring(const Grid& grid, int reach, int i,
                                 const BasicComplex<float>* ring, int stride, const Complex* values,
                                 Term term) {
  const int last = lesser(reach, grid.r.count - 1 - i);
  Complex sum{};
  TERCET_IN_FLIGHT(4)
  for (int d = -lesser(reach, i); d <= last; ++d)
    sum = term(sum, widened(ring[std::ptrdiff_t{d} * stride]), values[by_mode(grid, d, 0)]);
  return sum;
}

/// Stage, by inner site and mode: G^H density. Hybrid electrons count only if trapped, but for n =
/// 0.
TERCET_INLINE void deposit(const Tables& tables, const State& state, uint32_t index) {
  const Grid& grid = tables.grid;
  const auto [n, mode] = ModeIndex(grid, index);
  const Site site = grid.inner_site(n);
  const MuPoint& mu = tables.mus[site.mu];
  const bool trapped = site.mu >= grid.ions && grid.first_mode + mode > 0;
  const Complex* density =
      trapped ? state.trapped.modes + by_mode(grid, n - grid.ions * grid.points(), mode)
              : state.density_modes + index;
  const auto* ring = tables.rings + ring_diagonal(grid, mu, grid.point_of(site), mode);
  const Complex sum =
      along_ring(grid, mu.reach, site.r, ring, 2 * mu.reach * grid.modes, density,
                 [](Complex z, Complex a, Complex b) { return plus_product(z, conjugate(a), b); });
  state.deposits[index] = mu.weight * mu.temperature * sum;
}

/// Stage, by point and mode. It also returns the charge.
TERCET_INLINE Complex sum_deposits(const Tables& tables, const State& state, uint32_t index) {
  const Grid& grid = tables.grid;
  Complex charge{};
  TERCET_IN_FLIGHT(8)
  for (int m = 0; m < grid.mu; ++m)
    charge += state.deposits[by_mode(grid, std::ptrdiff_t{m} * grid.points(), 0) + index];
  return state.charge[index] = charge;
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

/// Where a radial problem, counted by solved plane and mode, starts in the charge and potential.
TERCET_INLINE std::ptrdiff_t start_of_problem(const Grid& grid, uint32_t problem) {
  const auto [j, mode] = ModeIndex(grid, problem);
  return by_mode(grid, std::ptrdiff_t{grid.solved.first + j} * grid.r.count, mode);
}

/// Stage, by solved plane and mode: as `respond`.
TERCET_INLINE void respond_by_band(const Tables& tables, const State& state, uint32_t index) {
  const Grid& grid = tables.grid;
  const std::ptrdiff_t first = start_of_problem(grid, index);
  const Band band{tables.bands + std::ptrdiff_t{index} * grid.r.count, state.charge + first,
                  state.potential + first, grid.modes};
  band.forwards<true>({0, grid.r.count}, {});
  band.backwards<true>({0, grid.r.count}, {});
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

/// Stage for a crew, by r: of the potential, or with hybrid electrons the sum of the charge.
TERCET_INLINE void average_over_surface(const Tables& tables, const State& state, Crew crew,
                                        uint32_t index) {
  const Grid& grid = tables.grid;
  const int i = static_cast<int>(index);
  double sum = 0;
  for (int j = crew.rank; j < grid.theta.count; j += Crew::size) {
    const std::ptrdiff_t at = by_mode(grid, j * grid.r.count + i, 0);
    const double share = tables.nodes[grid.site(0, j, i).node].root_g / tables.surfaces[i].area;
    sum += grid.has_electrons() ? state.charge[at].re : share * state.potential[at].re;
  }
  crew.write(state.surface_mean[i], Crew::sum(sum));
}

/// Stage for a crew, by point. Adiabatic electrons do not answer the flux-surface average. With
/// hybrid ones, that is all the potential there is at n = 0.
TERCET_INLINE void add_zonal_response(const Tables& tables, const State& state, Crew crew,
                                      uint32_t index) {
  const Grid& grid = tables.grid;
  const int point = static_cast<int>(index);
  const std::ptrdiff_t count = grid.r.count;
  const double* column = tables.zonal_responses + point / count * count * count + point % count;
  double& potential = state.potential[by_mode(grid, point, 0)].re;
  double sum = crew.rank > 0 || grid.has_electrons() ? 0 : potential;
  for (int i = crew.rank; i < count; i += Crew::size)
    sum = fused(column[i * count], state.surface_mean[i], sum);
  crew.write(potential, Crew::sum(sum));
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

/// Stage, by inner site and mode: <phi> = G phi, continued to the ghosts that no exchange brings.
TERCET_INLINE void average_over_ring(const Tables& tables, const State& state, uint32_t index) {
  const Grid& grid = tables.grid;
  const auto [n, mode] = ModeIndex(grid, index);
  // The deposit has left its last rings in the cache.
  const Site site = grid.inner_site(grid.inner_sites() - 1 - n);
  const MuPoint& mu = tables.mus[site.mu];
  const Complex value =
      grid.multiplicity(mode) *
      along_ring(grid, mu.reach, site.r,
                 tables.rings + ring_diagonal(grid, mu, grid.point_of(site), mode), grid.modes,
                 state.potential + by_mode(grid, grid.point_of(site), mode),
                 [](Complex z, Complex a, Complex b) { return plus_product(z, a, b); });
  const int image = site.r < ghosts ? -1 - site.r : 2 * grid.r.count - 1 - site.r;
  const auto put = [&, m = mode](int j, Complex own) {
    state.ring_modes[by_mode(grid, grid.site(site.mu, j, site.r).index, m)] = own;
    if (image >= grid.r.count + ghosts) return;
    state.ring_modes[by_mode(grid, grid.site(site.mu, j, image).index, m)] =
        reflected(tables, image, m).sign * own;
  };
  put(site.theta, value);
  if (grid.exchanges) return;
  for (const int j : {site.theta - grid.theta.count, site.theta + grid.theta.count}) {
    if (j >= -ghosts && j < grid.theta.count + ghosts)
      put(j, Unwound(tables, j, site.r, mode).twist * value);
  }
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
