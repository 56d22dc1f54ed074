#include "core/stop_signals.hpp"

#include <atomic>
#include <ctime>

#include "core/host.hpp"

namespace tercet {
namespace {

std::atomic<std::time_t> received_at = 0;
std::atomic<bool> requested = false;

void ask_for_stop(int number) {
  const std::time_t now = std::time(nullptr);
  std::time_t first = 0;
  // Launchers pass on a signal that their whole process group has had, so a quick repeat is none.
  if (!received_at.compare_exchange_strong(first, now) && number == SIGINT && now > first + 1) {
    std::signal(SIGINT, SIG_DFL);
    std::raise(SIGINT);
  }
}

}  // namespace

StopSignals::StopSignals() {
  if (Host::current != nullptr) return;
  received_at = 0;
  struct sigaction action{};
  action.sa_handler = ask_for_stop;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, &earlier_interrupt_);
  sigaction(SIGTERM, &action, &earlier_terminate_);
}

StopSignals::~StopSignals() {
  if (Host::current != nullptr) return;
  sigaction(SIGINT, &earlier_interrupt_, nullptr);
  sigaction(SIGTERM, &earlier_terminate_, nullptr);
}

bool StopSignals::received() {
  const Host* host = Host::current;
  return host != nullptr ? host->wants_stop() : received_at != 0;
}

void StopSignals::hold_requests() {
  struct sigaction action{};
  action.sa_handler = [](int /*number*/) { requested = true; };
  action.sa_flags = SA_RESTART;
  sigaction(SIGUSR1, &action, nullptr);
}

bool StopSignals::take_request() { return requested.exchange(false); }

}  // namespace tercet
