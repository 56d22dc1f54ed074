#pragma once

#include <optional>

#include "core/io/checkpoints.hpp"
#include "core/io/output_folder.hpp"
#include "transport/resume/hit_parts.hpp"
#include "transport/resume/ledger.hpp"
#include "transport/scoring/hit_writer.hpp"
#include "transport/scoring/summary.hpp"

namespace tercet::cli {

/// A run's inputs, read and checked.
struct TransportJob {
  transport::Model model;
  transport::Settings settings;
  std::optional<transport::PrimaryCensus> primaries;  ///< on the first rank
  transport::Recording recording;
};

/// The results' folder through a run: its checkpoints, its hits and its last files. Every rank
/// makes one and calls `finish`, and only the first touches the folder.
class TransportFiles {
 public:
  /// Takes up the earlier run, if `checkpoints` has one. If that is refused, nothing has changed.
  /// All arguments must outlive this.
  TransportFiles(const TransportJob& job, transport::RunRecord& record,
                 const std::filesystem::path& folder, Checkpoints& checkpoints);
  TransportFiles(const TransportFiles&) = delete;
  TransportFiles& operator=(const TransportFiles&) = delete;

  [[nodiscard]] transport::Keeping& keeping() { return keeping_; }
  /// As a HarvestSink.
  void add_hits(std::span<const transport::Primary> primaries, const transport::Harvest& harvest) {
    writer_->add(primaries, harvest);
  }

  /// Writes the results, and then the checkpoint from which the run can be made longer.
  void finish(transport::Results results, const Stopwatch& clock);

 private:
  void restore(const CheckpointReader& earlier);
  void check_primaries(const CheckpointReader& earlier) const;
  void seal();
  void save();
  [[noreturn]] void fail_after_results(const std::exception& error) const;
  void write_checkpoint();
  void write_results(const transport::Results& results, const Stopwatch& clock);
  void publish();

  const TransportJob& job_;
  transport::RunRecord& record_;
  std::filesystem::path path_;
  Checkpoints& checkpoints_;
  transport::Keeping keeping_;
  // On the first rank.
  std::vector<uint64_t> primaries_;  ///< the count of a file's events, and their digest
  std::optional<OutputFolder> folder_;
  std::optional<transport::HitWriter> writer_;
  transport::HitParts* parts_ = nullptr;  ///< the writer's file
};

}  // namespace tercet::cli
