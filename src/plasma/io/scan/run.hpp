#pragma once

#include "plasma/io/run.hpp"
#include "plasma/io/scan/rows.hpp"

namespace tercet::plasma::io {

struct ScanRequest {
  std::filesystem::path folder;
  bool resume = false, keep_checkpoints = false;
  std::optional<std::filesystem::path> start_from;
  Appendix appendix;
  /// Calls `run` for one point, with checkpoints of its own that it may `resume` from.
  std::function<Outcome(const Plan&, const std::filesystem::path& folder, bool resume,
                        const RunOptions&)>
      run_point;
};

/// Runs the points that are not finished, one after another on all ranks, and keeps scan.nc and
/// summary.json up to date. Bad input throws before any file changes. Only the first rank's outcome
/// has the results.
ScanOutcome run(const Scan& scan, const ScanRequest& request, const Tell& tell);

}  // namespace tercet::plasma::io
