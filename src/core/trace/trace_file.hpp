#pragma once

#include <filesystem>
#include <fstream>
#include <optional>

namespace tercet::trace {

/// A file that grows by whole packets, so that it can be read whenever the program stops.
class TraceFile {
 public:
  /// Only checks the path: one that cannot be written is an InputError.
  explicit TraceFile(std::filesystem::path path);

  /// Creates the file on the first call, and then returns where an earlier trace has been moved.
  /// Throws if the packets cannot be written, and keeps those from before.
  std::optional<std::filesystem::path> append(std::string_view packets);

 private:
  std::optional<std::filesystem::path> create();

  std::filesystem::path path_;
  std::ofstream stream_;
  std::uintmax_t size_ = 0;
};

}  // namespace tercet::trace
