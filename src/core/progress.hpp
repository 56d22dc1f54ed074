#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/stopwatch.hpp"

namespace tercet {

/// A bar on standard error: redrawn in place on a terminal, a line now and then in a log. A Host
/// gets the numbers in its place.
class ProgressBar {
 public:
  /// Of several ranks, only one has it `shown`.
  ProgressBar(std::uint64_t total, std::string unit, bool shown = true);
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  /// Ends the line of a run that stopped early.
  ~ProgressBar();

  void update(std::uint64_t done);
  void finish();
  /// Takes the bar off a terminal until its next update, to make way for a message.
  void clear();

 private:
  struct Moment {
    std::uint64_t done;
    double seconds;
  };

  void draw(std::uint64_t done);

  std::uint64_t total_;
  std::string unit_;
  bool shown_, terminal_;
  bool on_line_ = false;
  Stopwatch clock_;
  double drawn_at_ = 0;
  /// The pace counts from the first update, to leave out the set-up and work done before a resume.
  std::optional<Moment> first_;
};

}  // namespace tercet
