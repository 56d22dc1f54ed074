#include "md/output/earlier_outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "core/io/output_folder.hpp"
#include "md/output/history.hpp"
#include "md/output/statis.hpp"

namespace tercet::md::output {
namespace {

namespace fs = std::filesystem;

bool is_ordinary(const fs::path& path) {
  std::error_code missing;
  return !is_special(path) && fs::exists(fs::symlink_status(path, missing)) &&
         !fs::is_directory(path, missing);
}

/// As in `DLPOLY.Z -o SCREEN > OUTPUT`.
bool is_standard_output(const fs::path& path) {
  std::error_code missing;
  return fs::equivalent(path, "/proc/self/fd/1", missing);
}

class Backups {
 public:
  void move(const fs::path& file) { fs::rename(file, place_for(file)); }
  void copy(const fs::path& file) { fs::copy_file(file, place_for(file)); }

  void add_notes(std::vector<std::string>& notes) const {
    for (const auto& [folder, backup] : backups_) {
      notes.push_back("earlier results are kept in " + backup.lexically_normal().string());
    }
  }

 private:
  fs::path place_for(const fs::path& file) {
    fs::path& backup = backups_[fs::canonical(fs::absolute(file).parent_path())];
    if (backup.empty()) backup = create_backup_folder(file.parent_path());
    return backup / file.filename();
  }

  std::map<fs::path, fs::path> backups_;
};

/// Whether the file lies where this run's results do, as opposed to merely having a default name
/// in the working directory while CONTROL sends the results elsewhere.
bool is_among(const fs::path& file, const std::vector<fs::path>& written, const Paths& paths) {
  std::error_code missing;
  return std::ranges::find(written, file) != written.end() ||
         fs::equivalent(fs::absolute(file).parent_path(), fs::absolute(paths.summary).parent_path(),
                        missing);
}

}  // namespace

EarlierOutputs set_aside_earlier_outputs(const Paths& paths, const dlpoly::Job& job,
                                         const Timetable& timetable) {
  EarlierOutputs earlier;
  Backups backups;
  const std::vector<fs::path> written = paths.written(job, timetable);
  const auto set_aside = [&](const fs::path& file) {
    if (!is_ordinary(file) || !is_among(file, written, paths)) return;
    if (job.schedule.output_to_screen && is_standard_output(file)) return;
    if (!is_input(file, job)) {
      backups.move(file);
    } else if (file == paths.revcon || file == paths.revive) {
      backups.copy(file);
    }
  };
  const auto resume = [&](const fs::path& file, const Series& series, auto part_to_keep) {
    if (!job.continues || timetable.first == 0 || !is_ordinary(file)) {
      set_aside(file);
      return KeptPart{};
    }
    // A later restart may append to what this one leaves alone.
    if (series.empty()) return KeptPart{};
    const KeptPart kept = part_to_keep(file, job);
    const std::string name = file.lexically_normal().string();
    if (kept.bytes == 0) {
      backups.move(file);
      earlier.notes.push_back(
          fmt::format("{} starts afresh: it has no records in this run's layout up to step {}",
                      name, timetable.first));
    } else if (kept.bytes < fs::file_size(file)) {
      backups.copy(file);
      earlier.notes.push_back(fmt::format(
          "{} is continued after step {}; the rest of it is in the backup", name, *kept.last_step));
    }
    return kept;
  };

  earlier.statis = resume(paths.statis, timetable.statis, statis_to_keep);
  earlier.history = resume(paths.history, timetable.trajectory, history_to_keep);
  for (const fs::path& file :
       {paths.output, paths.revcon, paths.revive, paths.rdf, paths.zdensity, paths.summary}) {
    set_aside(file);
  }
  backups.add_notes(earlier.notes);
  return earlier;
}

}  // namespace tercet::md::output
