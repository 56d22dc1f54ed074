#pragma once

#include "core/random.hpp"

namespace tercet::md {

/// Random numbers in FP64 that depend only on the seed, the step, their use and whom they are for.
class Noise {
 public:
  enum Use : uint8_t { thermostat, collision, piston, redraw, frame, layer };

  TERCET_INLINE Noise(uint64_t seed, uint64_t step, Use use, uint32_t index)
      : random_(seed + step * 0xd1342543de82ef95, uint64_t{use} << 32U | index) {}

  /// In the open interval (0, 1).
  TERCET_INLINE double uniform() {
    const uint64_t high = random_.bits();
    return (static_cast<double>(high << 20U | random_.bits() >> 12U) + 0.5) * 0x1p-52;
  }

  /// By the transform of Box and Muller.
  TERCET_INLINE Vec3d normal_vector() {
    const double radius = sqrt(-2 * log(uniform()));
    const double angle = 2 * pi * uniform();
    const double other_radius = sqrt(-2 * log(uniform()));
    return {radius * std::cos(angle), radius * std::sin(angle),
            other_radius * std::cos(2 * pi * uniform())};
  }

 private:
  Random random_;
};

}  // namespace tercet::md
