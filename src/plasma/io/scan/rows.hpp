// A scan's results, as its points' own summaries give them.
#pragma once

#include "plasma/io/headlines.hpp"
#include "plasma/io/scan/points.hpp"

namespace tercet::plasma::io {

struct ScanResult {
  std::string name;
  std::string_view units;
  std::string long_name;
  double mean = missing, error = missing;
};

/// Of one simulation: a point, or one mode of a linear point.
struct ScanRow {
  std::optional<std::uint32_t> n;
  double k_theta = missing;
  std::string status;  ///< the point's, or "not_run"
  std::string reason;  ///< why it has not converged; empty if it has
  std::vector<ScanResult> results;
};

struct PointResults {
  std::vector<ScanRow> rows;
  Json precision;  ///< null until it has run
  double seconds = 0, step_seconds = 0, cell_steps = 0;
  /// Whether it reached its end or blew up, so that running it again would change nothing.
  bool is_finished = false;
};

/// `summary` is null for a point that has not run.
PointResults results_in(const Json& summary, const Plan& plan);

struct ScanOutcome {
  std::vector<PointResults> points;  ///< by Scan::points
  Status status = Status::running;
  std::string message;
  Json started_from;
  bool keeps_checkpoints = false;
};

}  // namespace tercet::plasma::io
