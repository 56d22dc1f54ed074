#pragma once

#include <hwy/cache_control.h>

#include <bit>
#include <utility>

#include "core/lanes.hpp"
#include "plasma/pack.hpp"

namespace tercet::plasma {

template <>
struct Pack<Lanes<double>> {
  using V = Lanes<double>;
  static constexpr int width = V::count;

  static V load(const double* from) { return V(hn::LoadU(V::Tag{}, from)); }
  static void store(double* to, V value) { hn::StoreU(value.raw, V::Tag{}, to); }
  static void prefetch(const double* from) { hwy::Prefetch(from); }
  static double sum(V value) { return value.sum(); }
  static double lane(V value, int lane) { return value[static_cast<std::size_t>(lane)]; }

  static Five<V> around(const double* row, int count, int alpha, V own) {
    const V before = load(row + (alpha == 0 ? count : alpha) - width);
    const V after = load(row + (alpha + width == count ? 0 : alpha + width));
    return {{slid<width - 2>(before, own), slid<width - 1>(before, own), own, slid<1>(own, after),
             slid<2>(own, after)}};
  }

 private:
  /// The lanes of `left` and then of `right`, from lane `First` on.
  template <int First>
  static V slid(V left, V right) {
    using Raw [[gnu::vector_size(sizeof(V))]] = double;
    return [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
      return std::bit_cast<V>(__builtin_shufflevector(std::bit_cast<Raw>(left),
                                                      std::bit_cast<Raw>(right), First + Lane...));
    }(std::make_integer_sequence<int, width>{});
  }
};

}  // namespace tercet::plasma
