#include "core/trace/compare.hpp"

#include <CLI/CLI.hpp>
#include <array>
#include <memory>

#include "cli/commands.hpp"
#include "cli/console.hpp"

namespace tercet::cli {

void add_compare_command(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("compare", "Two runs side by side, stage by stage");
  command.footer(
      "Make both runs with --profile. For example:\ntercet example argon\n"
      "tercet md argon --steps 500 --profile --precision double --out double\n"
      "tercet md argon --steps 500 --profile --precision mixed --out mixed\n"
      "tercet compare double mixed");
  const auto runs = std::make_shared<std::array<std::string, 2>>();
  command.add_option("A", runs->front(), "A run's folder, or its summary.json")
      ->required()
      ->type_name("");
  command.add_option("B", runs->back(), "Another")->required()->type_name("");
  command.callback([=] { print(trace::compare(runs->front(), runs->back(), tell)); });
}

}  // namespace tercet::cli
