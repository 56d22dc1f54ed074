// Bonded terms may be of any length, so a rank cannot tell from the geometry who has the atoms that
// its terms lack. Both sides tell a third rank, chosen by the atom's id, which introduces them.
#pragma once

#include "md/model.hpp"

namespace tercet::md {

/// By rank, in the order of ids.
struct Introductions {
  std::vector<std::vector<uint32_t>> lent;      ///< of this rank's atoms, their local numbers
  std::vector<std::vector<uint32_t>> borrowed;  ///< of the other's, their ids
};

/// `cut` has the id and the number of each atom that is linked to one on another rank, by id.
Introductions introduce(const Model& model, const std::vector<std::array<uint32_t, 2>>& cut,
                        const comm::Group& ranks);

}  // namespace tercet::md
