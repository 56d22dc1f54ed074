#pragma once

#include <optional>

#include "core/io/checkpoint_file.hpp"
#include "md/output/analyses.hpp"
#include "md/output/earlier_outputs.hpp"
#include "md/output/history.hpp"
#include "md/output/outcome.hpp"
#include "md/output/statis.hpp"
#include "md/output/worker.hpp"
#include "md/output/z_density.hpp"

namespace tercet::md::output {

/// Takes a run's samples and frames, and formats and writes them in the background. Any call may
/// throw the error of an earlier write. Every rank has one and makes every call; then frames are
/// written at once, since only the main thread may send them.
class Recorder {
 public:
  /// Opens the files. `job`, `timetable` and `paths` must outlive this.
  Recorder(const dlpoly::Job& job, const Timetable& timetable, const Paths& paths,
           const EarlierOutputs& earlier, const Setup& setup, Baselines baselines);

  /// What it has gathered, for a checkpoint. The files that it appends to are synced first.
  void save(CheckpointWriter& writer);
  /// Before anything is added.
  void restore(const CheckpointReader& reader);
  [[nodiscard]] bool has_zdensity() const { return zdensity_ && zdensity_->frames() > 0; }
  [[nodiscard]] bool has_vaf() const { return analyses_.has_vaf(); }
  /// The last step that it has a sample of.
  [[nodiscard]] std::optional<uint64_t> sampled() const { return sampled_; }

  /// Steps must rise. `seconds` is the time since the job began.
  void add(Sample sample, double seconds);
  /// Uses the frame wherever the timetable asks for it.
  void add(PendingFrame frame);
  /// Before the sample of its step. `frame` is needed only if it is the lowest.
  void add(const MinimisationReport& report, PendingFrame frame);
  [[nodiscard]] const dlpoly::Job& job() const { return job_; }
  /// The final REVCON and REVIVE.
  void save(PendingFrame frame);
  void check();

  /// Waits for all of the above, writes the distributions, and adds the results to `outcome`.
  void finish(const PairHistogram& pairs, Outcome& outcome);
  /// Ends OUTPUT, and writes summary.json.
  void close(const Setup& setup, const Outcome& outcome);

 private:
  void with_frames(std::function<void()> task);
  void tabulate(const Sample& sample, double seconds);
  void write_restart(const Frame& frame) const;

  const dlpoly::Job& job_;
  const Timetable& timetable_;
  const Paths& paths_;
  int threads_;

  std::optional<uint64_t> sampled_;

  Columns columns_;
  TextFile log_;
  std::optional<uint64_t> closed_at_;  ///< the length of OUTPUT without its ending
  uint64_t blocks_ = 0;
  std::optional<Statis> statis_;
  RollingAverages rolling_;
  Track records_;
  std::optional<Track> terms_;
  double timestep_ = 0;

  std::optional<History> history_;
  std::optional<ZDensity> zdensity_;
  Analyses analyses_;

  // Two queues, so that a large frame does not hold up the tables. They are last so that their
  // threads end before the members above do.
  Worker tables_{4096, "write tables"};
  Worker frames_{2, "write frames"};
};

/// Of OUTPUT, when a checkpoint was written.
LogMark saved_log(const CheckpointReader& reader);
/// The last step that had been sampled then.
uint64_t saved_sample_step(const CheckpointReader& reader);

}  // namespace tercet::md::output
