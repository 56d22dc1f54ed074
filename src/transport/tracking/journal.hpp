// Where a traced run writes. Nothing here can overflow: what does not fit is only counted, and the
// host repeats the run with more room.
#pragma once

#include "core/device/claim.hpp"
#include "transport/tracking/records.hpp"
#include "transport/tracking/track.hpp"

namespace tercet::transport {

/// The rest of a traced track's state, in one memory sector.
struct alignas(16) Trail {
  double time;
  uint32_t birth;  ///< its record, or without stories its primary's
  uint32_t rank;   ///< the records in its story so far
  uint32_t steps;
  float path;
  Record::Stride last;  ///< kept until the step's interaction is done
};

static_assert(sizeof(Trail) == 32);

/// What a logical volume is to a traced run.
struct Role {
  bool watched = false;  ///< its steps are recorded, or its deposits summed
  bool foreign = false;  ///< tracks that enter it are handed back
  float birks = 0;       ///< in mm / MeV
};

struct JournalCounts {
  uint64_t records;
  uint32_t first_event;  ///< from which the cells' keys count
  uint32_t cells;
  uint32_t cells_lost;  ///< whether a deposit found no room in the table
};

struct Journal {
  static constexpr uint32_t lost = ~0U;
  static constexpr uint32_t most_probes = 64;

  const Role* roles;  ///< by label
  bool stories;       ///< if not, the watched cells are summed
  bool hands_back;    ///< tracks that loop or stick, instead of killing them
  JournalCounts* counts;

  Record* records;  ///< the first are the primaries' births
  uint32_t capacity;
  uint32_t* totals;  ///< by primary: the records of its shower, less its own birth

  const uint64_t* cell_of_node;  ///< the sum over a place's nodes is its number
  uint64_t cell_count;
  TimeAxis times;
  CellSum* table;
  uint32_t table_mask;

  TERCET_INLINE static Record record_of(const Track& track, const Trail& trail, Entry entry,
                                        Cause cause) {
    return {track.position, track.energy, trail.time,    track.place, track.direction,
            trail.path,     {trail.last}, trail.steps,   trail.birth, trail.rank,
            entry,          cause,        track.particle};
  }

  [[nodiscard]] TERCET_INLINE Trail launch(const Track& track, double time,
                                           uint32_t primary) const {
    const Trail trail{.time = time, .birth = primary};
    Record birth = record_of(track, trail, Entry::birth, Cause::launch);
    birth.number = primary;
    records[primary] = birth;
    return trail;
  }

  TERCET_INLINE Trail bear(const Track& child, Trail& parent, Cause cause) const {
    Trail trail{.time = parent.time, .birth = parent.birth};
    if (!stories) return trail;
    trail.rank = parent.rank++;
    Record birth = record_of(child, trail, Entry::birth, cause);
    birth.number = parent.birth == lost ? 0 : records[parent.birth].number;
    return {.time = parent.time, .birth = append(birth)};
  }

  /// Without stories only hand-backs are kept, all as the primary's.
  TERCET_INLINE void note_step(const Track& track, Trail& trail, Entry entry, Cause cause) const {
    if (!stories) {
      if (entry != Entry::hand_back) return;
      trail.rank = claim(totals[trail.birth], 1U);
    }
    append(record_of(track, trail, entry, cause));
    ++trail.rank;
    if (!stories || entry == Entry::step || trail.birth == lost) return;
    Record& birth = records[trail.birth];
    birth.story = {claim(totals[birth.number], trail.rank), trail.rank};
  }

  TERCET_INLINE void add_to_cell(uint32_t event, const Place& place, double time,
                                 double energy) const {
    uint64_t cell = 0;
    for (const uint32_t node : place.nodes) cell += node != Node::none ? cell_of_node[node] : 0;
    const uint64_t key =
        1 + ((event - counts->first_event) * cell_count + cell) * times.bins + times.bin_of(time);
    auto slot = static_cast<uint32_t>(key * 0x9e3779b97f4a7c15 >> 32U);
    for (uint32_t probe = 1; probe <= most_probes; slot += probe++) {
      CellSum& sum = table[slot & table_mask];
      const uint64_t found = set_if_zero(sum.key, key);
      if (found == 0) sum.place = place;
      if (found != 0 && found != key) continue;
      tally_add(sum.quanta, static_cast<int64_t>(std::rint(energy * CellSum::quanta_per_mev)));
      return;
    }
    counts->cells_lost = 1;
  }

  /// Copies a record to where its story has it. `starts` are those of each primary's birth.
  TERCET_INLINE void gather(uint32_t index, const uint32_t* starts, Record* gathered) const {
    const Record record = records[index];
    const Record& birth = records[record.owner];
    const uint32_t offset = record.owner == index ? 0 : 1 + birth.story.first + record.rank;
    gathered[starts[birth.number] + offset] = record;
  }

  /// Moves a slot of the table to a dense list, if it is in use.
  TERCET_INLINE void collect(uint32_t slot, CellSum* list) const {
    if (table[slot].key == 0) return;
    list[claim(counts->cells, 1U)] = table[slot];
    table[slot] = {};
  }

 private:
  // NOLINTNEXTLINE(modernize-use-nodiscard): only a birth's index is needed.
  TERCET_INLINE uint32_t append(const Record& record) const {
    const uint64_t index = claim(counts->records, uint64_t{1});
    if (index >= capacity) return lost;
    records[index] = record;
    return static_cast<uint32_t>(index);
  }
};

}  // namespace tercet::transport
