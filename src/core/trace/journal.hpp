// Where threads leave their events until a Session collects them.
#pragma once

#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "core/trace/scope.hpp"

namespace tercet::trace {

/// Nanoseconds on the one clock of a trace.
std::uint64_t now();

/// A copy that lasts as long as the program.
const char* lasting(const std::string& name);

struct Event {
  enum class Type : std::uint8_t { begin, end, count, moved, worked, exchanged };

  std::uint64_t time;
  const char* name;
  double value;  ///< for the beginning of a step, its number
  Type type;
  Kind kind;
  std::uint64_t since = 0;  ///< of an exchange
};

/// What one thread has done since the last collection, in order.
struct ThreadEvents {
  int thread;  ///< the system's number for it
  const char* name;
  std::vector<Event> events;
};

/// Without a first step, recording begins at once, and so takes in the set-up.
struct StepRange {
  std::uint64_t first = 0;
  std::uint64_t last = std::numeric_limits<std::uint64_t>::max();
};

namespace journal {

/// `switched` is called just before recording begins, and just before it ends.
void open(StepRange range, std::function<void(bool recording)> switched);
void close();
/// From the next step on, nothing is recorded until `rest(false)`. Any thread may call this.
void rest(bool resting);
/// Ends the range at the next step. Any thread may call this.
void wind_up();

[[nodiscard]] bool recording();
/// Whether any step has begun since `open`, in the range or not.
[[nodiscard]] bool has_stepped();
[[nodiscard]] std::vector<ThreadEvents> collect();

}  // namespace journal
}  // namespace tercet::trace
