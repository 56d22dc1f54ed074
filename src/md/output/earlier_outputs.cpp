#include "md/output/earlier_outputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <map>

#include "core/io/output_folder.hpp"
#include "core/io/set_aside.hpp"
#include "core/io/text.hpp"
#include "core/io/whole_file.hpp"
#include "md/output/analyses.hpp"
#include "md/output/history.hpp"
#include "md/output/statis.hpp"

namespace tercet::md::output {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t longest_bare_header = 146;  // HISTORY's two lines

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
  void move(const fs::path& file) { move_to_backup(file, place_for(file)); }
  void copy(const fs::path& file) { fs::copy_file(file, place_for(file)); }

  /// An input stays where it is, and is copied if the run will write over it.
  void set_aside(const fs::path& file, const Paths& paths, const dlpoly::Job& job) {
    if (!is_input(file, job)) {
      move(file);
    } else if (file == paths.revcon || file == paths.revive) {
      copy(file);
    }
  }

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

/// Before its first record is due, a run's own file has only its header or later records.
bool may_be_early(const fs::path& file, const KeptPart& records) {
  return !is_ordinary(file) || records.bytes > 0 || fs::file_size(file) <= longest_bare_header;
}

/// Those that a run does not append to.
std::vector<fs::path> files_replaced(const Paths& paths, const dlpoly::Job& job) {
  std::vector files{paths.output,   paths.revcon,  paths.revive, paths.rdf,
                    paths.zdensity, paths.summary, paths.minimum};
  if (averages_vaf(job)) files.insert(files.end(), paths.vaf.begin(), paths.vaf.end());
  return files;
}

/// Has `resume` settle what is kept of each file that a run appends to.
void resume_all(const Paths& paths, const dlpoly::Job& job, const Timetable& timetable, Moment now,
                const std::function<KeptPart(const GrowingFile&)>& resume,
                EarlierOutputs& earlier) {
  earlier.statis = resume({paths.statis, timetable.statis,
                           std::bind_front(statis_to_keep, paths.statis, std::cref(job))});
  earlier.history = resume({paths.history, timetable.trajectory,
                            std::bind_front(history_to_keep, paths.history, std::cref(job))});
  const std::vector<fs::path> written = paths.written(job, timetable);
  for (const GrowingFile& file : analysis_files(paths, job, timetable, now)) {
    // Another output may have the name of one that this run does not write.
    if (file.series.empty() && std::ranges::count(written, file.path) > 0) continue;
    earlier.analyses.parts[file.path] = resume(file);
  }
}

EarlierOutputs set_aside_other_run(const Paths& paths, const dlpoly::Job& job) {
  std::vector<fs::path> files = files_replaced(paths, job);
  std::ranges::copy(paths.of_analyses(), std::back_inserter(files));
  files.insert(files.end(), {paths.statis, paths.history});
  Backups backups;
  for (const fs::path& file : files) {
    if (is_ordinary(file)) backups.set_aside(file, paths, job);
  }
  EarlierOutputs earlier;
  earlier.notes.emplace_back("the folder's results are of another run, so the files start afresh");
  backups.add_notes(earlier.notes);
  return earlier;
}

}  // namespace

LogMark mark_of_log(const fs::path& file, uint64_t bytes) {
  if (!is_ordinary(file)) return {};
  std::string end(std::min<uint64_t>(bytes, 4096), ' ');
  std::ifstream stream(file, std::ios::binary);
  stream.seekg(static_cast<std::streamoff>(bytes - end.size())).read(end.data(), std::ssize(end));
  return {bytes, digest(end)};
}

EarlierOutputs set_aside_earlier_outputs(const Paths& paths, const dlpoly::Job& job,
                                         const Timetable& timetable) {
  EarlierOutputs earlier;
  Backups backups;
  const std::vector<fs::path> written = paths.written(job, timetable);
  const auto set_aside = [&](const fs::path& file) {
    if (!is_ordinary(file) || !is_among(file, written, paths)) return;
    if (job.schedule.output_to_screen && is_standard_output(file)) return;
    backups.set_aside(file, paths, job);
  };
  const auto resume = [&](const GrowingFile& growing) {
    const auto& [file, series, part_to_keep] = growing;
    if (!job.continues || timetable.first == 0 || !is_ordinary(file)) {
      set_aside(file);
      return KeptPart{};
    }
    // A later restart may append to what this one leaves alone.
    if (series.empty()) return KeptPart{};
    const KeptPart kept = part_to_keep(timetable.first);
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

  resume_all(paths, job, timetable, {timetable.first, job.settings.start.time}, resume, earlier);
  for (const fs::path& file : files_replaced(paths, job)) set_aside(file);
  set_aside(paths.checkpoint);
  backups.add_notes(earlier.notes);
  return earlier;
}

EarlierOutputs outputs_to_resume(const Paths& paths, const dlpoly::Job& job,
                                 const Timetable& timetable, Moment now, const LogMark& log) {
  const uint64_t step = now.step;
  EarlierOutputs earlier;
  Backups backups;
  const bool logs_on =
      !log.digest.empty() && !job.schedule.output_to_screen && is_ordinary(paths.output);
  if (logs_on && mark_of_log(paths.output, log.bytes).digest != log.digest)
    return set_aside_other_run(paths, job);
  const auto afresh = [&](const fs::path& file) {
    if (is_special(file)) return;
    if (is_ordinary(file)) backups.move(file);
    earlier.notes.push_back(
        fmt::format("{} starts afresh: it lacks this run's records up to step {}",
                    file.lexically_normal().string(), step));
  };
  bool goes_back = false;
  const auto resume = [&](const GrowingFile& growing) {
    const auto& [file, series, part_to_keep] = growing;
    if (series.empty()) return KeptPart{};
    const KeptPart all = is_ordinary(file) ? part_to_keep(never) : KeptPart{};
    const KeptPart kept = all.last_step > step ? part_to_keep(step) : all;
    const bool is_early = series.first_from(timetable.first) > step && may_be_early(file, all);
    if (kept.bytes == 0 && !is_early) {
      afresh(file);
    } else if (all.last_step > timetable.last) {
      backups.copy(file);
      goes_back = true;
    }
    return kept;
  };
  resume_all(paths, job, timetable, now, resume, earlier);
  for (const fs::path& file : files_replaced(paths, job)) {
    if (goes_back && is_ordinary(file)) backups.copy(file);
  }
  if (logs_on) earlier.log_bytes = log.bytes;
  if (!logs_on && !job.schedule.output_to_screen) afresh(paths.output);
  backups.add_notes(earlier.notes);
  return earlier;
}

std::vector<std::string> set_aside_distributions(const Paths& paths, const dlpoly::Job& job,
                                                 KeptSums kept) {
  std::vector<fs::path> ended;
  if (!kept.rdf) ended.push_back(paths.rdf);
  if (!kept.zdensity) ended.push_back(paths.zdensity);
  if (!kept.vaf && averages_vaf(job)) ended.insert(ended.end(), paths.vaf.begin(), paths.vaf.end());
  std::vector<std::string> notes;
  Backups backups;
  for (const fs::path& file : ended) {
    if (!is_ordinary(file)) continue;
    backups.move(file);
    notes.push_back(file.lexically_normal().string() +
                    " is not continued: its settings have changed");
  }
  backups.add_notes(notes);
  return notes;
}

}  // namespace tercet::md::output
