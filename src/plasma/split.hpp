// How ranks share a grid: in blocks of mu and theta, each with all of r, v and alpha.
#pragma once

#include <optional>

#include "core/device/device.hpp"
#include "plasma/case.hpp"
#include "plasma/grid.hpp"

namespace tercet::plasma {

/// One of `parts` runs that cover `total` cells, the longer ones first.
Span part_of(uint32_t total, int parts, int part);

/// One rank's block.
struct Share {
  Span mu, theta;  ///< it has the same points in mu of every species
  /// The planes whose potential it finds, counted from its first. Ranks with the same planes take
  /// some each.
  Span solved;
  bool exchanges = false;  ///< whether its ghosts in theta come through MPI
};

/// Neighbours in theta have the most to tell each other, so they are neighbouring ranks.
struct Split {
  int mu = 1, theta = 1;  ///< parts
  bool self_halo = false;

  [[nodiscard]] int ranks() const { return mu * theta; }
  [[nodiscard]] int mu_part(int rank) const { return rank / theta; }
  [[nodiscard]] int theta_part(int rank) const { return rank % theta; }
  /// No rank has more than the first.
  [[nodiscard]] Share share(const Case::Points& grid, int rank) const;
};

/// For the device's ranks: the one that is `asked` for, or else that with the least work for a
/// rank. Throws InputError, with counts that would do, if there is none.
Split choose_split(const Case::Points& grid, const Device& device, std::optional<Split> asked = {});

}  // namespace tercet::plasma
