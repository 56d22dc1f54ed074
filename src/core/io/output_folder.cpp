#include "core/io/output_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <utility>

#include "core/errors.hpp"

namespace tercet {

namespace fs = std::filesystem;

OutputFolder::OutputFolder(fs::path folder) : folder_(std::move(folder)) {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (!error) {
    const fs::path trial = draft_path("trial");
    if (std::ofstream(trial)) {
      fs::remove(trial, error);
    } else {
      error.assign(errno, std::generic_category());
    }
  }
  if (error) {
    throw InputError(fmt::format("--out: cannot write to the folder '{}': {}", folder_.string(),
                                 error.message()));
  }
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  for (const auto& name : names_) fs::remove(draft_path(name), ignored);
}

fs::path OutputFolder::draft_path(const std::string& name) const {
  return folder_ / fmt::format(".{}.{}.draft", name, getpid());
}

fs::path OutputFolder::draft(const std::string& name) {
  names_.push_back(name);
  return draft_path(name);
}

std::optional<fs::path> OutputFolder::publish() {
  std::optional<fs::path> backup;
  for (const auto& name : names_) {
    if (!fs::exists(fs::symlink_status(folder_ / name))) continue;
    for (int number = 1; !backup; ++number) {
      const fs::path candidate = folder_ / fmt::format("backup-{}", number);
      if (!fs::exists(candidate) && fs::create_directory(candidate)) backup = candidate;
    }
    fs::rename(folder_ / name, *backup / name);
  }
  for (const auto& name : names_) fs::rename(draft_path(name), folder_ / name);
  names_.clear();
  return backup;
}

}  // namespace tercet
