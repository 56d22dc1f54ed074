#pragma once

#include "core/io/checkpoints.hpp"
#include "core/io/output_folder.hpp"
#include "plasma/io/file_names.hpp"
#include "plasma/io/outcome.hpp"
#include "plasma/io/plan.hpp"

namespace tercet::plasma::io {

/// Keeps summary.json and plasma.nc up to date, on the first rank.
class ResultsFolder {
 public:
  /// `checkpoints` may be null. It and `plan` must outlive this.
  ResultsFolder(const Plan& plan, const std::filesystem::path& folder,
                const Checkpoints* checkpoints, Tell tell);

  /// Returns what went wrong, if anything did.
  std::optional<std::string> try_to_save(Outcome& outcome);
  /// A disk that is full now may have room by the end, so this only warns.
  void save_if_due(Outcome& outcome);
  /// Likewise, unless the folder is already rid of an earlier run's results.
  void take_over(Outcome& outcome);

  /// Adds the time since the last call to the outcome's total.
  void count_time(Outcome& outcome);

 private:
  /// While the run goes on, the files are rewritten this seldom, and for this share of the time.
  static constexpr double least_seconds_between_saves = 10;
  static constexpr double greatest_share_for_saves = 0.02;

  void save(Outcome& outcome);
  void save_or_warn(Outcome& outcome);

  const Plan& plan_;
  const Checkpoints* checkpoints_;
  Tell tell_;
  Stopwatch clock_;
  std::filesystem::path path_;
  OutputFolder folder_;
  bool is_ours_;
  double next_save_ = least_seconds_between_saves, counted_ = 0;
};

}  // namespace tercet::plasma::io
