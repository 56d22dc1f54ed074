#include "md/output/loop.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

#include "core/progress.hpp"
#include "core/stop_signals.hpp"

namespace tercet::md::output {
namespace {

class Loop {
 public:
  Loop(Simulation& simulation, const Timetable& timetable, Recorder& recorder,
       const JobClock& clock)
      : simulation_(simulation), timetable_(timetable), recorder_(recorder), clock_(clock) {}

  void run(Outcome& outcome) {
    try {
      record(true);
      take_steps(outcome);
    } catch (const BlowUp& error) {
      outcome.ending = Ending::blow_up;
      outcome.message = error.what();
      if (simulation_.step() > sampled_) sample();
    }
    // The bar of a run that ends early is still on its line.
    if (outcome.ending != Ending::completed && isatty(STDERR_FILENO) != 0) std::fputs("\n", stderr);
  }

 private:
  void take_steps(Outcome& outcome) {
    if (timetable_.last == timetable_.first) return;
    ProgressBar bar(timetable_.last - timetable_.first, "steps");
    while (simulation_.step() < timetable_.last) {
      if (const auto reason = reason_to_stop()) {
        if (sampled_ != simulation_.step()) advance_to(simulation_.step() + 1, true);
        if (simulation_.step() == timetable_.last) break;
        outcome.ending = *reason;
        outcome.message = fmt::format(
            "{} at step {} of {}", *reason == Ending::signal ? "interrupted" : "job time ran out",
            simulation_.step(), timetable_.last);
        return;
      }
      const uint64_t next = timetable_.next_after(simulation_.step());
      advance_to(next, timetable_.measures(next));
      bar.update(next - timetable_.first);
    }
    bar.finish();
  }

  [[nodiscard]] std::optional<Ending> reason_to_stop() const {
    if (StopSignals::received()) return Ending::signal;
    if (clock_.watch.seconds() >= clock_.seconds_allowed) return Ending::job_time;
    return std::nullopt;
  }

  void advance_to(uint64_t step, bool measure) {
    simulation_.advance_to(step, measure);
    record(measure);
  }

  void record(bool measured) {
    const uint64_t step = simulation_.step();
    recorder_.check();
    if (measured) sample();
    if (recorder_.wants_frame(step)) recorder_.add(simulation_.frame());
    if (timetable_.rdf.has(step)) simulation_.count_pairs();
    if (step == timetable_.averages_from && step > timetable_.first) {
      simulation_.reset_displacements();
    }
  }

  void sample() {
    sampled_ = simulation_.step();
    recorder_.add(simulation_.sample(), clock_.watch.seconds());
  }

  Simulation& simulation_;
  const Timetable& timetable_;
  Recorder& recorder_;
  JobClock clock_;
  uint64_t sampled_ = 0;
};

}  // namespace

void run_loop(Simulation& simulation, const Timetable& timetable, Recorder& recorder,
              const JobClock& clock, Outcome& outcome) {
  Loop(simulation, timetable, recorder, clock).run(outcome);
}

}  // namespace tercet::md::output
