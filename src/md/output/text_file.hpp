#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string_view>

namespace tercet::md::output {

/// A file with no buffer, so that what is written is there at once for anyone who watches it.
/// Failures throw std::runtime_error with the path and the reason.
class TextFile {
 public:
  /// Keeps the first `kept_bytes` of the file, and writes after them.
  explicit TextFile(std::filesystem::path path, uint64_t kept_bytes = 0);
  static TextFile standard_output();
  TextFile(TextFile&& other) noexcept;
  TextFile& operator=(TextFile&&) = delete;
  ~TextFile();

  void write(std::string_view text);
  /// Does nothing to a pipe, which cannot take back what it has passed on.
  void overwrite(uint64_t offset, std::string_view text);
  /// Where the next write goes; 0 in a pipe.
  [[nodiscard]] uint64_t bytes() const;
  /// Drops all but the first `bytes`, if the file allows it.
  void cut(uint64_t bytes) const noexcept;
  /// A network file system may report a full disk only now.
  void close();

 private:
  TextFile(int descriptor, std::filesystem::path name);
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  int descriptor_;
};

/// A device or a pipe, such as /dev/null, which is written to but never moved or replaced.
bool is_special(const std::filesystem::path& path);

/// Has `write` make the file under another name, so that `path` is always whole: old or new.
void replace_file(const std::filesystem::path& path,
                  const std::function<void(const std::filesystem::path&)>& write);
void replace_text(const std::filesystem::path& path, std::string_view text);

}  // namespace tercet::md::output
