#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <new>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/tune.hpp"
#include "core/stop_signals.hpp"

namespace tercet::cli {
namespace {

void add_engines([[maybe_unused]] CLI::App& parent, [[maybe_unused]] const Tuner* tuner) {
#if TERCET_WITH_TRANSPORT
  add_transport_command(parent, tuner);
#endif
#if TERCET_WITH_MD
  add_md_command(parent, tuner);
#endif
#if TERCET_WITH_PLASMA
  add_plasma_command(parent, tuner);
#endif
}

int run(int argc, char** argv) {
  CLI::App program("Tercet: physics simulation on a GPU or on CPU cores", "tercet");
  program.set_version_flag("--version", "tercet " TERCET_VERSION);
  program.require_subcommand(1);
  add_engines(program, nullptr);
  Tuner tuner(program);
  add_engines(tuner.command(), &tuner);
  add_compare_command(program);
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return program.exit(request);
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + "; see --help");
  }
  return 0;
}

}  // namespace
}  // namespace tercet::cli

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
    const int done = cli::run(argc, argv);
    comm::leave_world();
    return done;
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
