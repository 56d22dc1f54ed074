#pragma once

#include "md/model.hpp"
#include "md/neighbors/pair_list.hpp"

namespace tercet::md {

/// Of the cutoff.
inline constexpr double default_skin_share = 0.13;

/// The shape of a pair list. It follows from the input alone, never from timings.
struct ListLayout {
  double skin;
  Mat3d cell;  ///< in which pairs are sought: the system's, perhaps with shorter open edges
  BinGrid grid;
  uint32_t capacity;  ///< a first guess
};

ListLayout lay_out_list(const Model& model, const Configuration& configuration);

}  // namespace tercet::md
