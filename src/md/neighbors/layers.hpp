// Soon after a list is built, no atom has moved far, and most of its skin cannot yet matter. So a
// lone GPU sorts each cluster's entries into layers by their distance, and a step takes only the
// layers that the longest move so far could have brought within the cutoff.
#pragma once

#include "md/neighbors/sorting.hpp"

namespace tercet::md {

struct Layers {
  /// Of equal depth. The first also has all that is within the cutoff.
  static constexpr uint32_t count = 6;

  float cutoff = 0;
  float per_length = 0;
  uint32_t* ends = nullptr;     ///< of each layer of each cluster; null if there are no layers
  uint32_t* reached = nullptr;  ///< a flag for each layer, since the list was built

  [[nodiscard]] TERCET_INLINE uint32_t holding(float distance) const {
    return static_cast<uint32_t>(clamped((distance - cutoff) * per_length, 0.F, count - 1.F));
  }
};

/// `place_atom`, and the deepest layer that a pair of atoms with this one's move could come from.
template <class Real>
TERCET_INLINE void place_in_layers(const State& state, const PairList<Real>& list,
                                   const Layers& layers, bool keep, uint32_t atom) {
  const Vec3d fractions = state.drifted_positions[atom] * state.cell().inverse;
  const Vec3d move = slot_at<float>(fractions, 0).from(list.anchors[atom]).template as<double>() *
                     state.cell().edges;
  // The margin is for the rounding of the distances by which entries were sorted.
  const auto farthest = static_cast<float>(1.0001 * list.radius - 2 * state.globals->list_slack) +
                        2 * sqrt(static_cast<float>(dot(move, move)));
  uint32_t& reached = layers.reached[layers.holding(farthest)];
  const bool known = reached != 0;
  place_atom(state, list, keep, atom);
  if (!known) raise_flag(reached);
}

}  // namespace tercet::md
