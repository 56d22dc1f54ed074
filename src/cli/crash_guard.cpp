#include "cli/crash_guard.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "cli/console.hpp"

namespace tercet::cli {
namespace {

constexpr std::array crashes{SIGSEGV, SIGBUS, SIGFPE, SIGABRT};

std::array<char, 1024> last_words;
std::size_t last_words_size = 0;
unsigned seconds_of_silence = 0;
/// For the handler, since the crash may be a stack overflow.
std::array<char, 1U << 16U> spare_stack;

void leave(int /*signal*/) {
  sleep(seconds_of_silence);
  [[maybe_unused]] const auto written = write(STDERR_FILENO, last_words.data(), last_words_size);
  _exit(exit_bad_input);
}

void handle_crashes(void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_ONSTACK;
  for (const int crash : crashes) sigaction(crash, &action, nullptr);
}

}  // namespace

CrashGuard::CrashGuard(const std::string& message) {
  last_words_size =
      fmt::format("error: {}\n", printable(message)).copy(last_words.data(), last_words.size());
  // The launcher ends all ranks once one has left, so the first to crash speaks for all.
  seconds_of_silence = 10 * static_cast<unsigned>(std::min(comm::world().rank(), 6));
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_flags = 0, .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);
  handle_crashes(leave);
}

CrashGuard::~CrashGuard() { handle_crashes(SIG_DFL); }

}  // namespace tercet::cli
