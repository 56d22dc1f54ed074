// Repeats a model's patterns for the atoms that a rank has now.
#pragma once

#include "md/workspace.hpp"

namespace tercet::md {

/// The number of the first `count` keys that are below `key`, where `key_at` rises.
template <class KeyAt>
TERCET_INLINE uint32_t count_below(uint32_t count, uint32_t key, KeyAt key_at) {
  uint32_t low = 0;
  while (low < count) {
    const uint32_t middle = (low + count) / 2;
    if (key_at(middle) < key) {
      low = middle + 1;
    } else {
      count = middle;
    }
  }
  return low;
}

/// Which of the rank's atoms is `offset` from `atom` in the force field's order. If none is, the
/// number of atoms.
TERCET_INLINE uint32_t relative(const State& state, uint32_t atom, uint32_t offset) {
  const uint32_t id = state.ids[atom] + offset;
  if (atom + offset < state.atoms && state.ids[atom + offset] == id) return atom + offset;
  const uint32_t found = count_below(state.atoms, id, [&](uint32_t k) { return state.ids[k]; });
  return found < state.atoms && state.ids[found] == id ? found : state.atoms;
}

/// The ghosts that bonded terms need, as pairs of id and atom, by id.
using Guests = Repeated<std::array<uint32_t, 2>>;

TERCET_INLINE void find_site(const State& state, uint32_t molecules, uint32_t first,
                             uint32_t index) {
  state.site_of[first + index] =
      site_with(state.topology.molecules, molecules, state.ids[first + index]);
}

TERCET_INLINE uint32_t records_led(const uint32_t* site_of, const uint32_t* starts, uint32_t atom) {
  return starts[site_of[atom] + 1] - starts[site_of[atom]];
}

/// A pattern, and the places of each atom's copies of its records.
struct Placed {
  const uint32_t* starts;
  const uint32_t* places;
};

template <class Record>
struct Repetition {
  const Record* from;
  Record* to;
  Placed own;
  Placed inner;  ///< what a record that is a Slice is a run of
  Guests guests;
};

template <class Record>
TERCET_INLINE void repeat_records(const State& state, const Repetition<Record>& work,
                                  uint32_t atom) {
  const uint32_t site = state.site_of[atom];
  uint32_t place = work.own.places[atom];
  for (uint32_t k = work.own.starts[site]; k < work.own.starts[site + 1]; ++k) {
    Record record = work.from[k];
    if constexpr (std::is_same_v<Record, Slice>) {
      if (work.inner.places != nullptr)
        record.first += work.inner.places[atom] - work.inner.starts[site];
    } else {
      for (uint32_t& other : record.atoms) {
        const uint32_t id = state.ids[atom] + other - site;
        other = relative(state, atom, other - site);
        if (other < state.atoms) continue;
        const Guests& guests = work.guests;
        other = guests[count_below(guests.count, id, [&](uint32_t g) { return guests[g][0]; })][1];
      }
    }
    work.to[place++] = record;
  }
}

template <class Executor>
class LocalTerms {
 public:
  explicit LocalTerms(Workspace<Executor>& space)
      : space_(space),
        local_(space.state.topology),
        shared_(Terms<Pattern>::map<SharedPattern>(space.model.topology, Sharer{*space.memory})) {
    find_sites(0, space.state.atoms);
  }

  [[nodiscard]] SharedPattern<Link> links() const { return shared_.links; }

  void find_sites(uint32_t first, uint32_t count) {
    space_.executor.template for_each<find_site>(count, space_.state,
                                                 count_of(space_.model.topology.molecules), first);
  }

  /// Shells, constraints and rigid bodies, whose atoms a rank always has all of.
  void repeat_units() {
    repeat(shared_.shells, local_.shells);
    repeat(shared_.triangles, local_.triangles);
    const Placed constraints = repeat(shared_.constraints, local_.constraints);
    const Placed rounds = repeat(shared_.rounds, local_.rounds, constraints);
    repeat(shared_.small_groups, local_.small_groups, rounds);
    repeat(shared_.large_groups, local_.large_groups, rounds);
    repeat(shared_.pmf_groups, local_.pmf_groups, rounds);
    repeat(shared_.pmf_members, local_.pmf_members);
    repeat(shared_.bodies, local_.bodies, repeat(shared_.body_members, local_.body_members));
  }

  void repeat_bonded(Guests guests) {
    guests_ = guests;
    repeat(shared_.bonds, local_.bonds);
    repeat(shared_.special_pairs, local_.special_pairs);
    repeat(shared_.angles, local_.angles);
    repeat(shared_.dihedrals, local_.dihedrals);
    repeat(shared_.inversions, local_.inversions);
  }

 private:
  struct Sharer {
    Memory& memory;
    template <class Record>
    SharedPattern<Record> operator()(const Pattern<Record>& pattern) const {
      if (pattern.empty()) return {};
      return {memory.share(pattern.records), memory.share(pattern.starts)};
    }
  };

  /// What it returns lasts through calls that are given it as `inner`.
  template <class Record>
  Placed repeat(SharedPattern<Record> pattern, Repeated<Record>& all, Placed inner = {}) {
    if (pattern.records == nullptr) return {};
    const State& state = space_.state;
    uint32_t*& places = space_.scratch[inner.places == space_.scratch[0] ? 1 : 0];
    all.count =
        space_.template count_off<records_led>(places, state.atoms, state.site_of, pattern.starts);
    space_.arrays.fit(all.records, all.count);
    const Placed own{pattern.starts, places};
    space_.executor.template for_each<repeat_records<Record>>(
        state.atoms, state, Repetition<Record>{pattern.records, all.records, own, inner, guests_});
    return own;
  }

  Workspace<Executor>& space_;
  Terms<Repeated>& local_;
  Terms<SharedPattern> shared_;
  Guests guests_;
};

}  // namespace tercet::md
