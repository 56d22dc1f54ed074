#include <CLI/CLI.hpp>
#include <array>
#include <memory>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/instruments.hpp"
#include "cli/tune.hpp"
#include "plasma/io/origin.hpp"
#include "plasma/io/reader.hpp"
#include "plasma/io/report.hpp"
#include "plasma/io/saved_run.hpp"
#include "plasma/io/scan/files.hpp"
#include "plasma/io/scan/run.hpp"
#include "plasma/io/tuning.hpp"

namespace tercet::cli {
namespace {

using namespace plasma::io;
namespace fs = std::filesystem;

constexpr std::array specs{
    OptionSpec{"precision", "double|mixed",
               "Mixed keeps the distribution in FP32 (default: double)"},
    OptionSpec{"split", "MU,THETA",
               "Parts of the grid for the ranks (default: the least work for each)"},
    OptionSpec{"start-from", "DIR|FILE", "Begin at the state in an earlier run's checkpoint"},
    OptionSpec{"keep-checkpoints", "", "Keep the last checkpoint of each point of a scan"},
};

struct Request {
  std::string file;
  std::vector<std::string> settings, scans;
  bool dry_run = false;
};

plasma::Case case_of(const std::string& file, std::span<const std::string> settings,
                     const Options& options) {
  const Precision precision = options.get("precision", parse_precision, Precision::full);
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

plasma::Split parse_split(std::string_view text) {
  const auto items = parse_list(text, 2, "MU,THETA");
  const auto parts = [](std::string_view item) {
    return static_cast<int>(parse_count(item, 1, 10'000));
  };
  return {parts(items[0]), parts(items[1])};
}

Plan plan_for(const plasma::Case& given, const Device& device, const Options& options) {
  return plan_of(given, device, options.get("split", parse_split, std::optional<plasma::Split>()));
}

void require_room_for(const Plan& plan) {
  for (const Task& task : plan.tasks) require_room(task.demands, plan.device);
}

std::optional<fs::path> start_from(const Options& options) {
  if (!options.has("start-from")) return std::nullopt;
  if (options.path("start-from").empty())
    throw InputError("--start-from: found nothing, expected a run's folder or its checkpoint.h5");
  return options.path("start-from");
}

/// The instruments' checkpoints have to be open.
Outcome run_with(Instruments& instruments, Plan plan, const fs::path& folder,
                 const RunOptions& run_options) {
  plan.tile = tile_of(instruments.choose(tuning_problem(plan), {}));
  plan.appendix = instruments.marked_appendix();
  return run(plan, folder, tell, &instruments.checkpoints(), run_options);
}

/// Throws unless the run was completed.
void finish(Instruments& instruments, Status status, const std::string& message) {
  instruments.print_profile();
  if (status == Status::interrupted || status == Status::blow_up) instruments.finish();
  if (status != Status::completed) throw std::runtime_error(message);
}

/// Nothing for a run that resumes, whose origin may have gone.
std::optional<Origin> origin_of(const Plan& plan, const Options& options,
                                const CheckpointReader* resumed) {
  const std::optional<fs::path> place = start_from(options);
  if (!place) return std::nullopt;
  if (resumed == nullptr) return Origin(*place, plan.device.ranks);
  if (!has_origin(*resumed)) {
    resumed->refuse(
        "its run did not begin with --start-from; leave that out to continue it, or --resume to "
        "begin a new run");
  }
  return std::nullopt;
}

void run_case(const Request& request, const Options& options, const Tuner* tuner) {
  if (options.flag("keep-checkpoints"))
    throw InputError("--keep-checkpoints needs --scan; a single run keeps its own anyway");
  const plasma::Case given = case_of(request.file, request.settings, options);
  const Plan plan = plan_for(given, options.device(), options);
  for (const std::string& warning : plan.warnings) tell("warning", warning);
  if (request.dry_run) print(describe(plan));
  require_room_for(plan);
  if (tuner != nullptr && !request.dry_run) {
    tuner->tune(options, plan.device, tuning_problem(plan), {}, tuning_trial(plan), "cell-steps/s");
    return;
  }
  tell_device(plan.device);
  if (request.dry_run) {
    if (const auto origin = origin_of(plan, options, nullptr))
      tell("note", origin->describe(given));
    return;
  }

  const fs::path folder = options.output_folder();
  expect_results(folder);
  Instruments instruments(options, plan.device, "plasma");
  instruments.checkpoints().open(folder);
  const auto origin = origin_of(plan, options, instruments.checkpoints().earlier());
  const Outcome outcome = run_with(instruments, plan, folder, {origin ? &*origin : nullptr});
  print(report(plan, outcome));
  finish(instruments, outcome.status, outcome.message);
  print(fmt::format("\nWrote summary.json and plasma.nc in {}\n", printable(folder.string())));
}

void describe_points(const Scan& scan, const Options& options) {
  const auto origin = origin_of(scan.points.front().plan, options, nullptr);
  for (const ScanPoint& point : scan.points) {
    print(fmt::format("{:14}{}\n{}", "point", point.label(), describe(point.plan)));
    if (origin) {
      const std::string start =
          at_point(point.label(), [&] { return origin->describe(point.plan.given); });
      print(fmt::format("{:14}{}\n", "start", printable(start)));
    }
    print("\n");
  }
}

void run_scan(const Request& request, const Options& options) {
  const auto is_never = [](std::string_view text) { return text == "never"; };
  if (options.flag("keep-checkpoints") && options.get("checkpoint-every", is_never, false))
    throw InputError("--keep-checkpoints cannot go with --checkpoint-every never");
  const Device device = options.device();
  const Scan scan = scan_of(request.file, request.scans, [&](std::span<const std::string> own) {
    std::vector<std::string> settings = request.settings;
    settings.insert(settings.end(), own.begin(), own.end());
    return plan_for(case_of(request.file, settings, options), device, options);
  });
  for (const std::string& warning : scan.warnings()) tell("warning", warning);
  if (request.dry_run) describe_points(scan, options);
  for (const ScanPoint& point : scan.points)
    at_point(point.label(), [&] { require_room_for(point.plan); });
  tell_device(device);
  if (request.dry_run) return;

  expect_results(options.output_folder());
  Instruments instruments(options, device, "plasma");
  for (const ScanPoint& point : scan.points) asked_values(options, tuning_problem(point.plan), {});
  const auto run_point = [&](const Plan& plan, const fs::path& folder, bool resume,
                             const RunOptions& run_options) {
    instruments.renew_checkpoints(resume).open(folder);
    return run_with(instruments, plan, folder, run_options);
  };
  const ScanOutcome outcome =
      run(scan,
          {options.output_folder(), options.flag("resume"), options.flag("keep-checkpoints"),
           start_from(options), instruments.appendix(), run_point},
          tell);
  if (device.ranks.first()) print(report(scan, outcome));
  finish(instruments, outcome.status, outcome.message);
  print(fmt::format("\nWrote summary.json and scan.nc in {}\n",
                    printable(options.output_folder().string())));
}

void run_plasma(const Request& request, const Options& options, const Tuner* tuner) {
  if (request.scans.empty()) {
    run_case(request, options, tuner);
  } else if (tuner == nullptr) {
    run_scan(request, options);
  } else {
    throw InputError("--scan: tuning is for one case; give one point's values with --set");
  }
}

/// Read as each comes: an option of a vector type would split a list, and take CASE for a value.
void add_repeated(CLI::App& command, const char* name, const char* form,
                  std::vector<std::string>& texts, const char* help) {
  command
      .add_option_function<std::string>(
          name, [&texts](const std::string& text) { texts.push_back(text); }, help)
      ->type_name(form)
      ->trigger_on_parse();
}

}  // namespace

void add_plasma_command(CLI::App& parent, const Tuner* tuner) {
  CLI::App& command = *parent.add_subcommand("plasma", "Gyrokinetic turbulence in a tokamak");
  command.footer(
      "For example:\ntercet example zonal-flow\n"
      "tercet plasma zonal-flow/zonal-flow.toml --set equilibrium.q=1.2 --out zonal-out");
  const auto request = std::make_shared<Request>();
  command.add_option("CASE", request->file, "A TOML file")->required()->type_name("");
  add_repeated(command, "--set", "TABLE.KEY=VALUE", request->settings,
               "In place of the file's value; may be repeated");
  add_repeated(command, "--scan", "TABLE.KEY=A,B,...", request->scans,
               "Run each value, into one dataset; repeat it for a grid of points");
  command.add_flag("--dry-run", request->dry_run,
                   "Print the grid, memory, time step and scales, and stop");
  const auto options = std::make_shared<Options>(command, specs);
  command.callback([=] { run_plasma(*request, *options, tuner); });
}

}  // namespace tercet::cli
