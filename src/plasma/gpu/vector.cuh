#pragma once

#include "plasma/pack.hpp"

namespace tercet::plasma {

/// Neighbouring points that one thread holds. What is the same for all takes only one register.
template <class Real, int Width>
struct alignas(lesser<std::size_t>(Width * sizeof(Real), 16)) Vector {
  Real lanes[Width];

  Vector() = default;
  TERCET_INLINE explicit Vector(Real value) : Vector(from([=](int) { return value; })) {}

  template <class Value>
  TERCET_INLINE static Vector from(Value value) {
    Vector vector;
    TERCET_UNROLL
    for (int n = 0; n < Width; ++n) vector.lanes[n] = static_cast<Real>(value(n));
    return vector;
  }

  TERCET_INLINE Real operator[](int n) const { return lanes[n]; }

  TERCET_INLINE friend Vector operator+(Vector a, Vector b) {
    return from([&](int n) { return a[n] + b[n]; });
  }
  TERCET_INLINE friend Vector operator-(Vector a, Vector b) {
    return from([&](int n) { return a[n] - b[n]; });
  }
  TERCET_INLINE friend Vector operator*(Vector a, Vector b) {
    return from([&](int n) { return a[n] * b[n]; });
  }
  TERCET_INLINE friend Vector operator-(Vector a) {
    return from([&](int n) { return -a[n]; });
  }
  TERCET_INLINE friend Vector abs(Vector a) {
    return from([&](int n) { return std::abs(a[n]); });
  }
  TERCET_INLINE friend Vector fused(Vector a, Vector b, Vector c) {
    return from([&](int n) { return std::fma(a[n], b[n], c[n]); });
  }
};

/// The most that one instruction moves.
template <class Real>
using Chunk = Vector<Real, 16 / sizeof(Real)>;

template <class Number, int Width>
struct Pack<Vector<Number, Width>> {
  using V = Vector<Number, Width>;
  static constexpr int width = Width;
  static constexpr bool has_spare_registers = true;
  using Real = Number;
  template <class Other>
  using In = Vector<Other, Width>;

  template <class Stored>
  TERCET_INLINE static V load(const Stored* from) {
    const In<Stored> stored = *reinterpret_cast<const In<Stored>*>(from);
    return V::from([&](int n) { return stored[n]; });
  }
  template <class Stored>
  TERCET_INLINE static void store(Stored* to, V value) {
    *reinterpret_cast<In<Stored>*>(to) = In<Stored>::from([&](int n) { return value[n]; });
  }
  TERCET_INLINE static In<double> widened(V value) {
    return In<double>::from([&](int n) { return value[n]; });
  }

  TERCET_INLINE static void prefetch(const void* /*from*/) {}
  TERCET_INLINE static Real lane(V value, int lane) { return value[lane]; }
  TERCET_INLINE static Real sum(V value) {
    Real sum = value[0];
    TERCET_UNROLL
    for (int n = 1; n < Width; ++n) sum += value[n];
    return sum;
  }

  TERCET_INLINE static Five<V> between(V before, V own, V after) {
    return Five<V>::from([&](int offset) {
      return V::from([&](int n) {
        const int other = n + offset;
        return (other < 0 ? before : other < Width ? own : after)[(other + Width) % Width];
      });
    });
  }
  TERCET_INLINE static Five<V> around(const Real* row, int count, int alpha, V own) {
    return between(load(row + (alpha == 0 ? count : alpha) - Width), own,
                   load(row + (alpha + Width == count ? 0 : alpha + Width)));
  }
};

}  // namespace tercet::plasma
