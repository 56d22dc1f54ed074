#include "plasma/io/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/device/threads.hpp"
#include "core/io/summary.hpp"
#include "core/progress.hpp"
#include "core/stop_signals.hpp"
#include "plasma/io/findings.hpp"
#include "plasma/io/origin.hpp"
#include "plasma/io/results_folder.hpp"
#include "plasma/io/saved_run.hpp"
#include "plasma/io/timetable.hpp"
#include "plasma/simulation.hpp"

namespace tercet::plasma::io {
namespace {

using Due = Checkpoints::Due;

/// Steps are taken in batches of about this length, between looks at signals and the clock.
constexpr double batch_seconds = 0.2;

/// Every rank takes the same turns. Only the first has a folder, and keeps the histories.
class Runner {
 public:
  Runner(const Plan& plan, const std::filesystem::path& folder, const Tell& tell,
         Checkpoints* checkpoints, const RunOptions& options)
      : plan_(plan),
        options_(options),
        ranks_(plan.device.ranks),
        tell_([this, &tell](std::string_view kind, std::string_view message) {
          bar_.clear();
          tell(kind, message);
        }),
        checkpoints_(checkpoints),
        path_(folder),
        timetable_(plan.given),
        bar_(plan.tasks.size() * timetable_.intervals(), "intervals", ranks_.first()),
        place_{.sampled = std::vector<double>(plan.tasks.size(), -1)},
        outcome_{.histories = std::vector<History>(plan.tasks.size()), .warnings = plan.warnings} {
    if (options.watches_signals) signals_.emplace();
    if (checkpoints != nullptr) checkpoints->identify(physics_of(plan.given));
    if (earlier() != nullptr) {
      take_up(*earlier());
    } else if (options.origin != nullptr) {
      place_.origin = json_text(options.origin->record(plan.given));
    }
    outcome_.origin = place_.origin;
    if (ranks_.first()) folder_.emplace(plan, folder, checkpoints, tell_);
  }

  Outcome run() && {
    try {
      simulate(earlier());
      while (outcome_.status == Status::running && finished() < plan_.tasks.size()) {
        place_.task = static_cast<std::size_t>(std::ranges::min_element(place_.sampled) -
                                               place_.sampled.begin());
        simulate(nullptr);
      }
    } catch (const std::exception& error) {
      const bool blown_up = dynamic_cast<const BlowUp*>(&error) != nullptr;
      if (!has_begun_ || (!blown_up && !ranks_.first())) throw;
      if (outcome_.status == Status::completed) {
        outcome_.message =
            fmt::format("the results in {} are complete, but their checkpoint is not: {}",
                        path_.string(), error.what());
      } else {
        outcome_.message += (outcome_.message.empty() ? "" : "; ") + std::string(error.what());
      }
      outcome_.status = blown_up ? Status::blow_up : Status::failed;
    }
    // Others may have an error to report, and would end the first while it writes.
    const bool all_are_here = outcome_.status != Status::failed;
    end();
    drop_unwanted_checkpoint();
    if (all_are_here) ranks_.wait_for_all();
    return std::move(outcome_);
  }

 private:
  [[nodiscard]] const CheckpointReader* earlier() const {
    return checkpoints_ != nullptr ? checkpoints_->earlier() : nullptr;
  }

  [[nodiscard]] std::size_t finished() const {
    return static_cast<std::size_t>(std::ranges::count_if(
        place_.sampled, [&](double sampled) { return !timetable_.goes_past(sampled); }));
  }

  void take_up(const CheckpointReader& reader) {
    place_ = restore_place(plan_, reader, tell_);
    if (place_.drops_work) checkpoints_->keep_earlier();
    if (!ranks_.first()) return;
    restore_outcome(plan_, place_, reader, outcome_);
    for (std::size_t task = 0; task < plan_.tasks.size(); ++task) conclude_if_due(task);
  }

  [[nodiscard]] bool keeps_checkpoint() const {
    return options_.keeps_checkpoint && checkpoints_ != nullptr && checkpoints_->wanted_at_end();
  }

  void drop_unwanted_checkpoint() const {
    const bool is_over = outcome_.status == Status::completed || outcome_.status == Status::blow_up;
    if (!is_over || options_.keeps_checkpoint || checkpoints_ == nullptr) return;
    std::error_code ignored;
    if (folder_ && checkpoints_->holds_file()) remove(path_ / Checkpoints::file_name, ignored);
  }

  void begin(Simulation& simulation) {
    if (const Origin* origin = options_.origin) {
      tell_("note", origin->describe(plan_.given));
      simulation.start_from(origin->for_case(plan_.given));
    }
    if (folder_) outcome_.histories[place_.task].axes = simulation.axes();
    take_sample(simulation, 0);
  }

  void simulate(const CheckpointReader* from) {
    const Stopwatch setup;
    Simulation simulation(plan_.tasks[place_.task].given, plan_.device, plan_.split);
    if (plan_.tile) simulation.set_tile(*plan_.tile);
    if (from != nullptr) {
      simulation.restore(*from);
      tell_("note", fmt::format("resuming at {}", moment(simulation)));
    } else {
      begin(simulation);
    }
    has_begun_ = true;
    outcome_.device_bytes = std::max(outcome_.device_bytes, simulation.device_bytes());
    outcome_.setup_seconds += setup.seconds();
    // This moves the earlier files to the backup, and leaves no time without a checkpoint.
    const bool leaves_origin = from == nullptr && options_.origin != nullptr && keeps_checkpoint();
    if (std::exchange(place_.drops_work, false) || leaves_origin) write_checkpoint(simulation);

    const std::size_t earlier_intervals = finished() * timetable_.intervals();
    for (std::size_t sample = timetable_.next(place_.sampled[place_.task], simulation.time());
         sample <= timetable_.intervals(); ++sample) {
      if (!advance(simulation, timetable_.time(sample))) return;
      const Stopwatch sampling;
      take_sample(simulation, sample);
      outcome_.step_seconds += sampling.seconds();
      conclude_if_due(place_.task);
      bar_.update(earlier_intervals + sample);
    }
    if (keeps_checkpoint() && finished() == plan_.tasks.size()) {
      end();
      write_checkpoint(simulation);
    }
  }

  /// False if the run has to stop short of `time`.
  bool advance(Simulation& simulation, double time) {
    while (simulation.time() < time) {
      if (!attend(simulation)) return false;
      const Stopwatch stepping;
      const std::uint64_t before = simulation.steps();
      simulation.advance_towards(time, batch_);
      const std::uint64_t steps = simulation.steps() - before;
      const double seconds = ranks_.reduced(stepping.seconds(), comm::Reduction::most);
      outcome_.cell_steps +=
          static_cast<double>(steps) * static_cast<double>(plan_.tasks[place_.task].demands.cells);
      outcome_.step_seconds += seconds;
      if (steps == batch_ && seconds < batch_seconds / 2) batch_ *= 2;
      if (batch_ > 1 && seconds > 2 * batch_seconds) batch_ /= 2;
    }
    return true;
  }

  /// Writes what is due. False if the run has to stop.
  bool attend(Simulation& simulation) {
    if (folder_) folder_->save_if_due(outcome_);
    const Due due = due_for(checkpoints_, ranks_);
    if (due != Due::nothing && checkpoints_ != nullptr) write_checkpoint(simulation);
    if (due != Due::signal && due != Due::timeout) return true;
    outcome_.status = Status::interrupted;
    outcome_.message = fmt::format(
        "stopped {} at {}{}", due == Due::signal ? "by a signal" : "before the time limit",
        moment(simulation), checkpoints_ != nullptr ? "; add --resume to continue" : "");
    return false;
  }

  [[nodiscard]] std::string moment(const Simulation& simulation) const {
    std::string time = fmt::format("t = {:g}", simulation.time());
    if (plan_.tasks.size() == 1) return time;
    return fmt::format("{} of n = {}", time, plan_.tasks[place_.task].given.domain.wedge);
  }

  void take_sample(Simulation& simulation, std::size_t number) {
    Sample sample = simulation.sample();
    const bool has_plane = timetable_.has_plane(number);
    const std::vector<double> plane =
        has_plane ? simulation.poloidal_plane() : std::vector<double>{};
    place_.sampled[place_.task] = sample.time;
    if (!folder_) return;
    History& history = outcome_.histories[place_.task];
    if (number > 0) outcome_.steps += sample.steps - history.samples.back().steps;
    history.planes.insert(history.planes.end(), plane.begin(), plane.end());
    if (has_plane) history.plane_times.push_back(sample.time);
    history.samples.push_back(std::move(sample));
  }

  void conclude_if_due(std::size_t task) {
    const Case& given = plan_.tasks[task].given;
    History& history = outcome_.histories[task];
    if (history.findings || history.samples.empty()) return;
    const double sampled = place_.sampled[task];
    if (sampled < given.time.window.high && timetable_.goes_past(sampled)) return;
    history.findings = findings_of(given, history);
    for (const std::string& doubt : doubts_about(given, *history.findings)) {
      outcome_.warnings.push_back(doubt);
      tell_("warning", doubt);
    }
  }

  void write_checkpoint(Simulation& simulation) {
    if (folder_) {
      folder_->take_over(outcome_);
      folder_->count_time(outcome_);
    }
    const Stopwatch writing;
    checkpoints_->write([&](CheckpointWriter& writer) {
      simulation.save(writer);
      save_run(plan_.given, place_, outcome_, writer);
    });
    outcome_.write_seconds += writing.seconds();
  }

  /// Writes the results with their last status, once.
  void end() {
    if (std::exchange(has_ended_, true)) return;
    if (outcome_.status == Status::running) {
      outcome_.status = Status::completed;
      bar_.finish();
    }
    bar_.clear();
    if (!folder_) return;
    if (const auto failure = folder_->try_to_save(outcome_)) {
      outcome_.status = Status::failed;
      outcome_.message += (outcome_.message.empty() ? "" : "; ") + *failure;
    } else if (outcome_.status != Status::completed) {
      tell_("note", "the output so far is in " + path_.string());
    }
  }

  const Plan& plan_;
  RunOptions options_;
  const comm::Group& ranks_;
  Tell tell_;
  Checkpoints* checkpoints_;
  std::filesystem::path path_;
  std::optional<ResultsFolder> folder_;
  std::optional<StopSignals> signals_;
  Timetable timetable_;
  ProgressBar bar_;
  Place place_;
  Outcome outcome_;
  bool has_begun_ = false, has_ended_ = false;
  std::uint64_t batch_ = 1;  ///< in steps
};

}  // namespace

Outcome run(const Plan& plan, const std::filesystem::path& folder, const Tell& tell,
            Checkpoints* checkpoints, const RunOptions& options) {
  const UseThreads team(plan.device.threads);
  return Runner(plan, folder, tell, checkpoints, options).run();
}

}  // namespace tercet::plasma::io
