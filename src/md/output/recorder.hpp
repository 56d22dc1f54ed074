#pragma once

#include <optional>

#include "md/output/earlier_outputs.hpp"
#include "md/output/history.hpp"
#include "md/output/outcome.hpp"
#include "md/output/statis.hpp"
#include "md/output/worker.hpp"
#include "md/output/z_density.hpp"

namespace tercet::md::output {

/// Takes a run's samples and frames, and formats and writes them in the background. Any call may
/// throw the error of an earlier write.
class Recorder {
 public:
  /// Opens the files. `job`, `timetable` and `paths` must outlive this.
  Recorder(const dlpoly::Job& job, const Timetable& timetable, const Paths& paths,
           const EarlierOutputs& earlier, const Setup& setup);

  /// Steps must rise. `seconds` is the time since the job began.
  void add(Sample sample, double seconds);
  [[nodiscard]] bool wants_frame(uint64_t step) const;
  /// Uses the frame wherever the timetable asks for it.
  void add(PendingFrame frame);
  /// The final REVCON and REVIVE.
  void save(PendingFrame frame);
  void check();

  /// Waits for all of the above, writes the distributions, and adds the results to `outcome`.
  void finish(const PairHistogram& pairs, Outcome& outcome);
  /// Ends OUTPUT, and writes summary.json.
  void close(const Setup& setup, const Outcome& outcome);

 private:
  void tabulate(const Sample& sample, double seconds);
  void write_restart(const Frame& frame) const;

  const dlpoly::Job& job_;
  const Timetable& timetable_;
  const Paths& paths_;
  int threads_;

  Columns columns_;
  TextFile log_;
  uint64_t blocks_ = 0;
  std::optional<Statis> statis_;
  RollingAverages rolling_;
  std::optional<Averages> averages_;
  Record last_;
  double timestep_ = 0;

  std::optional<History> history_;
  std::optional<ZDensity> zdensity_;

  // Two queues, so that a large frame does not hold up the tables. They are last so that their
  // threads end before the members above do.
  Worker tables_{4096, "write tables"};
  Worker frames_{2, "write frames"};
};

}  // namespace tercet::md::output
