#pragma once

#include "core/fused.hpp"

namespace tercet::plasma {

/// std::complex has no device code, and its product checks for infinities.
template <class Real>
struct alignas(2 * sizeof(Real)) BasicComplex {
  Real re, im;
};

using Complex = BasicComplex<double>;

TERCET_INLINE Complex conjugate(Complex z) { return {z.re, -z.im}; }
TERCET_INLINE Complex operator*(double x, Complex z) { return {x * z.re, x * z.im}; }
TERCET_INLINE double norm(Complex z) { return z.re * z.re + z.im * z.im; }
TERCET_INLINE Complex widened(BasicComplex<float> z) { return {z.re, z.im}; }

TERCET_INLINE Complex operator*(Complex a, Complex b) {
  return {fused(a.re, b.re, -a.im * b.im), fused(a.re, b.im, a.im * b.re)};
}

TERCET_INLINE Complex& operator+=(Complex& sum, Complex z) {
  return sum = {sum.re + z.re, sum.im + z.im};
}

/// z + a b
TERCET_INLINE Complex plus_product(Complex z, Complex a, Complex b) {
  return {fused(a.re, b.re, fused(-a.im, b.im, z.re)), fused(a.re, b.im, fused(a.im, b.re, z.im))};
}

/// z - a b
TERCET_INLINE Complex less_product(Complex z, Complex a, Complex b) {
  return plus_product(z, {-a.re, -a.im}, b);
}

/// x a + z
TERCET_INLINE Complex scaled_sum(double x, Complex a, Complex z) {
  return {fused(x, a.re, z.re), fused(x, a.im, z.im)};
}

/// e^(i angle)
TERCET_INLINE Complex phase(double angle) { return {std::cos(angle), std::sin(angle)}; }

}  // namespace tercet::plasma
