#pragma once

#include "md/model.hpp"
#include "md/neighbors/pair_list.hpp"

namespace tercet::md {

/// The shape of a pair list. It follows from the input alone, never from timings.
struct ListLayout {
  double skin;
  BinGrid grid;
  uint32_t capacity;  ///< a first guess
};

ListLayout lay_out_list(const Model& model, const Configuration& configuration);

}  // namespace tercet::md
