#include <algorithm>
#include <cstdio>
#include <new>

#include "cli/console.hpp"
#include "cli/program.hpp"
#include "core/errors.hpp"
#include "core/stop_signals.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): only a failure to print the error can escape.
int main(int argc, char** argv) {
  using namespace tercet;
  int status = cli::exit_failed;
  std::string message;
  try {
    StopSignals::hold_requests();
    const auto asks_for_self_halo = [](std::string_view word) { return word == "--self-halo"; };
    comm::join_world(std::any_of(argv, argv + argc, asks_for_self_halo));
    // The first rank speaks for all. Another may still have to report its own error.
    if (!comm::world().first() && std::freopen("/dev/null", "w", stdout) == nullptr)
      throw std::runtime_error("cannot open /dev/null");
    cli::run_command({argv + std::min(argc, 1), argv + argc});
    comm::leave_world();
    return 0;
  } catch (const InputError& error) {
    message = error.what();
    status = cli::exit_bad_input;
  } catch (const std::bad_alloc&) {
    message = "out of memory";
  } catch (const std::exception& error) {
    message = error.what();
  }
  // No clean-up: after an error, Geant4 and HDF5 can hold half-made objects that crash their own.
  comm::fail(status, message, [](const std::string& text) { cli::say("error", text); });
}
