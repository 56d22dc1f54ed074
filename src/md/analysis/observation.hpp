// Stages that look at the atoms and change nothing of their motion.
#pragma once

#include "md/integrate/rigid_bodies.hpp"
#include "md/neighbors/pair_list.hpp"

namespace tercet::md {

/// The origin stretches with the cell, so that a barostat alone displaces nothing.
TERCET_INLINE Vec3d displacement(const State& state, uint32_t atom) {
  return (state.positions[atom] * state.cell().inverse - state.origins[atom]) * state.cell().edges;
}

TERCET_INLINE void set_origin(const State& state, uint32_t atom) {
  state.origins[atom] = state.positions[atom] * state.cell().inverse;
}

/// Squared displacements are summed for this many types in a pass.
using TypeSums = std::array<double, 8>;

TERCET_INLINE TypeSums squared_displacement(const State& state, uint32_t first_type,
                                            TypeSums* /*total*/, uint32_t atom) {
  const uint32_t which = state.site(atom).type - first_type;
  const Vec3d move = displacement(state, atom);
  TypeSums sums{};
  for (uint32_t k = 0; k < sums.size(); ++k) sums[k] = k == which ? dot(move, move) : 0;
  return sums;
}

TERCET_INLINE void store_type_sums(const State& /*state*/, uint32_t /*first_type*/, TypeSums* total,
                                   const TypeSums& sums) {
  *total = sums;
}

/// A frame on the device is one array: positions, velocities, forces and displacements.
inline constexpr std::size_t frame_doubles = 10;

TERCET_INLINE void export_atom(const State& state, double* frame, uint32_t atom) {
  auto* vectors = reinterpret_cast<Vec3d*>(frame);
  const std::size_t atoms = state.atoms;
  vectors[atom] = state.cell().wrapped(state.positions[atom]);
  vectors[atoms + atom] = state.velocities[atom];
  vectors[2 * atoms + atom] = state.forces[atom];
  frame[9 * atoms + atom] = norm(displacement(state, atom));
}

TERCET_INLINE void export_body(const State& state, double* frame, uint32_t index) {
  Vec3d* velocities = reinterpret_cast<Vec3d*>(frame) + state.atoms;
  const BodyState& body = state.bodies[index];
  const Vec3d rate = angular_velocity(state.body_records[index], body);
  for_each_member(state, index, body.axes, [&](uint32_t atom, Vec3d arm) {
    velocities[atom] = state.site(atom).frozen ? Vec3d{} : body.velocity + cross(rate, arm);
  });
}

/// Several copies of a histogram of pairs, so that threads seldom add to the same count.
struct PairCounts {
  int64_t* counts;
  uint32_t bins;
  uint32_t copies;
  std::size_t size;  ///< of one copy
};

/// Counts the pairs of one atom with its cluster's neighbours.
template <class Real>
TERCET_INLINE void count_pairs_of(const State& state, const PairList<Real>& list,
                                  const PairCounts& histogram, uint32_t index) {
  const uint32_t slot = index < list.atoms ? index : index + list.gap();
  const uint32_t cluster = slot / cluster_size;
  int64_t* counts = histogram.counts + cluster % histogram.copies * histogram.size;
  const Slot<Real> own = list.slots[slot];
  const Mat3d edges = state.cell().edges;
  const double bins_per_length = histogram.bins / state.given_cutoff;
  const std::size_t first = list.first_entry(cluster);
  for (std::size_t entry = first; entry < first + list.counts[cluster]; ++entry) {
    const uint32_t other = list.neighbors[entry];
    const Vec3d d = list.slots[other].from(own).template as<double>() * edges;
    if (dot(d, d) >= square(state.given_cutoff) ||
        (other / cluster_size == cluster && other <= slot))
      continue;
    if (list.unwraps && !list.meets(slot, other)) continue;
    if (list.hides_images && list.hidden(state, list.atom_of[slot], list.atom_of[other])) continue;
    const uint32_t bin =
        lesser(static_cast<uint32_t>(norm(d) * bins_per_length), histogram.bins - 1);
    atomic_add(
        counts[std::size_t{type_pair(list.types[slot], list.types[other])} * histogram.bins + bin],
        int64_t{1});
  }
}

}  // namespace tercet::md
