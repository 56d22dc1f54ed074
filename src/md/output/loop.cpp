#include "md/output/loop.hpp"

#include <fmt/format.h>

#include <utility>

#include "core/progress.hpp"
#include "md/output/minimisation.hpp"

namespace tercet::md::output {
namespace {

class Loop {
 public:
  Loop(Simulation& simulation, const Timetable& timetable, Recorder& recorder, JobClock clock)
      : simulation_(simulation),
        timetable_(timetable),
        recorder_(recorder),
        clock_(std::move(clock)),
        first_(simulation.step()) {}

  void run(Outcome& outcome) {
    const std::ptrdiff_t told = std::ssize(simulation_.warnings());
    try {
      if (!recorder_.sampled()) record(true);
      take_steps(outcome);
    } catch (const BlowUp& error) {
      outcome.ending = Ending::blow_up;
      outcome.message = error.what();
      if (recorder_.sampled() != simulation_.step()) sample();
    }
    outcome.relaxation = simulation_.relaxation_totals();
    outcome.warnings = warnings_;
    const std::vector<std::string>& all = simulation_.warnings();
    outcome.warnings.insert(outcome.warnings.end(), all.begin() + told, all.end());
  }

 private:
  void take_steps(Outcome& outcome) {
    if (timetable_.last == first_) return;
    ProgressBar bar(timetable_.last - first_, "steps", clock_.ranks.first());
    while (simulation_.step() < timetable_.last) {
      if (const auto reason = look_at_clock()) {
        // After the checkpoint, since a run that goes on does not measure this step.
        if (recorder_.sampled() != simulation_.step()) advance_to(simulation_.step() + 1, true);
        if (simulation_.step() == timetable_.last) break;
        outcome.ending = *reason;
        outcome.message = fmt::format(
            "{} at step {} of {}", *reason == Ending::signal ? "interrupted" : "job time ran out",
            simulation_.step(), timetable_.last);
        return;
      }
      const uint64_t next = lesser(timetable_.next_after(simulation_.step()),
                                   next_minimisation(recorder_.job().settings, simulation_.step()));
      advance_to(next, timetable_.measures(next));
      bar.update(next - first_);
    }
    bar.finish();
  }

  /// Writes a checkpoint if one is due. Returns the reason to stop, if there is one.
  std::optional<Ending> look_at_clock() {
    using Due = Checkpoints::Due;
    Checkpoints* checkpoints = clock_.checkpoints;
    Due due = due_for(checkpoints, clock_.ranks);
    if (clock_.seconds_allowed < infinity &&
        clock_.ranks.any(clock_.watch.seconds() >= clock_.seconds_allowed))
      due = std::max(due, Due::timeout);
    if (due != Due::nothing && checkpoints != nullptr)
      write_checkpoint(*checkpoints, simulation_, recorder_);
    if (due < Due::timeout) return std::nullopt;
    return due == Due::signal ? Ending::signal : Ending::job_time;
  }

  void advance_to(uint64_t step, bool measure) {
    simulation_.advance_to(step, measure);
    record(measure);
  }

  void record(bool measured) {
    const uint64_t step = simulation_.step();
    recorder_.check();
    record_minimisations();
    if (measured) sample();
    if (timetable_.needs_frame(step)) recorder_.add(simulation_.frame());
    if (timetable_.rdf.has(step)) simulation_.count_pairs();
    if (step == timetable_.averages_from && step > timetable_.first) {
      simulation_.reset_displacements();
    }
  }

  void record_minimisations() {
    for (const MinimisationReport& report : simulation_.take_minimisations()) {
      recorder_.add(report, report.lowest ? simulation_.frame() : PendingFrame());
      if (!report.converged && warnings_.empty())
        warnings_.push_back(minimisation_warning(recorder_.job(), report));
    }
  }

  void sample() { recorder_.add(simulation_.sample(), clock_.watch.seconds()); }

  Simulation& simulation_;
  const Timetable& timetable_;
  Recorder& recorder_;
  JobClock clock_;
  uint64_t first_;
  std::vector<std::string> warnings_;
};

}  // namespace

void write_checkpoint(Checkpoints& checkpoints, Simulation& simulation, Recorder& recorder) {
  checkpoints.write([&](CheckpointWriter& writer) {
    recorder.save(writer);
    simulation.save(writer);
  });
}

void run_loop(Simulation& simulation, const Timetable& timetable, Recorder& recorder,
              const JobClock& clock, Outcome& outcome) {
  Loop(simulation, timetable, recorder, clock).run(outcome);
}

}  // namespace tercet::md::output
