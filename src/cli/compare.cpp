#include "core/trace/compare.hpp"

#include <CLI/CLI.hpp>
#include <array>
#include <memory>

#include "cli/commands.hpp"
#include "cli/console.hpp"

namespace tercet::cli {

void add_compare_command(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("compare", "Two runs side by side, stage by stage");
  command.footer("Make both runs with --profile. For example:\ntercet compare on-cpu on-gpu");
  const auto runs = std::make_shared<std::array<std::string, 2>>();
  command.add_option("A", runs->front(), "A run's folder, or its summary.json")
      ->required()
      ->type_name("");
  command.add_option("B", runs->back(), "Another")->required()->type_name("");
  command.callback(
      [=] { std::fputs(trace::compare(runs->front(), runs->back(), tell).c_str(), stdout); });
}

}  // namespace tercet::cli
