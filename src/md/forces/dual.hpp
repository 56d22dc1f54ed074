#pragma once

#include <array>

#include "core/math.hpp"

namespace tercet::md {

/// A value with its derivatives by N variables. A potential is written as its energy alone, and
/// its forces are then that energy's gradient by construction.
template <std::size_t N>
struct Dual {
  double value = 0;
  std::array<double, N> slope{};

  Dual() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): constants mix with variables in formulas.
  TERCET_INLINE Dual(double constant) : value(constant) {}

  TERCET_INLINE static Dual variable(double at, std::size_t which = 0) {
    Dual result(at);
    result.slope[which] = 1;
    return result;
  }

  /// f of this, given the value and derivative of f.
  [[nodiscard]] TERCET_INLINE Dual through(double f, double derivative) const {
    Dual result(f);
    for (std::size_t k = 0; k < N; ++k) result.slope[k] = derivative * slope[k];
    return result;
  }

  friend TERCET_INLINE Dual operator+(Dual a, const Dual& b) {
    a.value += b.value;
    for (std::size_t k = 0; k < N; ++k) a.slope[k] += b.slope[k];
    return a;
  }
  friend TERCET_INLINE Dual operator-(const Dual& a) { return a.through(-a.value, -1); }
  friend TERCET_INLINE Dual operator-(const Dual& a, const Dual& b) { return a + -b; }
  friend TERCET_INLINE Dual operator*(const Dual& a, const Dual& b) {
    return a.through(a.value * b.value, b.value) + b.through(0, a.value);
  }
  friend TERCET_INLINE Dual operator/(const Dual& a, const Dual& b) {
    const double inverse = 1 / b.value;
    return a * b.through(inverse, -inverse * inverse);
  }

  friend TERCET_INLINE Dual exp(const Dual& a) {
    const double e = std::exp(a.value);
    return a.through(e, e);
  }
  friend TERCET_INLINE Dual log(const Dual& a) { return a.through(std::log(a.value), 1 / a.value); }
  friend TERCET_INLINE Dual sqrt(const Dual& a) {
    const double root = std::sqrt(a.value);
    return a.through(root, 0.5 / root);
  }
  friend TERCET_INLINE Dual cos(const Dual& a) {
    return a.through(std::cos(a.value), -std::sin(a.value));
  }
  friend TERCET_INLINE Dual pow(const Dual& a, double exponent) {
    return a.through(std::pow(a.value, exponent), exponent * std::pow(a.value, exponent - 1));
  }
};

using Dual1 = Dual<1>;

template <class T>
TERCET_INLINE T cube(T x) {
  return x * x * x;
}

/// c0 + c1 x + c2 x^2 + ...
template <class T, class... Rest>
TERCET_INLINE T polynomial(const T& x, double first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return first;
  } else {
    return first + x * polynomial(x, rest...);
  }
}

}  // namespace tercet::md
