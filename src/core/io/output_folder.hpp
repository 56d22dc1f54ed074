#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <system_error>

#include "core/tell.hpp"

namespace tercet {

inline constexpr const char* summary_name = "summary.json";

/// Creates `folder` if need be. Returns why files cannot be written there, if they cannot.
std::error_code prepare_folder(const std::filesystem::path& folder);

/// Creates the first `backup-N` that `folder` does not have yet.
std::filesystem::path create_backup_folder(const std::filesystem::path& folder);

/// A hidden name beside `file`, for writing it whole before it takes its own.
std::filesystem::path draft_of(const std::filesystem::path& file);

/// Removes the drafts of processes that are gone.
void remove_abandoned_drafts(const std::filesystem::path& folder);

/// Tells a file from another that has taken its name: its inode, and when it was last written.
using FileStamp = std::array<std::int64_t, 3>;
/// Nothing if there is no such file. Take it from the draft: once a file has its name, another run
/// may replace it.
std::optional<FileStamp> stamp_of(const std::filesystem::path& file);

/// The folder for a run's results. New files appear together, once all are whole, and those of an
/// earlier run then move to `backup-N/`. A run that fails leaves the earlier results in place.
class OutputFolder {
 public:
  /// Creates the folder. One that cannot be written is an InputError, before any work is done.
  /// Drafts that a killed run has left there are removed.
  explicit OutputFolder(std::filesystem::path folder);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  /// Where to write the file that `publish` will call `name`.
  std::filesystem::path draft(const std::string& name);

  /// Has `publish` move an earlier run's `name` to the backup, even if this run writes none.
  void supersede(const std::string& name) { superseded_.insert(name); }

  /// Has `publish` replace the file that is now `name` with no backup, since this run continues it.
  void resume(const std::string& name) { own_[name] = stamp_of(folder_ / name); }

  /// Returns the backup folder, if one was needed. A file published before is only replaced, unless
  /// another run has replaced it since.
  std::optional<std::filesystem::path> publish();
  /// The same, and tells of any backup.
  void publish(const Tell& tell, std::string_view what = "results");

 private:
  [[nodiscard]] std::filesystem::path draft_path(const std::string& name) const;

  std::filesystem::path folder_;
  std::set<std::string> names_, superseded_;
  std::map<std::string, std::optional<FileStamp>> own_;
};

}  // namespace tercet
