#pragma once

#include <csignal>

namespace tercet {

/// While one of these lives, SIGINT and SIGTERM only ask for a stop. A second Ctrl-C, a few
/// seconds after the first, ends the program at once. Under a Host, it is the host that asks.
class StopSignals {
 public:
  StopSignals();
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals();

  [[nodiscard]] static bool received();

  /// From now on, SIGUSR1 only asks for a checkpoint.
  static void hold_requests();
  /// Whether SIGUSR1 has come since the last call.
  static bool take_request();

 private:
  struct sigaction earlier_interrupt_{}, earlier_terminate_{};
};

}  // namespace tercet
