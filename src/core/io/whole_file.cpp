#include "core/io/whole_file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>

#include "core/io/output_folder.hpp"

namespace tercet {

namespace fs = std::filesystem;

void write_text(const fs::path& path, std::string_view text) {
  std::FILE* file = std::fopen(path.c_str(), "we");
  const bool written =
      file != nullptr && std::fwrite(text.data(), 1, text.size(), file) == text.size();
  if (file != nullptr && std::fclose(file) == 0 && written) return;
  throw std::runtime_error(
      fmt::format("cannot write {}: {}", path.string(), std::generic_category().message(errno)));
}

bool is_special(const fs::path& path) {
  // /dev/stdout is a link, which leads to an ordinary file if the shell redirects it.
  const fs::path folder = fs::absolute(path).lexically_normal().parent_path();
  std::error_code ignored;
  return folder == "/dev" || folder == "/dev/fd" || folder == "/proc/self/fd" ||
         fs::is_other(path, ignored);
}

void replace_file(const fs::path& path, const std::function<void(const fs::path&)>& write) {
  if (is_special(path)) {
    write(path);
    return;
  }
  const fs::path draft = draft_of(path);
  try {
    write(draft);
    fs::rename(draft, path);
  } catch (...) {
    std::error_code ignored;
    fs::remove(draft, ignored);
    throw;
  }
}

void replace_text(const fs::path& path, std::string_view text) {
  replace_file(path, [&](const fs::path& draft) { write_text(draft, text); });
}

}  // namespace tercet
