#pragma once

#include "transport/physics/tables.hpp"

namespace tercet::transport {

/// A step takes at most about a fifth of the range, until the last millimetre.
TERCET_INLINE float step_allowed_by_range(float range) {
  return range > 1 ? 0.2F * range + 0.8F * (2 - 1 / range) : range;
}

/// The mean loss over a true path `length`, which is shorter than the range.
TERCET_INLINE float mean_loss(const SlowingTable& table, const Slowing& start, float energy,
                              float length) {
  const float linear = length * start.stopping_power;
  if (linear <= 0.01F * energy) return linear;
  const float loss = energy - table.energy_at(start.range - length);
  return loss > 0 ? loss : linear;
}

}  // namespace tercet::transport
