// Moving work between the two halves of an Ewald sum, with no loss of accuracy in either.
#pragma once

#include <algorithm>

#include "md/settings.hpp"

namespace tercet::md {

/// The first number from `least` with no prime factor above 5.
inline uint32_t next_smooth(uint32_t least) {
  for (uint32_t number = std::max(least, 1U);; ++number) {
    uint32_t rest = number;
    for (const uint32_t factor : {2U, 3U, 5U}) {
      while (rest % factor == 0) rest /= factor;
    }
    if (rest == 1) return number;
  }
}

/// With the real-space cutoff `reach` times as long, and alpha and the mesh to match.
inline Interactions rebalanced(Interactions interactions, double reach) {
  Electrostatics& ewald = interactions.electrostatics;
  if (reach == 1 || ewald.method != CoulombMethod::spme) return interactions;
  // For random charges the real-space error goes as exp(-(alpha r)^2) r^-0.5, and the mesh's as
  // (alpha h)^(order - 1) alpha^0.5. Neutral molecules and screened ions add to the last power of
  // each: 1 for dipoles, and more is allowed for here. A longer reach lowers both errors at fixed
  // alpha r and alpha h. A shorter one has to make up for those last factors.
  constexpr double power = 2.5;
  const double exponent =
      square(ewald.alpha * interactions.cutoff) - power * log(lesser(reach, 1.));
  interactions.cutoff *= reach;
  const double ratio = sqrt(exponent) / interactions.cutoff / ewald.alpha;
  const double finer = ratio * std::pow(greater(ratio, 1.), power / (ewald.spline_order - 1));
  ewald.alpha *= ratio;
  for (uint32_t& points : ewald.grid) {
    points = next_smooth(static_cast<uint32_t>(
        greater<double>(std::ceil(finer * points - 1e-9), ewald.spline_order)));
  }
  return interactions;
}

}  // namespace tercet::md
