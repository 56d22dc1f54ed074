#pragma once

#include <filesystem>
#include <optional>

#include "md/output/timetable.hpp"

namespace tercet::md::output {

/// Where a job's results go.
struct Paths {
  /// With `out`, every file goes there. If not, summary.json goes beside REVCON. Ranks other than
  /// the first write to /dev/null.
  Paths(const dlpoly::Job& job, const std::optional<std::filesystem::path>& out);

  /// Those of the files that a run with this timetable writes.
  [[nodiscard]] std::vector<std::filesystem::path> written(const dlpoly::Job& job,
                                                           const Timetable& timetable) const;

  std::filesystem::path output, statis, history, revcon, revive, rdf, zdensity;
  std::filesystem::path folder, summary, checkpoint;
};

bool is_input(const std::filesystem::path& path, const dlpoly::Job& job);

/// Creates the folders. Throws InputError for files that could not all be written, or that would
/// replace an input. Only REVCON and REVIVE may, as a way to chain runs.
void prepare_paths(const Paths& paths, const dlpoly::Job& job, const Timetable& timetable);

}  // namespace tercet::md::output
