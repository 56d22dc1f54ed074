#include <CLI/CLI.hpp>
#include <array>
#include <memory>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/instruments.hpp"
#include "cli/tune.hpp"
#include "plasma/io/reader.hpp"
#include "plasma/io/report.hpp"
#include "plasma/io/run.hpp"
#include "plasma/io/tuning.hpp"

namespace tercet::cli {
namespace {

using namespace plasma::io;

constexpr std::array specs{
    OptionSpec{"precision", "double|mixed",
               "Mixed keeps the distribution in FP32 (default: double)"},
    OptionSpec{"split", "MU,THETA",
               "Parts of the grid for the ranks (default: the least work for each)"},
};

struct Request {
  std::string file;
  std::vector<std::string> settings;
  bool dry_run = false;
};

plasma::Case case_of(const std::string& file, std::span<const std::string> settings,
                     const Options& options) {
  using plasma::Precision;
  const Precision precision = options.get("precision", parse_precision<Precision>, Precision::full);
  plasma::Case given = read_case(file, settings);
  given.precision = precision;
  // FP32 ends at 1e-38, and the Maxwellian's tail is far below its peak.
  constexpr double least_amplitude = 1e-15;
  const double amplitude = given.start.amplitude;
  if (precision == Precision::mixed && amplitude > 0 && amplitude < least_amplitude) {
    throw InputError(
        fmt::format("start.amplitude: found {:g}, expected at least {:g} with --precision mixed",
                    amplitude, least_amplitude));
  }
  return given;
}

std::optional<plasma::Split> parse_split(std::string_view text) {
  const auto items = parse_list(text, 2, "MU,THETA");
  const auto parts = [](std::string_view item) {
    return static_cast<int>(parse_count(item, 1, 10'000));
  };
  return plasma::Split{parts(items[0]), parts(items[1])};
}

void run_plasma(const Request& request, const Options& options, const Tuner* tuner) {
  const plasma::Case given = case_of(request.file, request.settings, options);
  Plan plan = plan_of(given, options.device(),
                      options.get("split", parse_split, std::optional<plasma::Split>()));
  for (const std::string& warning : plan.warnings) tell("warning", warning);
  if (request.dry_run) std::fputs(describe(plan).c_str(), stdout);
  std::fflush(stdout);
  for (const Task& task : plan.tasks) require_room(task.demands, plan.device);
  if (tuner != nullptr && !request.dry_run) {
    tuner->tune(options, plan.device, tuning_problem(plan), {}, tuning_trial(plan), "cell-steps/s");
    return;
  }
  tell_device(plan.device);
  if (request.dry_run) return;

  Instruments instruments(options, plan.device, "plasma");
  instruments.checkpoints().open(options.output_folder());
  plan.tile = tile_of(instruments.choose(tuning_problem(plan), {}));
  plan.appendix = instruments.marked_appendix();
  const Outcome outcome = run(plan, options.output_folder(), tell, &instruments.checkpoints());
  std::fputs(report(plan, outcome).c_str(), stdout);
  instruments.print_profile();
  if (outcome.status == Status::interrupted || outcome.status == Status::blow_up)
    instruments.finish();
  if (outcome.status != Status::completed) throw std::runtime_error(outcome.message);
  fmt::print("\nWrote summary.json and plasma.nc in {}\n",
             printable(options.output_folder().string()));
}

}  // namespace

void add_plasma_command(CLI::App& parent, const Tuner* tuner) {
  CLI::App& command = *parent.add_subcommand("plasma", "Gyrokinetic turbulence in a tokamak");
  command.footer(
      "For example:\ntercet plasma examples/plasma/cyclone-linear.toml --set profiles.R_over_LT=8");
  const auto request = std::make_shared<Request>();
  command.add_option("CASE", request->file, "A TOML file")->required()->type_name("");
  // Read as each comes: an option of a vector type would split a list, and take CASE for a value.
  command
      .add_option_function<std::string>(
          "--set", [=](const std::string& text) { request->settings.push_back(text); },
          "In place of the file's value; may be repeated")
      ->type_name("TABLE.KEY=VALUE")
      ->trigger_on_parse();
  command.add_flag("--dry-run", request->dry_run,
                   "Print the grid, memory, time step and scales, and stop");
  const auto options = std::make_shared<Options>(command, specs);
  command.callback([=] { run_plasma(*request, *options, tuner); });
}

}  // namespace tercet::cli
