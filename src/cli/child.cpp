#include "cli/child.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <optional>
#include <system_error>

#include "core/stop_signals.hpp"

namespace tercet::cli {
namespace {

/// Nothing if a stop is asked for first.
std::optional<std::string> read_to_end(int input) {
  constexpr int patience_ms = 50;
  std::string text;
  std::array<char, 4096> buffer{};
  while (!StopSignals::received()) {
    pollfd waiting{.fd = input, .events = POLLIN, .revents = 0};
    if (poll(&waiting, 1, patience_ms) <= 0) continue;
    const ssize_t count = read(input, buffer.data(), buffer.size());
    if (count == 0 || (count < 0 && errno != EINTR)) return text;
    if (count > 0) text.append(buffer.data(), static_cast<std::size_t>(count));
  }
  return std::nullopt;
}

[[noreturn]] void live_as_child(const std::function<void(int)>& work, int output) noexcept {
  work(output);
  _exit(0);
}

}  // namespace

std::string output_of_child(const std::function<void(int output)>& work) {
  std::array<int, 2> ends{-1, -1};
  const pid_t child = pipe2(ends.data(), O_CLOEXEC) == 0 ? fork() : -1;
  const int error = errno;
  if (child == 0) live_as_child(work, ends[1]);
  close(ends[1]);
  const std::optional<std::string> text = child > 0 ? read_to_end(ends[0]) : std::nullopt;
  close(ends[0]);
  if (child < 0) throw std::system_error(error, std::generic_category(), "cannot start a process");
  if (!text) kill(child, SIGKILL);
  while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
  }
  if (!text) throw std::runtime_error("interrupted");
  return *text;
}

}  // namespace tercet::cli
