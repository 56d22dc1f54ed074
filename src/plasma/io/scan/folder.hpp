#pragma once

#include "core/io/output_folder.hpp"
#include "core/tell.hpp"
#include "plasma/io/scan/rows.hpp"

namespace tercet::plasma::io {

/// A scan's files, on the first rank. How far a point has got is read from its own folder, so a
/// kill at any moment leaves nothing to reconcile.
class ScanFolder {
 public:
  /// With `resume` it takes up the scan that is there, and throws InputError if that is of other
  /// keys or physics. `scan` must outlive this.
  ScanFolder(const Scan& scan, std::filesystem::path folder, bool resume, Tell tell);

  /// The summary of the scan that it continues, or null.
  [[nodiscard]] const Json& earlier() const { return earlier_; }

  /// A point that was run to other times counts as not yet run.
  [[nodiscard]] PointResults results_of(const ScanPoint& point) const;
  /// Whether the point has a checkpoint that it can go on from.
  [[nodiscard]] bool can_continue(const ScanPoint& point) const;

  /// The first time, what does not belong to the scan moves to a backup.
  void save(const ScanOutcome& outcome, const Appendix& appendix);

  [[noreturn]] void refuse(std::string_view why) const;

 private:
  void take_up();
  [[nodiscard]] Json summary_of(const ScanPoint& point) const;
  void require_physics(const Json& summary, const Case& given, const std::string& label) const;

  const Scan& scan_;
  std::filesystem::path path_;
  std::optional<OutputFolder> folder_;  ///< from the first save on
  Tell tell_;
  Json earlier_;
  bool is_ours_ = false;
};

}  // namespace tercet::plasma::io
