// What a case asks of a device, found without allocating its arrays.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numbers>

#include "core/device/device.hpp"
#include "plasma/split.hpp"

namespace tercet::plasma {

/// RK4 is stable for rates up to 2 sqrt 2 on the imaginary axis.
inline constexpr double stable_cfl = 2 * std::numbers::sqrt2;

struct Demands {
  std::uint64_t cells = 0;      ///< of all ranks. The sizes are those of the largest share.
  std::size_t bytes = 0;        ///< on the device
  std::size_t table_bytes = 0;  ///< the part of them that the host keeps too
  std::size_t halo_bytes = 0;   ///< of the distribution, sent in each stage
  /// In R0/v_ti, before there is any E x B flow: what the CFL number gives, and the longest that
  /// is sure to be stable.
  double time_step = 0, stable_step = 0;
};

/// For a case with q > 0 and a domain between the axis and r = a. Throws InputError if the
/// geometry or the size is one that cannot be run.
Demands demands_of(const Case& given, Split split = {});

/// Throws InputError, with both sizes, if the case does not fit.
void require_room(const Demands& demands, const Device& device);

}  // namespace tercet::plasma
