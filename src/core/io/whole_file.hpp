// Files that are written in one go. Each function throws if it fails, with the file and the cause.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

namespace tercet {

void write_text(const std::filesystem::path& path, std::string_view text);

/// A device or a pipe, such as /dev/null, which is written to but never moved or replaced.
bool is_special(const std::filesystem::path& path);

/// Has `write` make the file under another name, so that `path` is always whole: old or new.
void replace_file(const std::filesystem::path& path,
                  const std::function<void(const std::filesystem::path&)>& write);
void replace_text(const std::filesystem::path& path, std::string_view text);

}  // namespace tercet
