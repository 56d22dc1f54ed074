#include <CLI/CLI.hpp>
#include <array>
#include <memory>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/instruments.hpp"
#include "cli/tune.hpp"
#include "md/output/run.hpp"
#include "md/results.hpp"
#include "md/tuning.hpp"

namespace tercet::cli {
namespace {

using namespace md;

constexpr uint64_t max_steps = 1'000'000'000'000'000;

constexpr std::array specs{
    OptionSpec{"steps", "N", "The last step, in place of CONTROL's"},
    OptionSpec{"precision", "mixed|double", "Default: mixed on a GPU, double on the CPU"},
    OptionSpec{"dialect", "modern|classic",
               "Read the files as DL_POLY 4 and 5 do (default), or as Classic does"},
    OptionSpec{"skin", "Å", "Of the pair list; changes only speed (default: automatic)"},
    OptionSpec{"control", "FILE", "In place of CONTROL, relative to FOLDER"},
    OptionSpec{"output", "FILE|SCREEN", "In place of OUTPUT, relative to FOLDER"},
    OptionSpec{"out", "DIR", "Folder for the results (default: FOLDER)"},
};

dlpoly::Dialect parse_dialect(std::string_view text) {
  if (text == "modern") return dlpoly::Dialect::modern;
  if (text == "classic") return dlpoly::Dialect::classic;
  throw InputError(fmt::format("found '{}', expected modern or classic", text));
}

double parse_skin(std::string_view text) {
  const double skin = parse_quantity(text, {});
  if (skin > 0 && skin <= 100) return skin;
  throw InputError(fmt::format("found '{}', expected more than 0 and at most 100 Å", text));
}

uint64_t parse_steps(std::string_view text) { return parse_count(text, 0, max_steps); }

output::RunRequest request_from(const std::string& folder, const Options& options) {
  output::RunRequest request;
  request.job.folder = folder;
  if (options.has("control")) request.job.control = options.path("control");
  if (options.has("dialect")) request.job.dialect = options.get("dialect", parse_dialect);
  if (options.has("steps")) request.job.steps = options.get("steps", parse_steps);
  if (options.has("skin")) request.skin = options.get("skin", parse_skin);
  if (options.has("output")) request.output = options.path("output");
  if (options.has("out")) request.out = options.path("out");
  request.device = options.device();
  request.precision = options.get("precision", parse_precision,
                                  request.device.gpu ? Precision::mixed : Precision::full);
  return request;
}

Json given_values(const output::RunRequest& request) {
  return request.skin ? Json{{"skin", *request.skin}} : Json();
}

void tune_md(const output::RunRequest& request, const Options& options, const Tuner& tuner) {
  dlpoly::Job job = job_for(request);
  const tune::Problem problem = tuning_problem(job.system, job.settings, request.device);
  tuner.tune(options, request.device, problem, given_values(request),
             tuning_trial(std::move(job.system), job.settings, request.device), "steps/s");
}

void run_md(output::RunRequest request, const Options& options) {
  Instruments instruments(options, request.device, "md");
  request.appendix = instruments.appendix();
  request.checkpoints = &instruments.checkpoints();
  request.adjust = [&](dlpoly::Job& job) {
    expect_results(request.out.value_or(job.folder));
    const tune::Problem problem = tuning_problem(job.system, job.settings, request.device);
    job.settings = with_choice(job.settings, instruments.choose(problem, given_values(request)));
  };
  try {
    print(run_job(request, {tell, tell_device}));
  } catch (const BlowUp&) {
    instruments.finish();
    throw;
  }
  instruments.print_profile();
}

}  // namespace

void add_md_command(CLI::App& parent, const Tuner* tuner) {
  CLI::App& command = *parent.add_subcommand("md", "Molecular dynamics from DL_POLY's files");
  command.footer("For example:\ntercet example water\ntercet md water --steps 200 --out water-out");
  const auto folder = std::make_shared<std::string>(".");
  command.add_option("FOLDER", *folder, "Holds CONTROL, FIELD and CONFIG (default: this one)")
      ->type_name("");
  const auto options = std::make_shared<Options>(command, specs);
  command.callback([=] {
    const output::RunRequest request = request_from(*folder, *options);
    tuner != nullptr ? tune_md(request, *options, *tuner) : run_md(request, *options);
  });
}

}  // namespace tercet::cli
