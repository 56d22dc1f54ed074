#pragma once

#include "transport/geometry/places.hpp"
#include "transport/tracking/pipeline.hpp"

namespace tercet::transport {

/// What a Tracer writes down.
struct Recording {
  std::vector<Role> roles;  ///< by label; with none, nothing is traced
  bool stories = false;     ///< see Journal for both
  bool hands_back = false;
  TimeAxis times;
  std::size_t most_records = 0;  ///< besides the primaries' births; zero for what memory allows
};

struct CellDeposit {
  uint32_t event;
  uint32_t time_bin;
  Place place;
  double energy;
};

/// What came of a list of primaries. It depends on them alone, but for the order of the stories.
struct Harvest {
  /// If not, nothing else is set. A list needed more than `most_records`, or a single primary more
  /// than the memory allows. To draw such a shower again would favour small ones.
  bool fits = true;
  std::vector<uint32_t> starts;  ///< of each primary's records, and the end of the last
  std::shared_ptr<const Stories> stories;
  std::vector<CellDeposit> cells;  ///< in the order of event, place and time
  Tallies tallies;

  /// The records of consecutive primaries, as Stories::read gives them. Each primary's birth is
  /// first, and the stories of its shower follow.
  [[nodiscard]] std::span<const Record> read(Slice primaries) const {
    const uint32_t first = starts[primaries.first];
    return stories->read({first, starts[primaries.first + primaries.count] - first});
  }
};

/// Follows lists of primaries to their end, on a GPU or on the calling thread.
class Tracer {
 public:
  /// `settings` must be complete, and all arguments must outlive this. With an `event_window` of
  /// zero there are no tallies, which is quicker.
  Tracer(const Model& model, const Settings& settings, const Device& device,
         const Recording& recording, uint32_t event_window = 0);

  /// The primaries come in the order of their events. If there are tallies, `events` takes those
  /// from `first_event` on.
  Harvest follow(std::span<const Primary> primaries, uint32_t first_event = 0,
                 std::span<EventTally> events = {});

  /// Of a list that is likely to fit.
  [[nodiscard]] double most_energy() const {
    return 0.8 * static_cast<double>(most_records_) / records_per_mev_;
  }

  /// The same by a fixed rule, which does not depend on the lists so far.
  [[nodiscard]] double usual_most_energy() const {
    return static_cast<double>(most_records_) / usual_records_per_mev(journal_.stories);
  }

 private:
  static double usual_records_per_mev(bool stories) { return stories ? 10 : 0.01; }

  /// An array on the device that is replaced when it has to grow.
  template <class T>
  struct Buffer {
    std::unique_ptr<Memory> memory;
    T* data = nullptr;
    std::size_t size = 0;
  };

  template <class T>
  void reserve(Buffer<T>& buffer, std::size_t needed, std::size_t wanted);
  void grow_table(std::size_t slots);
  [[nodiscard]] std::size_t limit_for(std::size_t primaries) const {
    return primaries > 1 ? most_records_ : greater(most_records_, records_in_memory_);
  }
  void make_room(std::size_t primaries, double records);
  JournalCounts attempt(std::span<const Primary> primaries, double energy, uint32_t first_event);
  void gather_stories(Harvest& harvest, std::size_t primaries, uint32_t records);
  void collect_cells(Harvest& harvest, uint32_t first_event);

  bool traced_;
  PlaceNumbers numbers_;
  std::size_t records_in_memory_, most_records_;
  double records_per_mev_;  ///< the most that a large list has needed
  std::unique_ptr<Backend> backend_;
  Pipeline pipeline_;
  Journal journal_{};
  bool moved_ = true;  ///< whether a buffer has, since the pipeline was told
  Buffer<Primary> primaries_;
  Buffer<uint32_t> totals_;
  Buffer<Record> records_;
  Buffer<CellSum> table_, cells_;
};

}  // namespace tercet::transport
