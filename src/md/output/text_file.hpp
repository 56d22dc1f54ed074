#pragma once

#include <cstdint>
#include <filesystem>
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

}  // namespace tercet::md::output
