// Stages are written for a number type V that holds neighbouring points in alpha: one `double` for
// a GPU's thread, or a CPU's vector (cpu_pack.hpp).
#pragma once

#include "core/fused.hpp"
#include "plasma/grid.hpp"

namespace tercet::plasma {

template <class V>
struct Pack;

template <>
struct Pack<double> {
  static constexpr int width = 1;

  TERCET_INLINE static double load(const double* from) { return *from; }
  TERCET_INLINE static void store(double* to, double value) { *to = value; }
  /// A GPU's other threads hide the wait.
  TERCET_INLINE static void prefetch(const double* /*from*/) {}
  TERCET_INLINE static double sum(double value) { return value; }
  TERCET_INLINE static double lane(double value, int /*lane*/) { return value; }

  /// `own`, which is at `alpha` in a periodic row, and its neighbours.
  TERCET_INLINE static Five<double> around(const double* row, int count, int alpha, double own) {
    return Five<double>::from([&](int offset) {
      if (offset == 0) return own;
      const int other = alpha + offset;
      // A row of one point is its own neighbour.
      if (offset < 0) return row[other < 0 ? greater(other + count, 0) : other];
      return row[other < count ? other : lesser(other - count, count - 1)];
    });
  }
};

template <class V>
TERCET_INLINE V load(const double* from) {
  return Pack<V>::load(from);
}

template <class V>
TERCET_INLINE void store(double* to, V value) {
  Pack<V>::store(to, value);
}

/// Hides where an address came from. nvcc then reaches each neighbour with one addition, and does
/// not rebuild its address from indices.
TERCET_INLINE const double* opaque(const double* address) {
#ifdef __CUDA_ARCH__
  asm("" : "+l"(address));
  __builtin_assume(__isGlobal(address));
#endif
  return address;
}

/// The number of packs in a row of alpha.
template <class V>
TERCET_INLINE int packs(const Grid& grid) {
  return grid.alpha.count / Pack<V>::width;
}

template <class V>
TERCET_INLINE Column any_column(const Grid& grid, uint32_t index) {
  const int n = static_cast<int>(index);
  return {grid.any_site(n / packs<V>(grid)), n % packs<V>(grid) * Pack<V>::width};
}

template <class V>
TERCET_INLINE Column inner_column(const Grid& grid, uint32_t index) {
  const int n = static_cast<int>(index);
  return {grid.inner_site(n / packs<V>(grid)), n % packs<V>(grid) * Pack<V>::width};
}

/// An array by site and alpha, seen from one column.
template <class V>
struct Near {
  const Grid& grid;
  const double* row;
  int alpha;

  TERCET_INLINE Near(const Grid& given, const double* array, const Column& column)
      : grid(given), row(array + given.by_alpha(column.index)), alpha(column.alpha) {}

  /// The value `sites` away.
  [[nodiscard]] TERCET_INLINE V at(int sites = 0) const {
    return load<V>(row + grid.by_alpha(sites) + alpha);
  }
  [[nodiscard]] TERCET_INLINE Five<V> along(int stride) const {
    return Five<V>::from([&](int offset) { return at(offset * stride); });
  }
  [[nodiscard]] TERCET_INLINE Five<V> along_alpha() const {
    return Pack<V>::around(row, grid.alpha.count, alpha, at());
  }
};

}  // namespace tercet::plasma
