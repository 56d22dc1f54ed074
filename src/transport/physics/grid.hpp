#pragma once

#include "core/math.hpp"

namespace tercet::transport {

struct Cell {
  uint32_t index;
  float fraction;
};

/// A grid with 2^Bits even steps in each octave, from 2^First to 2^Last. The leading bits of a
/// float are then its cell, and the rest its place in the cell: a lookup takes no logarithm.
template <unsigned Bits, int First, int Last>
struct OctaveGrid {
  static constexpr uint32_t cells = static_cast<uint32_t>(Last - First) << Bits;
  static constexpr uint32_t points = cells + 1;

  static double point(uint32_t i) {
    constexpr uint32_t steps = 1U << Bits;
    return std::ldexp(1 + static_cast<double>(i % steps) / steps,
                      First + static_cast<int>(i / steps));
  }

  /// Values beyond the grid are taken to its ends.
  TERCET_INLINE static Cell cell(float x) {
    constexpr unsigned shift = 23 - Bits;
    constexpr uint32_t origin = static_cast<uint32_t>(127 + First) << 23U;
    const uint32_t offset = clamped(bits_of(x), origin, origin + (cells << shift) - 1) - origin;
    return {offset >> shift, static_cast<float>(offset & ((1U << shift) - 1)) / (1U << shift)};
  }

  /// The inverse of `cell`.
  TERCET_INLINE static float value(Cell cell) {
    const uint32_t start =
        (static_cast<uint32_t>(127 + First) << 23U) + (cell.index << (23 - Bits));
    return mix(float_from_bits(start), float_from_bits(start + (1U << (23 - Bits))), cell.fraction);
  }
};

/// 61 eV to 134 TeV. Linear interpolation on it is good to about 1e-4.
using EnergyGrid = OctaveGrid<5, -14, 27>;
using CoarseEnergyGrid = OctaveGrid<2, -14, 27>;
/// A range, as a multiple of the range at the lowest energy.
using RangeGrid = OctaveGrid<5, 0, 56>;
/// A photon's energy, as a multiple of a shell's binding energy.
using ShellGrid = OctaveGrid<5, 0, 24>;

/// The energies for which Geant4 builds tables.
inline constexpr double lowest_energy = 1e-4;
inline constexpr double highest_energy = 1e8;

TERCET_INLINE float interpolate(const float* values, Cell cell) {
  return mix(values[cell.index], values[cell.index + 1], cell.fraction);
}

/// The cell of x among `count` rising nodes, by bisection.
TERCET_INLINE Cell find_cell(const float* nodes, uint32_t count, float x) {
  uint32_t low = 0;
  uint32_t high = count - 1;
  while (high - low > 1) {
    const uint32_t middle = (low + high) / 2;
    if (nodes[middle] <= x) {
      low = middle;
    } else {
      high = middle;
    }
  }
  return {low, clamped((x - nodes[low]) / (nodes[high] - nodes[low]), 0.F, 1.F)};
}

}  // namespace tercet::transport
