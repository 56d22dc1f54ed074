// Stages that keep the slots up to date, and sort them afresh when the pair list is rebuilt.
#pragma once

#include "md/neighbors/pair_list.hpp"

namespace tercet::md {

/// No pair can have come from the list's radius to within the cutoff while every atom is within
/// half the gap between them of its anchor. A cell that has shrunk since narrows that gap.
TERCET_INLINE double list_slack(const State& state, double radius) {
  const Mat3d strain = state.globals->list_cell.inverse * state.cell().edges;
  // Gershgorin's bound on the least eigenvalue of this gives one on the least stretch.
  const Mat3d m = strain * transposed(strain);
  const double least =
      lesser(lesser(m.x.x - abs(m.x.y) - abs(m.x.z), m.y.y - abs(m.y.x) - abs(m.y.z)),
             m.z.z - abs(m.z.x) - abs(m.z.y));
  const Mat3d& edges = state.cell().edges;
  const double rounding = 3e-7 * (norm(edges.x) + norm(edges.y) + norm(edges.z));
  return (sqrt(clamped(least, 0., 1.)) * radius - state.cutoff - rounding) / 2;
}

/// Ends the drift of an atom, and asks for a new list if the atom has gone too far, or at its pace
/// would do so before the next chance. If the list has to be kept, too far is a fault.
template <class Real>
TERCET_INLINE void place_atom(const State& state, const PairList<Real>& list, bool keep,
                              uint32_t atom) {
  const Globals& globals = *state.globals;
  const Vec3d position = state.drifted_positions[atom];
  const Vec3d fractions = position * state.cell().inverse;
  const Slot<Real> now = slot_at<Real>(fractions, state.site(atom).charge);
  Slot<Real>& slot = list.slots[list.slot_of[atom]];
  const Vec3d move = slot_at<float>(fractions, 0).from(list.anchors[atom]).template as<double>() *
                     state.cell().edges;
  const bool faulted = globals.fault != no_fault;
  double slack = globals.list_slack;
  if (!keep && list.steps_kept > 0)
    slack -=
        1.1 * list.steps_kept * norm(now.from(slot).template as<double>() * state.cell().edges);
  if (state.drifted_positions != state.positions) state.positions[atom] = position;
  if (faulted) return;
  slot = now;
  if (slack > 0 && !(dot(move, move) > square(slack))) return;
  keep ? state.report(Fault::list_outrun, atom) : raise_flag(state.globals->rebuild);
}

/// In place of that, while there is no list.
TERCET_INLINE void end_drift(const State& state, uint32_t atom) {
  state.positions[atom] = state.drifted_positions[atom];
}

TERCET_INLINE void take_cell(const State& state, const Cell& cell) {
  state.globals->now.cell = cell;
}

TERCET_INLINE void note_list(const State& state) {
  state.globals->list_cell = state.cell();
  ++state.globals->list_builds;
}

TERCET_INLINE void note_listed(const State& state, uint32_t atom) {
  state.listed[atom] = state.positions[atom];
}

TERCET_INLINE Slot<float> anchor_of(const State& state, uint32_t atom) {
  return slot_at<float>(state.listed[atom] * state.cell().inverse, 0);
}

template <class Real>
TERCET_INLINE uint32_t bin_of(const PairList<Real>& list, uint32_t atom) {
  const Slot<float> anchor = list.anchors[atom];
  const uint32_t upper = 2 * list.grid.index(anchor.z, 2) / list.grid.size.z;
  const uint32_t ghost_set = atom < list.atoms + list.ghosts ? 1 + upper : 3;
  const uint32_t set = atom < list.atoms ? 0 : ghost_set;
  return list.grid.bin_of(anchor) + set * list.grid.bins();
}

/// Until the atom has its slot, `slot_of` holds its turn in the bin. If the list is `fresh`, it is
/// of the present positions, which spares a GPU two launches in each step.
template <class Real>
TERCET_INLINE void count_in_bin(const State& state, const PairList<Real>& list, bool fresh,
                                uint32_t atom) {
  if (fresh) note_listed(state, atom);
  if (fresh && atom == 0) note_list(state);
  if (fresh) list.anchors[atom] = anchor_of(state, atom);
  list.slot_of[atom] = atomic_add(list.bin_counts[bin_of(list, atom)], 1U);
}

template <class Real>
TERCET_INLINE void enter_bin(const PairList<Real>& list, uint32_t atom) {
  if (atom == 0) *list.spare_used = 0;
  list.arrivals[list.bin_starts[bin_of(list, atom)] + list.slot_of[atom]] = atom;
}

/// Ranks an atom in its bin by height and then by index, which leaves no trace of who came first.
template <class Real>
TERCET_INLINE void take_slot(const State& state, const PairList<Real>& list, uint32_t atom) {
  const uint32_t downwards = list.grid.column_of(list.anchors[atom]) % 2 == 0 ? 0 : ~0U;
  const auto key = [&](uint32_t other) {
    return uint64_t{(list.anchors[other].z - list.grid.corner.z) ^ downwards} << 32U | other;
  };
  const uint32_t bin = bin_of(list, atom);
  const uint32_t first = list.bin_starts[bin];
  const uint32_t end = list.bin_starts[bin + 1];
  const uint64_t own = key(atom);
  uint32_t slot = first;
  for (uint32_t k = first; k < end; ++k) slot += key(list.arrivals[k]) < own ? 1U : 0U;
  if (slot == first) list.bin_counts[bin] = 0;
  if (atom >= list.atoms) slot += list.gap();

  const SiteRecord& site = state.site(atom);
  list.slot_of[atom] = slot;
  list.atom_of[slot] = atom;
  list.ids[slot] = state.ids[atom];
  list.slots[slot] = slot_at<Real>(state.listed[atom] * state.cell().inverse, site.charge);
  list.types[slot] = static_cast<uint16_t>(site.type);
}

/// A ghost that only bonded terms need has a slot for its force, after all the others.
template <class Real>
TERCET_INLINE void take_last_slot(const PairList<Real>& list, uint32_t index) {
  const uint32_t atom = list.atoms + list.ghosts + list.fringe + index;
  list.slot_of[atom] = atom + list.gap();
  list.atom_of[atom + list.gap()] = atom;
}

/// Brings an atom's slot to its position, with no check of the list.
template <class Real>
TERCET_INLINE void follow_atom(const State& state, const PairList<Real>& list, uint32_t atom) {
  list.slots[list.slot_of[atom]] =
      slot_at<Real>(state.positions[atom] * state.cell().inverse, state.site(atom).charge);
}

}  // namespace tercet::md
