#pragma once

#include <string>

namespace tercet::cli {

/// While one of these lives, a crash ends the program as bad input, with `message`. It is for
/// another library's parser, which cannot be made safe against every damaged file.
class CrashGuard {
 public:
  explicit CrashGuard(const std::string& message);
  CrashGuard(const CrashGuard&) = delete;
  CrashGuard& operator=(const CrashGuard&) = delete;
  ~CrashGuard();
};

}  // namespace tercet::cli
