#pragma once

#include "transport/scoring/hit_settings.hpp"
#include "transport/scoring/table.hpp"

namespace tercet::transport {

/// Turns a run's harvests into the tables of docs/transport-io.md, and writes them as they come.
class HitWriter {
 public:
  /// `model` and `recording` must outlive this.
  HitWriter(const Model& model, const Recording& recording, uint32_t events,
            std::unique_ptr<TableFile> file);

  /// As a HarvestSink.
  void add(std::span<const Primary> primaries, const Harvest& harvest);

  /// Hands the file the rows that are waiting.
  void flush();
  [[nodiscard]] const Table& columns() const { return hits_; }

  /// Returns the number of hits that it has written.
  uint64_t close();

 private:
  /// How the file names a place.
  struct Address {
    Place place{{Node::none}};
    int32_t volume = 0;
    int64_t cell = 0;
    std::vector<int32_t> copies;  ///< from the volume's own outwards
  };

  /// Counts within the event that is being written.
  struct Numbering {
    uint32_t event = 0;
    int32_t primaries = 0, tracks = 0;
  };

  struct Lineage {
    const Record* birth;
    int32_t track, parent;
  };

  [[nodiscard]] bool is_sensitive(const Place& place) const;
  void begin_hit(uint32_t event, const Place& place);
  void add_cell(const CellDeposit& cell);
  void add_shower(uint32_t event, std::span<const Record> records);
  void add_step(const Lineage& track, const Record& start, const Record& end);

  const Model* model_;
  const Recording* recording_;
  uint32_t events_;
  std::unique_ptr<TableFile> file_;
  HostMemory memory_;
  Navigator navigator_;
  PlaceNumbers numbers_;
  Address address_;  ///< of the last hit
  Numbering numbering_;
  Table hits_{hits_table};
  uint64_t written_ = 0;
};

}  // namespace tercet::transport
