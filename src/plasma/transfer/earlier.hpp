#pragma once

#include <algorithm>
#include <vector>

#include "plasma/case.hpp"

namespace tercet {
class CheckpointReader;
}

namespace tercet::plasma {

/// Another run's state, for a new run to start from.
struct Earlier {
  const CheckpointReader& reader;
  /// Only its sizes, domain, grid and electrons count: the files that it names may have gone.
  Case given;
  /// Whether its grid and its phase space's Jacobian are the new run's, so that a copy will do.
  bool is_alike = false;
};

/// The toroidal numbers that both grids resolve, from zero up. Only these can be carried over,
/// since a wave of another n would not join up at the seam.
inline std::vector<std::uint32_t> shared_harmonics(const Case& one, const Case& other) {
  std::vector<std::uint32_t> shared;
  for (std::uint32_t k = 0; 2 * k < one.grid.alpha; ++k) {
    const std::uint32_t n = k * one.domain.wedge;
    if (n % other.domain.wedge == 0 && 2 * (n / other.domain.wedge) < other.grid.alpha)
      shared.push_back(n);
  }
  return shared;
}

/// Whether the longest wave of the new wedge would otherwise start at zero.
inline bool needs_seed(const Case& earlier, const Case& given) {
  return given.run == Run::turbulence &&
         std::ranges::count(shared_harmonics(earlier, given), given.domain.wedge) == 0;
}

/// The radii that both runs have.
inline Range shared_radii(const Case& one, const Case& other) {
  return {std::max(one.domain.r.low, other.domain.r.low),
          std::min(one.domain.r.high, other.domain.r.high)};
}

}  // namespace tercet::plasma
