#pragma once

#include <array>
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
  /// Those of all analyses of frames, asked for or not.
  [[nodiscard]] std::vector<std::filesystem::path> of_analyses() const;

  std::filesystem::path output, statis, history, revcon, revive, rdf, zdensity;
  std::filesystem::path folder, summary, checkpoint;
  std::array<std::filesystem::path, 2> defects, defect_counts;  ///< by reference
  std::filesystem::path displacements, msd, minimum;
  std::vector<std::filesystem::path> vaf;  ///< by type
};

/// Then VAFDAT is written whole at the end, and does not grow.
inline bool averages_vaf(const dlpoly::Job& job) {
  return job.schedule.vaf && job.schedule.vaf->averaged;
}

bool is_input(const std::filesystem::path& path, const dlpoly::Job& job);

/// Creates the folders. Throws InputError for files that could not all be written, or that would
/// replace an input. Only REVCON and REVIVE may, as a way to chain runs.
void prepare_paths(const Paths& paths, const dlpoly::Job& job, const Timetable& timetable);

}  // namespace tercet::md::output
