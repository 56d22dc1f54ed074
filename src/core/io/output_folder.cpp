#include "core/io/output_folder.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <csignal>
#include <fstream>
#include <utility>

#include "core/errors.hpp"
#include "core/io/set_aside.hpp"

namespace tercet {

namespace fs = std::filesystem;

namespace {

/// Whether it is the `draft_of` a process that is gone.
bool is_abandoned(const fs::path& file) {
  const std::string tag = file.stem().extension().string();
  if (!file.filename().string().starts_with('.') || file.extension() != ".draft" || tag.empty())
    return false;
  pid_t writer = 0;
  const char* end = tag.data() + tag.size();
  if (std::from_chars(tag.data() + 1, end, writer).ptr != end || writer <= 0) return false;
  return kill(writer, 0) != 0 && errno == ESRCH;
}

}  // namespace

std::error_code prepare_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) return error;
  const fs::path trial = draft_of(folder / "trial");
  if (!std::ofstream(trial)) return {errno, std::generic_category()};
  fs::remove(trial, error);
  return error;
}

fs::path create_backup_folder(const fs::path& folder) {
  for (int number = 1;; ++number) {
    fs::path candidate = folder / fmt::format("backup-{}", number);
    if (!fs::exists(candidate) && fs::create_directory(candidate)) return candidate;
  }
}

fs::path draft_of(const fs::path& file) {
  return file.parent_path() / fmt::format(".{}.{}.draft", file.filename().string(), getpid());
}

void remove_abandoned_drafts(const fs::path& folder) {
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) {
    if (is_abandoned(entry.path())) fs::remove(entry.path(), ignored);
  }
}

std::optional<FileStamp> stamp_of(const fs::path& file) {
  struct stat status{};
  if (lstat(file.c_str(), &status) != 0) return std::nullopt;
  return FileStamp{static_cast<std::int64_t>(status.st_ino), status.st_mtim.tv_sec,
                   status.st_mtim.tv_nsec};
}

OutputFolder::OutputFolder(fs::path folder) : folder_(std::move(folder)) {
  if (const std::error_code error = prepare_folder(folder_)) {
    throw InputError(fmt::format("--out: cannot write to the folder '{}': {}", folder_.string(),
                                 error.message()));
  }
  remove_abandoned_drafts(folder_);
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  for (const auto& name : names_) fs::remove(draft_path(name), ignored);
}

fs::path OutputFolder::draft_path(const std::string& name) const {
  return draft_of(folder_ / name);
}

fs::path OutputFolder::draft(const std::string& name) {
  names_.insert(name);
  return draft_path(name);
}

std::optional<fs::path> OutputFolder::publish() {
  std::optional<fs::path> backup;
  superseded_.insert(names_.begin(), names_.end());
  for (const auto& name : std::exchange(superseded_, {})) {
    if (const auto stamp = stamp_of(folder_ / name); !stamp || stamp == own_[name]) continue;
    if (!backup) backup = create_backup_folder(folder_);
    move_to_backup(folder_ / name, *backup / name);
  }
  for (const auto& name : names_) {
    own_[name] = stamp_of(draft_path(name));
    fs::rename(draft_path(name), folder_ / name);
  }
  names_.clear();
  return backup;
}

void OutputFolder::publish(const Tell& tell, std::string_view what) {
  if (const auto backup = publish())
    tell("note", "earlier " + std::string(what) + " moved to " + backup->string());
}

}  // namespace tercet
