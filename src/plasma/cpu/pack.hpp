#pragma once

#include <hwy/cache_control.h>

#include <bit>
#include <utility>

#include "core/lanes.hpp"
#include "plasma/pack.hpp"

namespace tercet::plasma {

/// Floats go as many at a time as doubles, so that their moments need only one vector.
template <class Real>
using CpuVector = Lanes<Real, Lanes<double>::count>;

template <class Number>
struct Pack<CpuVector<Number>> {
  using V = CpuVector<Number>;
  static constexpr int width = V::count;
  static constexpr bool has_spare_registers = false;
  using Real = Number;
  template <class Other>
  using In = CpuVector<Other>;

  template <class Stored>
  static V load(const Stored* from) {
    if constexpr (std::is_same_v<Stored, Real>) {
      return V::load(from);
    } else {
      return Pack<In<Stored>>::widened(In<Stored>::load(from));
    }
  }
  template <class Stored>
  static void store(Stored* to, V value) {
    if constexpr (std::is_same_v<Stored, Real>) {
      value.store(to);
    } else {
      In<Stored>(hn::DemoteTo(typename In<Stored>::Tag{}, value.raw)).store(to);
    }
  }
  static In<double> widened(V value) {
    if constexpr (std::is_same_v<Real, double>) {
      return value;
    } else {
      return In<double>(hn::PromoteTo(CpuVector<double>::Tag{}, value.raw));
    }
  }
  static void prefetch(const void* from) { hwy::Prefetch(static_cast<const char*>(from)); }
  static Real sum(V value) { return value.sum(); }
  static Real lane(V value, int lane) { return value[static_cast<std::size_t>(lane)]; }

  static Five<V> around(const Real* row, int count, int alpha, V own) {
    const V before = load(row + (alpha == 0 ? count : alpha) - width);
    const V after = load(row + (alpha + width == count ? 0 : alpha + width));
    return {{slid<width - 2>(before, own), slid<width - 1>(before, own), own, slid<1>(own, after),
             slid<2>(own, after)}};
  }

 private:
  /// The lanes of `left` and then of `right`, from lane `First` on.
  template <int First>
  static V slid(V left, V right) {
    using Raw [[gnu::vector_size(sizeof(V))]] = Real;
    return [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
      return std::bit_cast<V>(__builtin_shufflevector(std::bit_cast<Raw>(left),
                                                      std::bit_cast<Raw>(right), First + Lane...));
    }(std::make_integer_sequence<int, width>{});
  }
};

}  // namespace tercet::plasma
