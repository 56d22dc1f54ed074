#pragma once

#include <atomic>
#include <cstdint>
#include <filesystem>
#include <string_view>

namespace tercet {

/// Another program that runs Tercet inside itself, as Python does. It takes what would go to the
/// terminal, keeps its own signal handlers, and has to survive whatever a run meets. Any thread may
/// call it.
class Host {
 public:
  Host() = default;
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  virtual ~Host() = default;

  /// Null in Tercet's own programs. A host sets it for the length of a run.
  static inline std::atomic<Host*> current = nullptr;

  virtual void print(std::string_view results) = 0;
  virtual void tell(std::string_view kind, std::string_view message) = 0;
  virtual void advance(std::uint64_t done, std::uint64_t total, std::string_view unit) = 0;
  virtual void expect_results(const std::filesystem::path& folder) = 0;
  [[nodiscard]] virtual bool wants_stop() const = 0;
};

}  // namespace tercet
