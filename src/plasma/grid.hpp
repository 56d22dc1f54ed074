#pragma once

#include <array>
#include <cstddef>

#include "core/math.hpp"
#include "plasma/divisor.hpp"

// Has a GPU's thread issue the loads of that many turns of the next loop together.
#ifdef __CUDA_ARCH__
#define TERCET_PRAGMA(text) _Pragma(#text)
#define TERCET_IN_FLIGHT(turns) TERCET_PRAGMA(unroll turns)
#else
#define TERCET_IN_FLIGHT(turns)
#endif

namespace tercet::plasma {

/// Cells beyond each end of r and theta: the reach of the fourth-order difference.
inline constexpr int ghosts = 2;

/// The weight of x[i + offset] in the fourth-order centred difference, for a spacing of 1.
TERCET_INLINE constexpr double difference_weight(int offset) {
  if (offset == 0) return 0;
  const double size = offset == 1 || offset == -1 ? 2. / 3 : -1. / 12;
  return offset > 0 ? size : -size;
}

/// The weight of x[node] in the polynomial through x[0] to x[count - 1], at `place`.
TERCET_INLINE double lagrange_weight(double place, int node, int count) {
  double weight = 1;
  for (int other = 0; other < count; ++other) {
    if (other != node) weight *= (place - other) / (node - other);
  }
  return weight;
}

/// Indices are signed here, since neighbours and ghosts lie on both sides.
template <class Array>
auto& at(Array& array, std::ptrdiff_t index) {
  return array[static_cast<std::size_t>(index)];
}

/// The size of an array with these dimensions.
constexpr std::size_t size_of(auto... counts) {
  return (std::size_t{1} * ... * static_cast<std::size_t>(counts));
}

/// Values at the offsets -2 to 2 along one direction.
template <class V>
struct Five {
  std::array<V, 5> values;

  template <class Value>
  TERCET_INLINE static Five from(Value value) {
    return {{value(-2), value(-1), value(0), value(1), value(2)}};
  }

  TERCET_INLINE const V& operator[](int offset) const {
    return values[static_cast<unsigned>(offset + 2)];  // NOLINT(bugprone-misplaced-widening-cast)
  }

  /// The fourth-order first derivative.
  [[nodiscard]] TERCET_INLINE V slope(double inverse_spacing) const {
    return V(difference_weight(1) * inverse_spacing) * (values[3] - values[1]) +
           V(difference_weight(2) * inverse_spacing) * (values[4] - values[0]);
  }
};

/// The indices from `first` on.
struct Span {
  int first = 0, count = 0;

  [[nodiscard]] TERCET_INLINE int end() const { return first + count; }
};

/// One of the grid's uniform, cell-centred directions, or a rank's part of it. Indices count from
/// the part's first cell.
struct Axis {
  int count = 0;
  double low = 0, spacing = 0, inverse_spacing = 0;
  int first = 0, whole = 0;  ///< where the part starts, and the cells of all parts
  Divisor by_count{greater(count, 1)}, by_padded{padded()};

  static Axis between(double low, double high, uint32_t count) {
    const int cells = static_cast<int>(count);
    return {cells, low, (high - low) / count, count / (high - low), 0, cells};
  }
  [[nodiscard]] Axis part(Span cells) const {
    return {cells.count, low, spacing, inverse_spacing, first + cells.first, whole};
  }

  [[nodiscard]] TERCET_INLINE double at(int index) const {
    return low + (first + index + 0.5) * spacing;
  }
  [[nodiscard]] TERCET_INLINE bool holds(int index) const { return index >= 0 && index < count; }
  [[nodiscard]] TERCET_INLINE bool whole_holds(int index) const {
    return first + index >= 0 && first + index < whole;
  }
  [[nodiscard]] TERCET_INLINE int padded() const { return count + 2 * ghosts; }
};

/// All that has one mu, theta and r: a block of the distribution, laid out as [v][alpha].
struct Site {
  int mu, theta, r;
  int node;   ///< among the points of (species, theta, r), ghosts included
  int index;  ///< among all sites, ghosts included
};

/// A site and the first of the alpha points that one thread takes there.
struct Column : Site {
  int alpha;
};

/// One rank's share of the grid. Arrays are [mu][theta][r][v][alpha], or that with directions left
/// out. Those that are indexed by node or by site have ghosts in theta and r.
struct Grid {
  Axis r, theta, alpha, v;
  int mu = 0;    ///< planes: the ions' points, and then the same for electrons, if they are kinetic
  int ions = 0;  ///< the planes of one species
  /// The potential has the harmonics of the wedge from `first_mode` on.
  int first_mode = 0, modes = 0;
  int wedge = 1;
  Divisor by_modes{1};
  Span solved;             ///< the planes whose potential this rank finds
  bool exchanges = false;  ///< whether the ghosts in theta come through MPI

  [[nodiscard]] TERCET_INLINE bool has_electrons() const { return mu > ions; }
  [[nodiscard]] TERCET_INLINE int species() const { return has_electrons() ? 2 : 1; }
  [[nodiscard]] TERCET_INLINE int species_of(int m) const { return m < ions ? 0 : 1; }

  [[nodiscard]] TERCET_INLINE int points() const { return theta.count * r.count; }
  [[nodiscard]] TERCET_INLINE int nodes() const { return theta.padded() * r.padded(); }
  [[nodiscard]] TERCET_INLINE int sites() const { return mu * nodes(); }
  [[nodiscard]] TERCET_INLINE int inner_sites() const { return mu * points(); }
  /// The distance between neighbours in theta, in nodes or sites.
  [[nodiscard]] TERCET_INLINE int plane() const { return r.padded(); }

  [[nodiscard]] TERCET_INLINE Site site(int m, int j, int i) const {
    const int node = (j + ghosts) * plane() + i + ghosts;
    return {m, j, i, species_of(m) * nodes() + node, m * nodes() + node};
  }
  /// Counting all sites, or those without ghosts.
  [[nodiscard]] TERCET_INLINE Site any_site(int n) const {
    const auto [row, i] = r.by_padded.into(n);
    const auto [m, j] = theta.by_padded.into(row);
    return site(m, j - ghosts, i - ghosts);
  }
  [[nodiscard]] TERCET_INLINE Site inner_site(int n) const {
    const auto [row, i] = r.by_count.into(n);
    const auto [m, j] = theta.by_count.into(row);
    return site(m, j, i);
  }

  [[nodiscard]] TERCET_INLINE int point_of(const Site& site) const {
    return site.theta * r.count + site.r;
  }
  [[nodiscard]] TERCET_INLINE int inner_index(const Site& site) const {
    return site.mu * points() + point_of(site);
  }

  /// Where a site starts in an array by site and alpha, by site and v, or by all three.
  [[nodiscard]] TERCET_INLINE std::ptrdiff_t by_alpha(int site) const {
    return std::ptrdiff_t{site} * alpha.count;
  }
  [[nodiscard]] TERCET_INLINE std::ptrdiff_t by_v(int site) const {
    return std::ptrdiff_t{site} * v.count;
  }
  [[nodiscard]] TERCET_INLINE std::ptrdiff_t by_cell(int site) const {
    return by_v(site) * alpha.count;
  }

  /// Whether the share ends at theta = -pi, and at pi.
  [[nodiscard]] TERCET_INLINE bool has_seam_below() const { return !theta.whole_holds(-1); }
  [[nodiscard]] TERCET_INLINE bool has_seam_above() const {
    return !theta.whole_holds(theta.count);
  }
  [[nodiscard]] TERCET_INLINE int seams() const {
    return (has_seam_below() ? 1 : 0) + (has_seam_above() ? 1 : 0);
  }

  /// dr dtheta dalpha, for all the wedges of the torus.
  [[nodiscard]] TERCET_INLINE double volume() const {
    return r.spacing * theta.spacing * 2 * pi / alpha.count;
  }
  /// A harmonic stands for its complex conjugate too.
  [[nodiscard]] TERCET_INLINE double multiplicity(int mode) const {
    return first_mode + mode == 0 ? 1 : 2;
  }
  [[nodiscard]] TERCET_INLINE bool has_zonal_mode() const { return first_mode == 0 && modes > 0; }
};

}  // namespace tercet::plasma
