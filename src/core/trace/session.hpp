#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "core/device/device.hpp"
#include "core/io/json.hpp"
#include "core/tell.hpp"
#include "core/trace/journal.hpp"

namespace tercet::trace {

inline constexpr std::size_t least_limit = 10'000;

struct Request {
  std::string process_name = "tercet";
  std::optional<std::filesystem::path> file;  ///< for a Perfetto trace
  std::size_t limit = 200'000'000;            ///< of its bytes
  bool profile = false;
  /// For both. Without a range, a GPU with very short kernels is recorded in bursts.
  std::optional<StepRange> steps;
};

/// While one of these lives, scopes, counters and a GPU's work are recorded. A thread of its own
/// writes them out ten times a second. There can be one at a time. With several ranks, each has
/// one; the others join the first's trace when they end, and a profile is of one rank.
class Session {
 public:
  /// A trace that cannot be written is an InputError. Later troubles only end it, with a warning.
  Session(const Request& request, const Device& device, Tell tell);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  /// An exception before the first step leaves no trace, and an earlier one in its place.
  ~Session();

  /// Ends the recording and merges the trace, which an exception would leave with the first rank's
  /// part alone. Every rank calls it, and it returns once the file is whole.
  void finish();

  /// Of all work so far; it waits for a GPU. Needs `request.profile`.
  [[nodiscard]] Json profile();

 private:
  void close(bool failed);

  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace tercet::trace
