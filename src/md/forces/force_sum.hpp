#pragma once

#ifndef __CUDACC__
#include <omp.h>
#endif

#include "md/state.hpp"

namespace tercet::md {

/// The forces on atoms while they are being added up, by slot. Sums of integers do not depend on
/// their order, which is what makes a GPU's trajectory repeat.
///
/// One word cannot hold both the forces of reduced units and those of overlapping atoms, which
/// capping is meant for. So the part of a force above `coarse_unit` goes to a second word.
template <class Real>
struct ForceSum {
  static constexpr Real coarse_unit = sizeof(Real) == 4 ? 0x1p20 : 0x1p12;
  static constexpr Real fine_unit = coarse_unit * Real(0x1p-52);
  /// Leaves room in either word for 2048 terms.
  static constexpr Real largest = coarse_unit * Real(0x1p52);

  int64_t* fine;    ///< all x, then all y, then all z
  int64_t* coarse;  ///< likewise
  std::size_t stride;
  const uint32_t* slot_of;
  const uint32_t* atom_of;
  bool capped = false;  ///< the sums will be capped, so only the direction of a huge one matters

  /// With `alone`, no other thread may be adding to this slot.
  template <class T>
  TERCET_INLINE void add_at_slot(const State& state, uint32_t slot, Vec3<T> force,
                                 bool alone = false) const {
    if (!(abs(force.x) + abs(force.y) + abs(force.z) < coarse_unit)) {
      force = take_coarse_part(state, slot, force);
    }
    for (int axis = 0; axis < 3; ++axis) {
      int64_t& word = fine[static_cast<std::size_t>(axis) * stride + slot];
      const int64_t part = rounded(force[axis] * (1 / fine_unit));
      if (alone) {
        word += part;
      } else {
        atomic_add(word, part);
      }
    }
  }

  TERCET_INLINE void add(const State& state, uint32_t atom, Vec3d force) const {
    add_at_slot(state, slot_of[atom], force, only_thread());
  }

  /// Returns an atom's sum and clears it.
  [[nodiscard]] TERCET_INLINE Vec3d take(uint32_t atom) const {
    const uint32_t slot = slot_of[atom];
    // All is read before anything is written, so that a GPU waits for memory only once.
    const auto read = [&](const int64_t* words) {
      return Vec3<int64_t>{words[slot], words[stride + slot], words[2 * stride + slot]};
    };
    const auto clear = [&](int64_t* words) {
      words[slot] = words[stride + slot] = words[2 * stride + slot] = 0;
    };
    const Vec3<int64_t> large = read(coarse);
    const Vec3<int64_t> small = read(fine);
    if ((large.x | large.y | large.z) != 0) clear(coarse);
    clear(fine);
    return double{coarse_unit} * large.as<double>() + double{fine_unit} * small.as<double>();
  }

 private:
  /// A locked addition costs a CPU as much as a bond does.
  TERCET_INLINE static bool only_thread() {
#ifdef __CUDACC__
    return false;
#else
    return omp_in_parallel() == 0;
#endif
  }

  template <class T>
  TERCET_INLINE static int64_t rounded(T x) {
    return static_cast<int64_t>(std::rint(x));
  }

  template <class T>
  [[nodiscard]] TERCET_INLINE Vec3<T> take_coarse_part(const State& state, uint32_t slot,
                                                       Vec3<T> force) const {
    const T size = abs(force.x) + abs(force.y) + abs(force.z);
    if (capped && size >= largest && size < infinity) {
      force = largest / size * force;
    } else if (!(size < largest)) {
      state.report(Fault::force_overflow, atom_of[slot]);
      return {};
    }
    const auto split = [&](std::size_t at, T value) {
      const T whole = std::rint(value * (1 / coarse_unit));
      atomic_add(coarse[at], static_cast<int64_t>(whole));
      return value - whole * coarse_unit;
    };
    return {split(slot, force.x), split(stride + slot, force.y), split(2 * stride + slot, force.z)};
  }
};

}  // namespace tercet::md
