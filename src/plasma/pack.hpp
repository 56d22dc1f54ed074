// Stages are written for a number type V that holds neighbouring points in alpha: one number, a
// CPU's vector (cpu/pack.hpp) or a few for a GPU's thread (gpu/vector.cuh). A V of doubles can be
// loaded from floats, and stored in them.
#pragma once

#include "core/fused.hpp"
#include "plasma/grid.hpp"

namespace tercet::plasma {

template <class V>
struct Pack;

template <std::floating_point V>
struct Pack<V> {
  static constexpr int width = 1;
  static constexpr bool has_spare_registers = true;
  using Real = V;
  /// The same points in another precision.
  template <class Other>
  using In = Other;

  template <class Stored>
  TERCET_INLINE static V load(const Stored* from) {
    return *from;
  }
  template <class Stored>
  TERCET_INLINE static void store(Stored* to, V value) {
    *to = static_cast<Stored>(value);
  }
  TERCET_INLINE static double widened(V value) { return value; }
  /// A GPU's other threads hide the wait.
  TERCET_INLINE static void prefetch(const void* /*from*/) {}
  TERCET_INLINE static V sum(V value) { return value; }
  TERCET_INLINE static V lane(V value, int /*lane*/) { return value; }

  /// `own`, which is at `alpha` in a periodic row, and its neighbours.
  TERCET_INLINE static Five<V> around(const V* row, int count, int alpha, V own) {
    return Five<V>::from([&](int offset) {
      if (offset == 0) return own;
      const int other = alpha + offset;
      // A row of one point is its own neighbour.
      if (offset < 0) return row[other < 0 ? greater(other + count, 0) : other];
      return row[other < count ? other : lesser(other - count, count - 1)];
    });
  }
};

template <class V>
using RealOf = Pack<V>::Real;
template <class V>
using Wide = Pack<V>::template In<double>;

/// The same at every point.
template <class V>
TERCET_INLINE V uniform(double value) {
  return V(static_cast<RealOf<V>>(value));
}

template <class V, class Stored>
TERCET_INLINE V load(const Stored* from) {
  return Pack<V>::load(from);
}

template <class V, class Stored>
TERCET_INLINE void store(Stored* to, V value) {
  Pack<V>::store(to, value);
}

/// Returns what was stored, which may have been rounded.
template <class V, class Stored>
TERCET_INLINE V stored(Stored* to, V value) {
  store(to, value);
  return load<V>(to);
}

/// Hides where an address came from. nvcc then reaches each neighbour with one addition, and does
/// not rebuild its address from indices.
template <class Real>
TERCET_INLINE Real* opaque(Real* address) {
#ifdef __CUDA_ARCH__
  asm("" : "+l"(address));
  __builtin_assume(__isGlobal(address));
#endif
  return address;
}

/// Has a Hopper GPU bring a run of memory into its second cache.
template <class T>
TERCET_INLINE void ask_for([[maybe_unused]] const T* first, [[maybe_unused]] int count) {
#if __CUDA_ARCH__ >= 900
  const std::size_t start = (reinterpret_cast<std::size_t>(first) + 15) & ~std::size_t{15};
  const std::size_t end = reinterpret_cast<std::size_t>(first + count) & ~std::size_t{15};
  if (end > start)
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(start),
                 "r"(static_cast<unsigned>(end - start)));
#endif
}

/// The number of packs in a row of alpha.
template <class V>
TERCET_INLINE int packs(const Grid& grid) {
  return grid.alpha.count / Pack<V>::width;
}

template <class V>
TERCET_INLINE Column any_column(const Grid& grid, uint32_t index) {
  const auto [site, alpha] = grid.alpha.by_count.into(static_cast<int>(index) * Pack<V>::width);
  return {grid.any_site(site), alpha};
}

template <class V>
TERCET_INLINE Column inner_column(const Grid& grid, uint32_t index) {
  const auto [site, alpha] = grid.alpha.by_count.into(static_cast<int>(index) * Pack<V>::width);
  return {grid.inner_site(site), alpha};
}

/// An array by site and alpha, seen from one column.
template <class V, class Stored = double>
struct Near {
  const Grid& grid;
  const Stored* row;
  int alpha;

  TERCET_INLINE Near(const Grid& given, const Stored* array, const Column& column)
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
