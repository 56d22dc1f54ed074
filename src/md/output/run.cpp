#include "md/output/run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/io/output_folder.hpp"
#include "core/io/text.hpp"
#include "core/stop_signals.hpp"
#include "core/trace/scope.hpp"
#include "md/dlpoly/job_stages.hpp"
#include "md/dlpoly/nfold.hpp"
#include "md/ewald/balance.hpp"
#include "md/output/loop.hpp"
#include "md/output/physics.hpp"
#include "md/output/revive.hpp"
#include "md/output/summary.hpp"

namespace tercet::md::output {
namespace {

std::vector<std::string> notes_on(const dlpoly::Job& job, const Timetable& timetable,
                                  std::optional<uint64_t> resumed) {
  std::vector<std::string> notes;
  if (resumed) {
    notes.push_back(fmt::format("resuming from the checkpoint of step {}", *resumed));
  } else if (job.continues) {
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
       {std::pair{"RDFDAT", timetable.rdf}, std::pair{"ZDNDAT", timetable.zdensity},
        std::pair{"defect counts", timetable.defects}, std::pair{"VAFDAT", timetable.vaf_ends()}}) {
    if (!series.empty() && series.first_from(timetable.first) > timetable.last) {
      notes.push_back(fmt::format("no {}: the run ends before its first sample", name));
    }
  }
  if (const auto& impact = job.settings.impact; impact && impact->step >= timetable.last) {
    notes.push_back(fmt::format("no impact: it follows step {}, and the run ends at step {}",
                                impact->step, timetable.last));
  }
  return notes;
}

/// Writes what `nfold` asks for, and returns a line that says so.
std::string replicate(const dlpoly::Job& job, const RunRequest& request, const Console& console) {
  if (job.nfold == std::array<uint32_t, 3>{1, 1, 1} || !job.ranks.first()) return "";
  // Molecules are made whole and copied by one rank, which has to read them all.
  if (!job.ranks.alone()) return replicate(dlpoly::read_job(request.job), request, console);
  const std::filesystem::path place = request.out.value_or(job.folder);
  OutputFolder folder(place);
  std::vector<std::string> names;
  write_replicated(job, [&](const std::string& name) {
    names.push_back(name);
    return folder.draft(name);
  });
  folder.publish(console.tell, "replicas");
  return fmt::format("Wrote {} in {}\n", fmt::join(names, " and "), printable(place.string()));
}

/// Opens and checks the checkpoint, if the run resumes from one.
const CheckpointReader* earlier_run(const dlpoly::Job& job, const Paths& paths,
                                    Checkpoints* checkpoints) {
  if (checkpoints == nullptr) return nullptr;
  checkpoints->open(paths.folder);
  checkpoints->identify(physics_of(job), addenda_of(job));
  return checkpoints->earlier();
}

/// The first rank sees to the files. The others learn which records they need not send it.
EarlierOutputs take_over_outputs(const Paths& paths, const dlpoly::Job& job,
                                 const Timetable& timetable, const CheckpointReader* checkpoint,
                                 Moment now) {
  EarlierOutputs earlier;
  if (job.ranks.first()) {
    earlier = checkpoint != nullptr
                  ? outputs_to_resume(paths, job, timetable, now, saved_log(*checkpoint))
                  : set_aside_earlier_outputs(paths, job, timetable);
  }
  job.ranks.broadcast(earlier.history);
  return earlier;
}

/// Takes the steps, and ends the files.
Outcome complete(Simulation& simulation, const Timetable& timetable, Recorder& recorder,
                 const Setup& setup, const JobClock& clock) {
  Outcome outcome;
  const uint64_t first_step = simulation.step();
  const double first_time = simulation.time();
  outcome.setup_seconds = clock.watch.seconds();
  run_loop(simulation, timetable, recorder, clock, outcome);
  outcome.step_seconds = clock.watch.seconds() - outcome.setup_seconds;
  outcome.steps = simulation.step() - first_step;
  outcome.duration = simulation.time() - first_time;

  recorder.save(simulation.frame());
  recorder.finish(timetable.rdf.empty() ? PairHistogram{} : simulation.pair_histogram(), outcome);
  outcome.list_builds = simulation.list_builds();
  outcome.device_bytes = simulation.device_bytes();
  outcome.total_seconds = clock.watch.seconds();
  recorder.close(setup, outcome);
  // Last, so that the results are whole even if it does not fit.
  if (outcome.ending == Ending::completed && outcome.steps > 0 && clock.checkpoints != nullptr &&
      clock.checkpoints->wanted_at_end()) {
    write_checkpoint(*clock.checkpoints, simulation, recorder);
  }
  clock.ranks.wait_for_all();  // so that no rank's BlowUp cuts the first one's writing short
  return outcome;
}

std::string closing_words(const dlpoly::Job& job, const Paths& paths, const Outcome& outcome) {
  const std::string folder = printable(paths.folder.lexically_normal().string());
  return fmt::format("{}\nWrote the results in {}\n", report(job, outcome),
                     folder.empty() ? "." : folder);
}

}  // namespace

dlpoly::Job job_for(const RunRequest& request) {
  const trace::Scope scope("read input");
  dlpoly::JobRequest shared = request.job;
  shared.ranks = request.device.ranks;
  dlpoly::Job job = dlpoly::read_job(shared);
  Settings& settings = job.settings;
  settings.precision = request.precision;
  settings.skin = request.skin.value_or(settings.skin);
  if (request.output) {
    job.schedule.output_to_screen = *request.output == "SCREEN";
    if (!job.schedule.output_to_screen) job.files.output = *request.output;
  }
  const uint64_t step_of_config = settings.start.step;
  if (job.continues) read_revold(job);
  if (settings.start.step != step_of_config) end_no_earlier_than_start(job);
  return job;
}

std::string run_job(const RunRequest& request, const Console& console) {
  const Stopwatch clock;
  dlpoly::Job job = job_for(request);
  if (job.replicates_only) {
    for (const std::string& warning : job.warnings) console.tell("warning", warning);
    return replicate(job, request, console);
  }
  Baselines baselines = read_baselines(job);
  const Paths paths(job, request.out);
  const CheckpointReader* checkpoint = earlier_run(job, paths, request.checkpoints);
  if (request.adjust) request.adjust(job);
  const Timetable timetable(job, request.device);
  check_vaf_memory(job, timetable, request.device);
  Simulation simulation(job.system, job.settings, request.device, checkpoint);
  std::optional<uint64_t> resumed;
  if (checkpoint != nullptr) {
    resumed = simulation.step();
    if (timetable.last < *resumed + (saved_sample_step(*checkpoint) < *resumed ? 1 : 0)) {
      checkpoint->refuse(fmt::format("it is of step {}, but the run ends at step {}; raise steps",
                                     *resumed, timetable.last));
    }
  }
  job.warnings.insert(job.warnings.end(), simulation.warnings().begin(),
                      simulation.warnings().end());

  prepare_paths(paths, job, timetable);
  const std::string replicas = resumed ? "" : replicate(job, request, console);
  // The simulation has its own copy, and these can be large.
  job.system.configuration.positions = std::vector<Vec3d>();
  job.system.configuration.velocities = std::vector<Vec3d>();

  const StopSignals signals;
  const EarlierOutputs earlier =
      take_over_outputs(paths, job, timetable, checkpoint, {simulation.step(), simulation.time()});
  Setup setup{request.device,    simulation.degrees_of_freedom(),
              simulation.skin(), notes_on(job, timetable, resumed),
              request.appendix,  simulation.domains()};
  setup.notes.insert(setup.notes.end(), earlier.notes.begin(), earlier.notes.end());
  for (const std::string& warning : job.warnings) console.tell("warning", warning);
  for (const std::string& note : setup.notes) console.tell("note", note);
  console.tell_device(request.device);

  Recorder recorder(job, timetable, paths, earlier, setup, std::move(baselines));
  if (checkpoint != nullptr) {
    recorder.restore(*checkpoint);
    const KeptSums kept{simulation.pair_histogram().frames > 0, recorder.has_zdensity(),
                        recorder.has_vaf()};
    for (const std::string& note : set_aside_distributions(paths, job, kept))
      console.tell("note", note);
  }
  const Outcome outcome =
      complete(simulation, timetable, recorder, setup,
               {clock, job.schedule.seconds_allowed, request.checkpoints, job.ranks});
  for (const std::string& warning : outcome.warnings) console.tell("warning", warning);
  if (outcome.ending == Ending::blow_up) {
    throw BlowUp(fmt::format("{} The last good configuration, of step {}, is in {}",
                             outcome.message, outcome.last.step,
                             paths.revcon.lexically_normal().string()));
  }
  if (outcome.ending != Ending::completed) {
    console.tell("warning", outcome.message + "; 'restart' continues from REVCON and REVIVE" +
                                (request.checkpoints != nullptr ? ", and --resume exactly" : ""));
  }
  return closing_words(job, paths, outcome) + replicas;
}

}  // namespace tercet::md::output
