#pragma once

#include <array>

#include "core/vec3.hpp"

namespace tercet {

/// The xoshiro128++ generator of Blackman and Vigna: 16 bytes, so that every track carries one.
class Random {
 public:
  Random() = default;

  /// The stream numbered `stream` of a seed. Distinct pairs give distinct states.
  TERCET_INLINE Random(uint64_t seed, uint64_t stream) {
    const uint64_t low = scramble(scramble(seed) ^ stream);
    const uint64_t high = scramble(low ^ seed);
    state_ = {static_cast<uint32_t>(low), static_cast<uint32_t>(low >> 32U),
              static_cast<uint32_t>(high), static_cast<uint32_t>(high >> 32U)};
  }

  TERCET_INLINE uint32_t bits() {
    auto& [a, b, c, d] = state_;
    const uint32_t result = rotate(a + d, 7) + a;
    const uint32_t shifted = b << 9U;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = rotate(d, 11);
    return result;
  }

  /// An independent generator that depends only on this one's history.
  TERCET_INLINE Random spawn() {
    const uint64_t seed = wide_bits();
    return {seed, wide_bits()};
  }

  /// Uniform in the open interval (0, 1), with steps of 2^-32 near zero.
  TERCET_INLINE float uniform() { return static_cast<float>(bits()) * 0x1.fffffcp-33F + 0x1p-33F; }

  TERCET_INLINE float exponential() { return greater(-log(uniform()), 0x1p-25F); }

  TERCET_INLINE SinCos azimuth() {
#ifdef __CUDA_ARCH__
    const float angle = pi_f * (2 * uniform() - 1);
    return {__sinf(angle), __cosf(angle)};
#else
    return sin_cos_turns(uniform());
#endif
  }

  TERCET_INLINE float normal() {
    const float radius = sqrt(2 * exponential());
    return radius * azimuth().cos;
  }

  TERCET_INLINE Vec3f isotropic() {
    const SinCos polar = from_versine(2 * uniform());
    const SinCos around = azimuth();
    return {polar.sin * around.cos, polar.sin * around.sin, polar.cos};
  }

  /// By inversion, so for means up to about 30.
  TERCET_INLINE int poisson(float mean) {
    const float u = uniform();
    // The first terms of e^mean are taken without a branch, which a GPU's lanes would take apart.
    constexpr int terms = 20;
    float rest = u * exp(mean);
    float power = 1;
    double inverse_factorial = 1;
    uint32_t overshoots = 0;
    TERCET_UNROLL
    for (int k = 1; k <= terms; ++k) {
      rest -= power * static_cast<float>(inverse_factorial);
      overshoots += bits_of(rest) >> 31U;
      power *= mean;
      inverse_factorial /= k;
    }
    if (overshoots > 0) return terms - static_cast<int>(overshoots);

    float term = exp(-mean);
    float left = u - term;
    int count = 0;
    // Rounding can keep the sum of terms just under 1, so stop too once they no longer matter.
    while (left > 0 && (term > 1e-8F || static_cast<float>(count) < mean)) {
      term *= mean / static_cast<float>(++count);
      left -= term;
    }
    return count;
  }

 private:
  TERCET_INLINE static uint32_t rotate(uint32_t x, unsigned by) { return x << by | x >> (32 - by); }

  /// SplitMix64's output function, a bijection.
  TERCET_INLINE static uint64_t scramble(uint64_t x) {
    x += 0x9e3779b97f4a7c15;
    x = (x ^ x >> 30U) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27U) * 0x94d049bb133111eb;
    return x ^ x >> 31U;
  }

  TERCET_INLINE uint64_t wide_bits() {
    const uint64_t high = bits();
    return high << 32U | bits();
  }

  std::array<uint32_t, 4> state_;
};

}  // namespace tercet
