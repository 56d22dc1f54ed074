// The twist-shift condition f(theta + 2 pi, alpha) = f(theta, alpha + 2 pi q).
#pragma once

#include "plasma/vlasov/stencil.hpp"

namespace tercet::plasma {

/// An array with `rows` rows of alpha at each site.
template <class Real>
struct Rows {
  Real* values;
  int rows;
  /// If the ghosts are exchanged, the shifted planes wait here: by end, mu, plane and padded r.
  Real* outbox = nullptr;
};

/// What one stage needs across the seam: its state, and the moments that its tallies read.
template <class Real>
struct SeamArrays {
  Rows<Real> cells;
  std::array<Rows<double>, 2> moments;
  int moment_count;
};

/// A ghost site's rows, and those at the other end of theta that they continue.
template <class Real>
struct GhostRows {
  const double* weights;  ///< by the difference in alpha, of either sign
  const Real* from;
  Real* to;
};

/// Those beyond the seam that continue this rank's planes.
TERCET_INLINE int ghost_sites(const Grid& grid) {
  return grid.mu * grid.seams() * ghosts * grid.r.count;
}

/// Where an outbox has the planes that go below theta = -pi for `side` 0, or above pi for 1.
TERCET_INLINE int outbox_site(const Grid& grid, int side, int m) {
  return ((grid.seams() == 2 ? side : 0) * grid.mu + m) * ghosts * grid.plane();
}

/// `ghost` counts the planes from the first of this rank's seams.
template <class Real>
TERCET_INLINE GhostRows<Real> ghost_rows(const Tables& tables, const Rows<Real>& array, int m,
                                         int ghost, int i) {
  const Grid& grid = tables.grid;
  if (!grid.has_seam_above()) ghost += ghosts;
  const int side = ghost / ghosts;
  const auto rows = [&](int turns) {
    const Site site = grid.site(m, ghost - ghosts + turns * grid.theta.count, i);
    return array.values + grid.by_alpha(site.index) * array.rows;
  };
  const int waiting = outbox_site(grid, side, m) + ghost % ghosts * grid.plane() + i + ghosts;
  return {tables.shifts + grid.by_alpha(2 * (side * grid.r.count + i) + 1), rows(1 - side),
          grid.exchanges ? array.outbox + grid.by_alpha(waiting) * array.rows : rows(side)};
}

/// `n` counts the ghost sites, with r the fastest.
template <class Real>
TERCET_INLINE GhostRows<Real> ghost_rows(const Tables& tables, const Rows<Real>& array, int n) {
  const Grid& grid = tables.grid;
  const int plane = n / grid.r.count;
  const int planes = grid.seams() * ghosts;
  return ghost_rows(tables, array, plane / planes, plane % planes, n % grid.r.count);
}

/// One thread shifts a block of rows by packs, so that each number it loads serves several sums.
template <class V, unsigned Height>
struct SeamBlock {
  static constexpr unsigned width = Pack<V>::width == 1 ? 4 : 2;

  TERCET_INLINE static int down(int rows) { return (rows - 1) / int{Height} + 1; }
  TERCET_INLINE static int across(const Grid& grid) {
    return (packs<V>(grid) - 1) / int{width} + 1;
  }
  static int count(const Grid& grid, int rows) {
    return ghost_sites(grid) * down(rows) * across(grid);
  }
};

/// Stage, by seam block: fills the ghost planes in theta. Fourier interpolation of a short periodic
/// row is a convolution, which takes one pass over memory where transforms would take three.
template <class V, unsigned Height, class Real>
TERCET_INLINE void fill_seam(const Tables& tables, const State& /*state*/, const Rows<Real>& array,
                             uint32_t index) {
  using Block = SeamBlock<V, Height>;
  const Grid& grid = tables.grid;
  int rest = static_cast<int>(index);
  const auto take = [&](int count) {
    const int taken = rest % count;
    rest /= count;
    return taken;
  };
  const int first_pack = take(Block::across(grid));
  const int first_row = take(Block::down(array.rows)) * int{Height};
  const GhostRows<Real> ghost = ghost_rows(tables, array, rest);

  // A block that overhangs the array repeats its last row or pack.
  const auto row = [&](unsigned k) {
    return grid.by_alpha(lesser(first_row + static_cast<int>(k), array.rows - 1));
  };
  const auto pack = [&](unsigned n) {
    return first_pack + static_cast<int>(n) * Block::across(grid);
  };
  const auto alpha = [&](unsigned n) {
    return lesser(pack(n), packs<V>(grid) - 1) * Pack<V>::width;
  };
  std::array<std::array<V, Block::width>, Height> sums{};
  for (int b = 0; b < grid.alpha.count; ++b) {
    TERCET_UNROLL
    for (unsigned k = 0; k < Height; ++k) {
      TERCET_UNROLL
      for (unsigned n = 0; n < Block::width; ++n) {
        sums[k][n] = fused(load<V>(ghost.weights + alpha(n) - b),
                           uniform<V>(ghost.from[row(k) + b]), sums[k][n]);
      }
    }
  }
  TERCET_UNROLL
  for (unsigned k = 0; k < Height; ++k) {
    TERCET_UNROLL
    for (unsigned n = 0; n < Block::width; ++n) {
      if (pack(n) < packs<V>(grid)) store(ghost.to + row(k) + alpha(n), sums[k][n]);
    }
  }
}

/// What leaves at one end of theta does not quite enter at the other, because radial differences
/// do not commute with the twist. Only the flow of the potential differs, and it does not depend on
/// v. For each ghost `away` that a column reaches, `visit(weight, away)` gets the weight of
/// f + f[away] in the column's gain from that flow.
template <class V, class Real = double, class Visit>
TERCET_INLINE void across_seam(const Grid& grid, const State& state, const Column& column,
                               Visit visit) {
  const Near<V, Real> flow(grid, state.cells<Real>().flow.theta, column);
  TERCET_UNROLL
  for (const int offset : {-2, -1, 1, 2}) {
    if (grid.theta.whole_holds(column.theta + offset)) continue;
    const int away = offset * grid.plane();
    visit(V(pair_weight(grid.theta, offset)) * (flow.at() + flow.at(away)), away);
  }
}

}  // namespace tercet::plasma
