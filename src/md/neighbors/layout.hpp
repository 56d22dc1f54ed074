#pragma once

#include "md/domain/grid.hpp"

namespace tercet::md {

/// Of the cutoff.
inline constexpr double default_skin_share = 0.13;

/// The shape of a pair list. It follows from the input alone, never from timings.
struct ListLayout {
  double skin;
  Mat3d cell;  ///< in which pairs are sought: the system's, perhaps with shorter open edges
  BinGrid grid;
  uint32_t capacity;  ///< a first guess
  DomainGrid domains;
};

/// The same on every rank. Only the domains depend on their number.
ListLayout lay_out_list(const Model& model, const Configuration& configuration, const Cargo& cargo,
                        const comm::Group& ranks);

}  // namespace tercet::md
