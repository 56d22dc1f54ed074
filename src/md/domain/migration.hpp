// Atoms move to the rank whose domain holds the first atom of their unit. Few do at a time, so
// they pass through the host, while the rest stay on the device and in the order of their ids.
#pragma once

#include "md/domain/grid.hpp"
#include "md/local_terms.hpp"
#include "md/neighbors/sorting.hpp"

namespace tercet::md {

template <class Parcel>
struct Addressed {
  Parcel parcel;
  uint32_t rank;
};

template <class Parcel>
struct Move {
  DomainMap map;
  uint32_t rank;
  uint32_t* places = nullptr;  ///< how many of those before each are leaving
  Addressed<Parcel>* leaving = nullptr;
  Repeated<Parcel> coming;  ///< by id
  uint32_t left = 0;
};

template <class Parcel>
TERCET_INLINE uint32_t home_of(const State& state, const DomainMap& map, uint32_t index) {
  uint32_t leader = 0;
  if constexpr (std::is_same_v<Parcel, AtomParcel>) {
    leader = relative(state, index, static_cast<uint32_t>(state.site(index).unit));
  } else {
    leader = count_below(state.atoms, Parcel::id_at(state, index),
                         [&](uint32_t k) { return state.ids[k]; });
  }
  return map.rank_at(anchor_of(state, leader));
}

template <class Parcel>
TERCET_INLINE uint32_t is_leaving(const State& state, const DomainMap& map, uint32_t rank,
                                  uint32_t index) {
  return home_of<Parcel>(state, map, index) != rank ? 1 : 0;
}

template <class Parcel>
TERCET_INLINE void pack_leaver(const State& state, const Move<Parcel>& move, uint32_t index) {
  if (move.places[index + 1] == move.places[index]) return;
  move.leaving[move.places[index]] = {Parcel::pack(state, index),
                                      home_of<Parcel>(state, move.map, index)};
}

/// Merges those that stay with those that come, which follow them in `index`.
template <class Parcel>
TERCET_INLINE void settle_in(const Residents& from, const Residents& to, const Move<Parcel>& move,
                             uint32_t index) {
  const uint32_t count = Parcel::count(from);
  if (index >= count) {
    const Parcel& parcel = move.coming[index - count];
    const uint32_t lower =
        count_below(count, parcel.key(), [&](uint32_t k) { return Parcel::id_at(from, k); });
    parcel.unpack(to, lower - move.places[lower] + index - count);
  } else if (move.places[index + 1] == move.places[index]) {
    const uint32_t lower = count_below(move.coming.count, Parcel::id_at(from, index),
                                       [&](uint32_t k) { return move.coming[k].key(); });
    Parcel::pack(from, index).unpack(to, index - move.places[index] + lower);
  }
}

template <class Executor>
class Migration {
 public:
  Migration(Workspace<Executor>& space, const DomainGrid& grid)
      : space_(space),
        atoms_{{grid.shape, space.memory->share(grid.cuts)},
               static_cast<uint32_t>(space.ranks.rank())},
        bodies_{atoms_.map, atoms_.rank} {}

  /// By the listed positions.
  void operator()() {
    if (space_.ranks.alone()) return;
    Residents& now = space_.state;
    const uint32_t atoms = trade(atoms_);
    const uint32_t bodies = space_.model.bodies > 0 ? trade(bodies_) : 0;
    if (atoms_.left == 0 && atoms_.coming.count == 0) return;
    fit_residents(space_.arrays, space_.model, next_, atoms, bodies);
    settle(atoms_);
    settle(bodies_);
    std::swap(now, next_);
  }

 private:
  /// Returns how many the rank will have.
  template <class Parcel>
  uint32_t trade(Move<Parcel>& move) {
    const State& state = space_.state;
    const uint32_t count = Parcel::count(state);
    move.left = space_.template count_off<is_leaving<Parcel>>(move.places, count, state, move.map,
                                                              move.rank);
    std::vector<std::vector<Parcel>> out(static_cast<std::size_t>(space_.ranks.size()));
    if (move.left > 0) {
      space_.arrays.fit(move.leaving, move.left);
      space_.executor.template for_each<pack_leaver<Parcel>>(count, state, move);
      for (const auto& [parcel, rank] : space_.memory->fetch(move.leaving, move.left))
        out[rank].push_back(parcel);
      space_.arrays.release(move.leaving);
    }
    std::vector<Parcel> coming;
    for (const std::vector<Parcel>& part : space_.ranks.deal(std::move(out)))
      coming.insert(coming.end(), part.begin(), part.end());
    std::ranges::sort(coming, {}, &Parcel::key);
    space_.arrays.fill(move.coming.records, coming);
    move.coming.count = count_of(coming);
    return count - move.left + move.coming.count;
  }

  /// The first move is of most atoms, so its room is not kept.
  template <class Parcel>
  void settle(Move<Parcel>& move) {
    const Residents& now = space_.state;
    space_.executor.template for_each<settle_in<Parcel>>(Parcel::count(now) + move.coming.count,
                                                         now, next_, move);
    space_.arrays.release(move.coming.records);
  }

  Workspace<Executor>& space_;
  Move<AtomParcel> atoms_;
  Move<BodyParcel> bodies_;
  Residents next_;
};

}  // namespace tercet::md
