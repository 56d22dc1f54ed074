#include "md/output/run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/io/output_folder.hpp"
#include "core/io/text.hpp"
#include "core/stop_signals.hpp"
#include "core/trace/scope.hpp"
#include "md/dlpoly/nfold.hpp"
#include "md/ewald/balance.hpp"
#include "md/output/loop.hpp"
#include "md/output/revive.hpp"
#include "md/output/summary.hpp"

namespace tercet::md::output {
namespace {

std::vector<std::string> notes_on(const dlpoly::Job& job, const Timetable& timetable) {
  std::vector<std::string> notes;
  if (job.continues) {
    notes.push_back(fmt::format(
        "continuing from step {}; averages, RDFs and displacements start afresh", timetable.first));
  }
  if (const double reach = job.settings.tuning.coulomb_reach; reach != 1) {
    const Interactions used = rebalanced(job.settings.interactions, reach);
    notes.push_back(fmt::format(
        "the Ewald sum is tuned to a real-space cutoff of {:.4g} Å, alpha {:.4g} and a mesh of {}",
        used.cutoff, used.electrostatics.alpha, fmt::join(used.electrostatics.grid, " x ")));
  }
  for (const auto& [name, series] :
       {std::pair{"RDFDAT", timetable.rdf}, std::pair{"ZDNDAT", timetable.zdensity}}) {
    if (!series.empty() && series.first_from(timetable.first) > timetable.last) {
      notes.push_back(fmt::format("no {}: the run ends before its first sample", name));
    }
  }
  return notes;
}

/// Writes what `nfold` asks for, and returns a line that says so.
std::string replicate(const dlpoly::Job& job, const RunRequest& request, const Console& console) {
  if (job.nfold == std::array<uint32_t, 3>{1, 1, 1}) return "";
  const std::filesystem::path place = request.out.value_or(job.folder);
  OutputFolder folder(place);
  std::vector<std::string> names;
  write_replicated(job, [&](const std::string& name) {
    names.push_back(name);
    return folder.draft(name);
  });
  if (const auto backup = folder.publish()) {
    console.tell("note", "earlier replicas moved to " + backup->string());
  }
  return fmt::format("Wrote {} in {}\n", fmt::join(names, " and "), printable(place.string()));
}

std::string closing_words(const dlpoly::Job& job, const Paths& paths, const Outcome& outcome) {
  const std::string folder = printable(paths.folder.lexically_normal().string());
  return fmt::format("{}\nWrote the results in {}\n", report(job, outcome),
                     folder.empty() ? "." : folder);
}

}  // namespace

dlpoly::Job job_for(const RunRequest& request) {
  const trace::Scope scope("read input");
  dlpoly::Job job = dlpoly::read_job(request.job);
  Settings& settings = job.settings;
  settings.precision = request.precision;
  settings.skin = request.skin.value_or(settings.skin);
  if (request.output) {
    job.schedule.output_to_screen = *request.output == "SCREEN";
    if (!job.schedule.output_to_screen) job.files.output = *request.output;
  }
  if (job.continues) read_revold(job);
  if (settings.start.step > 0 && settings.last_step <= settings.start.step) {
    job.warnings.push_back(fmt::format(
        "no steps are taken: the restart is at step {}, and the run's length of {} counts from 0",
        settings.start.step, settings.last_step));
    settings.last_step = settings.start.step;
  }
  return job;
}

std::string run_job(const RunRequest& request, const Console& console) {
  const Stopwatch clock;
  dlpoly::Job job = job_for(request);
  if (job.replicates_only) {
    for (const std::string& warning : job.warnings) console.tell("warning", warning);
    return replicate(job, request, console);
  }
  if (request.adjust) request.adjust(job);
  const Timetable timetable(job, request.device);
  Simulation simulation(job.system, job.settings, request.device);
  job.warnings.insert(job.warnings.end(), simulation.warnings().begin(),
                      simulation.warnings().end());

  const Paths paths(job, request.out);
  prepare_paths(paths, job, timetable);
  const std::string replicas = replicate(job, request, console);
  // The simulation has its own copy, and these can be large.
  job.system.configuration.positions = std::vector<Vec3d>();
  job.system.configuration.velocities = std::vector<Vec3d>();

  const StopSignals signals;
  const EarlierOutputs earlier = set_aside_earlier_outputs(paths, job, timetable);
  Setup setup{request.device, simulation.degrees_of_freedom(), simulation.skin(),
              notes_on(job, timetable), request.appendix};
  setup.notes.insert(setup.notes.end(), earlier.notes.begin(), earlier.notes.end());
  for (const std::string& warning : job.warnings) console.tell("warning", warning);
  for (const std::string& note : setup.notes) console.tell("note", note);
  console.tell_device(request.device);

  Recorder recorder(job, timetable, paths, earlier, setup);
  Outcome outcome;
  outcome.setup_seconds = clock.seconds();
  run_loop(simulation, timetable, recorder, {clock, job.schedule.seconds_allowed}, outcome);
  outcome.step_seconds = clock.seconds() - outcome.setup_seconds;

  recorder.save(simulation.frame());
  recorder.finish(timetable.rdf.empty() ? PairHistogram{} : simulation.pair_histogram(), outcome);
  outcome.list_builds = simulation.list_builds();
  outcome.device_bytes = simulation.device_bytes();
  outcome.total_seconds = clock.seconds();
  recorder.close(setup, outcome);

  if (outcome.ending == Ending::blow_up) {
    throw BlowUp(fmt::format("{} The last good configuration, of step {}, is in {}",
                             outcome.message, outcome.last.step,
                             paths.revcon.lexically_normal().string()));
  }
  if (outcome.ending != Ending::completed) {
    console.tell("warning", outcome.message + "; 'restart' continues from REVCON and REVIVE");
  }
  return closing_words(job, paths, outcome) + replicas;
}

}  // namespace tercet::md::output
