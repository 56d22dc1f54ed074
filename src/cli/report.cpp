#include <CLI/CLI.hpp>
#include <memory>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/python.hpp"

namespace tercet::cli {
namespace {

struct Request {
  std::string folder;
  std::optional<std::string> out;
};

void write_report(const Request& request) {
  if (!comm::world().alone()) throw InputError("a report needs no ranks; leave out the launcher");
  const std::filesystem::path python = find_python();
  std::vector<std::string> arguments{"--", request.folder};
  if (request.out) arguments.insert(arguments.begin(), "--out=" + *request.out);
  become_python(python, "import runpy\nrunpy.run_module('tercet.report', run_name='__main__')",
                arguments);
  throw std::runtime_error("cannot run " + python.string());
}

}  // namespace

void add_report_command(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("report", "A run's results and plots, in one page");
  command.footer(
      "For example:\ntercet example calorimeter\n"
      "tercet transport calorimeter/calorimeter.toml --events 20 --out shower\n"
      "tercet report shower");
  const auto request = std::make_shared<Request>();
  command.add_option("FOLDER", request->folder, "A run's folder")->required()->type_name("");
  command.add_option("--out", request->out, "The page (default: FOLDER/report.html)")
      ->type_name("FILE");
  command.callback([=] { write_report(*request); });
}

}  // namespace tercet::cli
