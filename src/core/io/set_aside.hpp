#pragma once

#include <filesystem>

#include "core/io/output_folder.hpp"

namespace tercet {

/// Moves a result into a backup folder. The page of `tercet report` goes along with its summary.
inline void move_to_backup(const std::filesystem::path& file, const std::filesystem::path& place) {
  constexpr const char* page = "report.html";
  std::filesystem::rename(file, place);
  if (std::error_code absent; file.filename() == summary_name)
    std::filesystem::rename(file.parent_path() / page, place.parent_path() / page, absent);
}

}  // namespace tercet
