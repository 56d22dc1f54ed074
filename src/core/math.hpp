// Scalar functions for host and device. In FP32 the GPU uses its fast hardware approximations.
#pragma once

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numbers>

#include "core/device/portable.hpp"

namespace tercet {

using std::abs, std::exp, std::log, std::sqrt;

inline constexpr double pi = std::numbers::pi;
inline constexpr float pi_f = std::numbers::pi_v<float>;
inline constexpr double infinity = std::numeric_limits<double>::infinity();

// By value, unlike the standard ones, so that device code can pass them constants.
template <class T>
TERCET_INLINE constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
TERCET_INLINE constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

template <class T>
TERCET_INLINE constexpr T clamped(T x, T low, T high) {
  return lesser(greater(x, low), high);
}

template <class T>
TERCET_INLINE constexpr T square(T x) {
  return x * x;
}

template <class T>
TERCET_INLINE constexpr T mix(T a, T b, T fraction) {
  return a + fraction * (b - a);
}

/// 1 / x to within a rounding or two, for a normal x. A GPU's own division is four times as long.
TERCET_INLINE double inverse_of(double x) {
#ifdef __CUDA_ARCH__
  double guess = 0;
  asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(x));
  const double error = fma(-x, guess, 1.);
  return fma(guess, fma(error, error, error), guess);
#else
  return 1 / x;
#endif
}

struct SinCos {
  float sin;
  float cos;
};

/// Sine and cosine of an angle given in turns, with full relative accuracy at small angles.
TERCET_INLINE SinCos sin_cos_turns(float turns) {
#ifdef __CUDA_ARCH__
  SinCos result;
  sincospif(2 * turns, &result.sin, &result.cos);
  return result;
#else
  const float angle = 2 * pi_f * (turns - std::rint(turns));
  return {std::sin(angle), std::cos(angle)};
#endif
}

/// The angle whose versine, 1 - cos, is given. A cosine in FP32 cannot hold a small angle.
TERCET_INLINE SinCos from_versine(float versine) {
  return {sqrt(greater(versine * (2 - versine), 0.F)), 1 - versine};
}

TERCET_INLINE uint32_t bits_of(float x) {
#ifdef __CUDA_ARCH__
  return __float_as_uint(x);
#else
  return std::bit_cast<uint32_t>(x);
#endif
}

/// Positive doubles are ordered as these are.
TERCET_INLINE uint64_t bits_of(double x) {
  uint64_t bits = 0;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

TERCET_INLINE float float_from_bits(uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __uint_as_float(bits);
#else
  return std::bit_cast<float>(bits);
#endif
}

}  // namespace tercet
