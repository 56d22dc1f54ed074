#include "md/output/recorder.hpp"

#include <utility>

#include "core/io/whole_file.hpp"
#include "md/output/log.hpp"
#include "md/output/minimisation.hpp"
#include "md/output/rdf.hpp"
#include "md/output/revcon.hpp"
#include "md/output/revive.hpp"
#include "md/output/summary.hpp"
#include "md/output/terms.hpp"

namespace tercet::md::output {

Recorder::Recorder(const dlpoly::Job& job, const Timetable& timetable, const Paths& paths,
                   const EarlierOutputs& earlier, const Setup& setup, Baselines baselines)
    : job_(job),
      timetable_(timetable),
      paths_(paths),
      threads_(setup.device.threads),
      columns_(job),
      log_(job.schedule.output_to_screen ? TextFile::standard_output()
                                         : TextFile(paths.output, earlier.log_bytes)),
      rolling_(job.schedule.stack_size),
      analyses_(job, timetable, paths, std::move(baselines), earlier.analyses) {
  log_.write(earlier.log_bytes == 0 ? log_opening(job, setup) : log_notes(setup));
  if (!timetable.statis.empty()) statis_.emplace(paths.statis, job, earlier.statis);
  if (!timetable.trajectory.empty()) history_.emplace(paths.history, job, earlier.history);
  if (!timetable.zdensity.empty()) zdensity_.emplace(job);
  if (!terms_of(job.system.field).empty()) terms_.emplace();
}

void Recorder::add(Sample sample, double seconds) {
  sampled_ = sample.step;
  tables_.submit([this, sample = std::move(sample), seconds] { tabulate(sample, seconds); });
}

void Recorder::tabulate(const Sample& sample, double seconds) {
  records_.add(columns_.record_of(sample), timetable_.averages_from);
  if (terms_) terms_->add(record_of_terms(job_, sample), timetable_.averages_from);
  const Record& last = records_.last;
  timestep_ = sample.timestep;
  if (timetable_.statis.has(sample.step)) statis_->write(last);
  if (!timetable_.print.empty()) rolling_.add(last);
  if (timetable_.prints(sample.step)) {
    // As in DL_POLY: a heading for the first block, and then one for every eight.
    const bool heading = blocks_ == 0 || blocks_ % 8 == 1;
    log_.write((heading ? table_heading() : "") + table_block(last, rolling_.means(), seconds));
    ++blocks_;
  }
  if (sample.step > timetable_.first && sample.step == job_.settings.equilibration.steps) {
    log_.write("switching off equilibration at step " + std::to_string(sample.step) + '\n' +
               table_rule());
  }
}

void Recorder::with_frames(std::function<void()> task) {
  job_.ranks.alone() ? frames_.submit(std::move(task)) : task();
}

void Recorder::add(PendingFrame frame) {
  with_frames([this, pending = std::move(frame)] {
    const Frame now = pending();
    if (timetable_.trajectory.has(now.step)) history_->write(now, threads_);
    if (timetable_.zdensity.has(now.step)) zdensity_->add(now);
    analyses_.add(now, threads_);
    if (timetable_.dumps(now.step)) write_restart(now);
  });
}

void Recorder::add(const MinimisationReport& report, PendingFrame frame) {
  tables_.submit([this, report] { log_.write(minimisation_lines(job_, report)); });
  if (!report.lowest) return;
  with_frames([this, report, pending = std::move(frame)] {
    write_cfgmin(paths_.minimum, job_, pending(), report, threads_);
  });
}

void Recorder::save(PendingFrame frame) {
  with_frames([this, pending = std::move(frame)] { write_restart(pending()); });
}

void Recorder::write_restart(const Frame& frame) const {
  write_revcon(paths_.revcon, job_, frame, threads_);
  write_revive(paths_.revive, job_.settings, frame);
}

void Recorder::check() {
  tables_.check();
  frames_.check();
}

void Recorder::finish(const PairHistogram& pairs, Outcome& outcome) {
  frames_.drain();
  tables_.drain();
  if (statis_) statis_->close();
  if (history_) history_->close();
  if (zdensity_) zdensity_->gather();
  outcome.rdf_frames = pairs.frames;
  outcome.zdensity_frames = zdensity_ ? zdensity_->frames() : 0;
  if (outcome.rdf_frames > 0) replace_text(paths_.rdf, rdf_text(job_, pairs));
  if (outcome.zdensity_frames > 0) replace_text(paths_.zdensity, zdensity_->text());
  outcome.findings = analyses_.finish();
  outcome.last = records_.last;
  outcome.timestep = timestep_;
  if (records_.has_averages()) outcome.averages = records_.averages;
  if (terms_) outcome.terms = *terms_;
}

void Recorder::close(const Setup& setup, const Outcome& outcome) {
  closed_at_ = log_.bytes();
  log_.write(log_closing(job_, outcome));
  log_.close();
  replace_text(paths_.summary, summary_text(job_, setup, outcome));
}

}  // namespace tercet::md::output
