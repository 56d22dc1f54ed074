#include "plasma/io/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "core/io/output_folder.hpp"
#include "core/progress.hpp"
#include "core/stop_signals.hpp"
#include "core/trace/scope.hpp"
#include "plasma/io/dataset.hpp"
#include "plasma/io/findings.hpp"
#include "plasma/io/summary.hpp"
#include "plasma/io/timetable.hpp"
#include "plasma/simulation.hpp"

namespace tercet::plasma::io {
namespace {

/// While the run goes on, the files are rewritten this seldom, and for this share of the time.
constexpr double least_seconds_between_saves = 10;
constexpr double greatest_share_for_saves = 0.02;

class Runner {
 public:
  Runner(const Plan& plan, const std::filesystem::path& folder, const Tell& tell)
      : plan_(plan),
        tell_(tell),
        path_(folder),
        folder_(folder),
        timetable_(plan.given),
        bar_(plan.tasks.size() * timetable_.intervals(), "intervals"),
        outcome_{.histories = std::vector<History>(plan.tasks.size()), .warnings = plan.warnings} {}

  Outcome run() && {
    try {
      for (std::size_t task = 0; task < plan_.tasks.size() && outcome_.status == Status::running;
           ++task) {
        simulate(task);
      }
    } catch (const std::exception& error) {
      if (outcome_.histories.front().samples.empty()) throw;
      outcome_.status =
          dynamic_cast<const BlowUp*>(&error) != nullptr ? Status::blow_up : Status::failed;
      outcome_.message = error.what();
    }
    if (outcome_.status == Status::running) {
      outcome_.status = Status::completed;
      bar_.finish();
    }
    bar_.clear();
    if (const auto failure = try_to_save()) {
      outcome_.status = Status::failed;
      outcome_.message += (outcome_.message.empty() ? "" : "; ") + *failure;
    } else if (outcome_.status != Status::completed) {
      say("note", "the output so far is in " + path_.string());
    }
    return std::move(outcome_);
  }

 private:
  void simulate(std::size_t index) {
    const Task& task = plan_.tasks[index];
    History& history = outcome_.histories[index];
    const Stopwatch setup;
    Simulation simulation(task.given, plan_.device);
    if (plan_.tile) simulation.set_tile(*plan_.tile);
    history.axes = simulation.axes();
    history.samples.push_back(simulation.sample());
    outcome_.device_bytes = std::max(outcome_.device_bytes, simulation.device_bytes());
    outcome_.setup_seconds += setup.seconds();

    for (std::size_t sample = 1; sample <= timetable_.intervals(); ++sample) {
      if (StopSignals::received()) {
        outcome_.status = Status::interrupted;
        outcome_.message =
            fmt::format("stopped by a signal at t = {:g}", history.samples.back().time);
        return;
      }
      advance(simulation, task, sample, history);
      if (!history.findings && timetable_.time(sample) >= task.given.time.window.high) {
        conclude(task.given, history);
      }
      bar_.update(index * timetable_.intervals() + sample);
      save_if_due();
    }
  }

  void advance(Simulation& simulation, const Task& task, std::size_t sample, History& history) {
    const Stopwatch stepping;
    const std::uint64_t earlier_steps = history.samples.back().steps;
    simulation.advance_to(timetable_.time(sample));
    history.samples.push_back(simulation.sample());
    if (timetable_.has_plane(sample)) {
      const std::vector<double> plane = simulation.poloidal_plane();
      history.planes.insert(history.planes.end(), plane.begin(), plane.end());
      history.plane_times.push_back(timetable_.time(sample));
    }
    const std::uint64_t steps = history.samples.back().steps - earlier_steps;
    outcome_.steps += steps;
    outcome_.cell_steps += static_cast<double>(steps) * static_cast<double>(task.demands.cells);
    outcome_.step_seconds += stepping.seconds();
  }

  void conclude(const Case& given, History& history) {
    history.findings = findings_of(given, history);
    for (const std::string& doubt : doubts_about(given, *history.findings)) {
      outcome_.warnings.push_back(doubt);
      say("warning", doubt);
    }
  }

  /// A disk that is full now may have room by the end, so the run goes on.
  void save_if_due() {
    const double start = clock_.seconds();
    if (start < next_save_) return;
    if (const auto failure = try_to_save()) say("warning", *failure);
    const double end = clock_.seconds();
    next_save_ =
        end + std::max(least_seconds_between_saves, (end - start) / greatest_share_for_saves);
  }

  /// Returns what went wrong, if anything did.
  std::optional<std::string> try_to_save() {
    try {
      save();
      return std::nullopt;
    } catch (const std::exception& error) {
      return fmt::format("cannot write the results in {}: {}", path_.string(), error.what());
    }
  }

  void save() {
    const trace::Scope scope("write files");
    const Stopwatch writing;
    write_dataset(folder_.draft("plasma.nc"), plan_, outcome_);
    outcome_.write_seconds += writing.seconds();
    outcome_.total_seconds = clock_.seconds();
    std::ofstream summary(folder_.draft("summary.json"));
    summary << summary_text(plan_, outcome_);
    summary.close();
    if (!summary) throw std::runtime_error("summary.json is incomplete");
    if (const auto backup = folder_.publish())
      say("note", "earlier results moved to " + backup->string());
  }

  void say(std::string_view kind, std::string_view message) {
    bar_.clear();
    tell_(kind, message);
  }

  const Plan& plan_;
  const Tell& tell_;
  Stopwatch clock_;
  std::filesystem::path path_;
  OutputFolder folder_;
  StopSignals signals_;
  Timetable timetable_;
  ProgressBar bar_;
  Outcome outcome_;
  double next_save_ = least_seconds_between_saves;
};

}  // namespace

Outcome run(const Plan& plan, const std::filesystem::path& folder, const Tell& tell) {
  return Runner(plan, folder, tell).run();
}

}  // namespace tercet::plasma::io
