// A many-body term needs all the neighbours of an atom at once. So each of the rank's atoms has a
// list of its own, which is built and kept with the pair list.
#pragma once

#include "md/neighbors/search.hpp"

namespace tercet::md {

struct AtomList {
  /// The rows of so many atoms are interleaved, so that a GPU reads them together.
  static constexpr uint32_t interleaved = 32;
  /// Marks on entries: the two atoms are excluded from pair terms; they are both frozen.
  static constexpr uint32_t unpaired = 1U << 31U, frozen = 1U << 30U;
  static constexpr uint32_t slot_bits = frozen - 1;

  double radius = 0;  ///< the range of the terms and the skin; 0 if there is no list
  uint32_t capacity = 0;
  uint32_t* counts = nullptr;
  uint32_t* entries = nullptr;   ///< slots
  uint64_t* shortage = nullptr;  ///< the complement of the longest row that did not fit

  [[nodiscard]] TERCET_INLINE uint32_t* row(uint32_t slot) const {
    return entries + std::size_t{slot / interleaved} * capacity * interleaved + slot % interleaved;
  }
};

/// One atom's view of its neighbours.
template <class Real>
class Surroundings {
 public:
  TERCET_INLINE Surroundings(const State& state, const AtomList& list, const Slot<Real>& own,
                             uint32_t slot)
      : edges_(state.cell().edges.as<Real>()),
        own_(own),
        row_(list.row(slot)),
        count_(list.counts[slot]) {}

  [[nodiscard]] TERCET_INLINE uint32_t count() const { return count_; }
  [[nodiscard]] TERCET_INLINE uint32_t entry(uint32_t k) const {
    return row_[std::size_t{k} * AtomList::interleaved];
  }
  [[nodiscard]] TERCET_INLINE uint32_t slot(uint32_t k) const {
    return entry(k) & AtomList::slot_bits;
  }
  /// To the nearest image.
  [[nodiscard]] TERCET_INLINE Vec3<Real> arm(const Slot<Real>& other) const {
    const Vec3<Real> s = other.from(own_);
    return fused(s.x, edges_.x, fused(s.y, edges_.y, s.z * edges_.z));
  }

 private:
  Mat3<Real> edges_;
  Slot<Real> own_;
  const uint32_t* row_;
  uint32_t count_;
};

/// Calls `visit(slot)` for each atom or ghost that may be within the list's radius.
template <bool Compact, class Real, class Visit>
TERCET_INLINE void search_around(const PairList<Real>& pairs, const ClusterFrame<Real>& frame,
                                 Real squared, Visit visit) {
  const SearchRegion<Real> region(pairs, frame, {}, {});
  // A lone rank's ghosts are its own atoms again.
  const uint32_t sets = pairs.unwraps ? 1 : pairs.bin_sets();
  for (uint32_t set = 0; set < sets; ++set) {
    const uint32_t* starts = pairs.bin_starts + set * pairs.grid.bins();
    for (uint32_t index = 0; index < region.runs(); ++index) {
      const Slice run = region.entries(pairs.grid, starts, index);
      const uint32_t first = run.first + (set > 0 ? pairs.gap() : 0);
      for (uint32_t other = first; other < first + run.count; ++other) {
        const Vec3<Real> at = frame.template place<Compact>(pairs.slots[other].from(frame.origin));
        if (frame.template near<Compact>(at, Vec3<Real>{}, squared)) visit(other);
      }
    }
  }
}

template <class Real>
TERCET_INLINE void list_atom(const State& state, const PairList<Real>& pairs, const AtomList& list,
                             uint32_t slot) {
  const ClusterFrame<Real> frame(state.cell(), pairs.slots[slot], list.radius);
  const auto squared = static_cast<Real>(square(list.radius));
  const uint32_t atom = pairs.atom_of[slot];
  uint32_t* row = list.row(slot);
  uint32_t count = 0;
  const auto enter = [&](uint32_t other) {
    if (other == slot) return;
    if (pairs.filters) {
      const uint32_t partner = pairs.atom_of[other];
      if (pairs.hidden(state, atom, partner)) return;
      if (!interact(state, pairs, atom, partner)) other |= AtomList::unpaired;
      if (state.site(atom).frozen && state.site(partner).frozen) other |= AtomList::frozen;
    }
    if (count < list.capacity) row[std::size_t{count} * AtomList::interleaved] = other;
    ++count;
  };
  frame.holds({}) ? search_around<true>(pairs, frame, squared, enter)
                  : search_around<false>(pairs, frame, squared, enter);
  list.counts[slot] = lesser(count, list.capacity);
  if (count <= list.capacity) return;
  atomic_min(*list.shortage, ~uint64_t{count});
  state.report(Fault::list_full);
}

}  // namespace tercet::md
