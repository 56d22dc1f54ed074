#include "cli/crash_guard.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "cli/child.hpp"
#include "cli/console.hpp"
#include "core/errors.hpp"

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
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_flags = 0, .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_ONSTACK;
  for (const int crash : crashes) sigaction(crash, &action, nullptr);
}

class LastWords {
 public:
  explicit LastWords(const std::string& message) {
    last_words_size =
        fmt::format("error: {}\n", printable(message)).copy(last_words.data(), last_words.size());
    // The launcher ends all ranks once one has left, so the first to crash speaks for all.
    seconds_of_silence = 10 * static_cast<unsigned>(std::min(comm::world().rank(), 6));
    handle_crashes(leave);
  }
  LastWords(const LastWords&) = delete;
  LastWords& operator=(const LastWords&) = delete;
  ~LastWords() { handle_crashes(SIG_DFL); }
};

/// The first letter of a rehearsal's answer. A crash gives none.
enum class Verdict : char { sound = 's', bad_input = 'i', failed = 'f' };

std::string verdict_on(const std::function<void()>& work) {
  const auto answer = [](Verdict verdict, const std::string& message) {
    return static_cast<char>(verdict) + message;
  };
  try {
    work();
    return answer(Verdict::sound, "");
  } catch (const InputError& error) {
    return answer(Verdict::bad_input, error.what());
  } catch (const std::exception& error) {
    return answer(Verdict::failed, error.what());
  }
}

/// Throws what `work` throws in a copy of the process, so that a failure leaves no half-made
/// objects in this one.
void rehearse(const std::string& message, const std::function<void()>& work) {
  const std::string answer = output_of_child([&](int output) {
    // A host's own handlers would report the crash, and the usual ones dump core.
    handle_crashes([](int /*signal*/) { _exit(exit_bad_input); });
    const std::string verdict = verdict_on(work);
    [[maybe_unused]] const auto written = write(output, verdict.data(), verdict.size());
  });
  if (answer.empty()) throw InputError(message);
  const auto verdict = static_cast<Verdict>(answer.front());
  if (verdict == Verdict::bad_input) throw InputError(answer.substr(1));
  if (verdict == Verdict::failed) throw std::runtime_error(answer.substr(1));
}

}  // namespace

void guard_against_crash(const std::string& message, const std::function<void()>& work) {
  std::optional<LastWords> words;
  if (Host::current != nullptr) {
    rehearse(message, work);
  } else {
    words.emplace(message);
  }
  work();
}

}  // namespace tercet::cli
