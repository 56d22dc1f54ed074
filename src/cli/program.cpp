#include "cli/program.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <sstream>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/tune.hpp"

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

/// Without the wrapping that would break a command into lines.
class Help final : public CLI::Formatter {
 public:
  Help() { enable_footer_formatting(false); }
};

}  // namespace

void run_command(std::vector<std::string> arguments) {
  CLI::App program("Tercet: physics simulation on a GPU or on CPU cores", "tercet");
  program.formatter(std::make_shared<Help>());
  program.set_version_flag("--version", "tercet " TERCET_VERSION);
  program.require_subcommand(1);
  add_engines(program, nullptr);
  Tuner tuner(program);
  add_engines(tuner.command(), &tuner);
  add_compare_command(program);
  add_report_command(program);
  add_example_command(program);
  add_info_command(program);
  program.footer(
      "For example:\ntercet example argon\ntercet md argon --steps 500 --out argon-out\n"
      "tercet report argon-out");
  try {
    std::ranges::reverse(arguments);  // as CLI11 takes them
    program.parse(arguments);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    program.exit(request, text, text);
    print(text.str());
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + "; see --help");
  }
}

}  // namespace tercet::cli
