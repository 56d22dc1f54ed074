#include "cli/tune.hpp"

#include <CLI/CLI.hpp>
#include <array>

#include "cli/console.hpp"
#include "cli/instruments.hpp"
#include "core/stopwatch.hpp"
#include "core/tune/store.hpp"

namespace tercet::cli {
namespace {

double parse_budget(std::string_view text) {
  constexpr std::array units{Unit{"s", 1}, Unit{"min", 60}, Unit{"h", 3600}};
  try {
    const double seconds = parse_quantity(text, units);
    if (seconds >= 0.1 && seconds <= 86'400) return seconds;
    throw InputError(fmt::format("found '{}', expected 0.1 s to 24 h", text));
  } catch (const InputError& error) {
    throw InputError(std::string("--budget: ") + error.what());
  }
}

}  // namespace

Tuner::Tuner(CLI::App& program)
    : command_(
          program.add_subcommand("tune", "Find the fastest parameters for a run, and keep them")) {
  command_->require_subcommand(1)->fallthrough();
  command_->footer(
      "Give an engine and its usual arguments. For example:\n"
      "tercet example argon\ntercet tune md argon --budget 5s");
  command_
      ->add_option_function<std::string>(
          "--budget", [this](const std::string& text) { budget_ = parse_budget(text); },
          "The time for trials (default: 60 s)")
      ->type_name("TIME");
}

void Tuner::tune(const Options& options, const Device& device, const tune::Problem& problem,
                 const Json& given, const tune::Trial& trial, std::string_view unit) const {
  if (!device.ranks.alone())
    throw InputError("tuning is for one rank; give it a problem the size of one rank's share");
  tune::Choice start = problem.usual();
  start.update(asked_values(options, problem, given));
  const tune::Store store(problem, device);
  store.prepare();
  if (options.has("trace") || options.flag("profile"))
    tell("note", "trials are not traced or profiled");
  tell_device(device);
  tell("tuning", fmt::format("trying parameters for about {:g} s", budget_));

  const Stopwatch watch;
  const tune::Outcome outcome =
      tune::search(problem, start, trial, budget_, [&] { return watch.seconds(); });
  print(tune::report(outcome, unit));
  if (outcome.seconds > 1.5 * budget_)
    tell("warning",
         "trials of this problem are too long for the budget, so few values were tried; raise "
         "--budget");
  store.save(outcome);
  print(fmt::format("Runs of a like problem on this device will use {}\n",
                    printable(store.file().string())));
}

}  // namespace tercet::cli
