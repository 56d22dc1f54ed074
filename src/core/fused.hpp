#pragma once

#include <cmath>
#include <concepts>

#include "core/device/portable.hpp"

namespace tercet {

/// a b + c in one instruction. The CPU build never contracts by itself.
template <std::floating_point Real>
TERCET_INLINE Real fused(Real a, Real b, Real c) {
  return std::fma(a, b, c);
}

}  // namespace tercet
