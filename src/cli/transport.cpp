#include <CLI/CLI.hpp>
#include <memory>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/crash_guard.hpp"
#include "cli/instruments.hpp"
#include "cli/transport_options.hpp"
#include "cli/tune.hpp"
#include "core/io/output_folder.hpp"
#include "core/progress.hpp"
#include "core/stop_signals.hpp"
#include "transport/geant4/load.hpp"
#include "transport/geant4/root_tables.hpp"
#include "transport/input/field_table.hpp"
#include "transport/listed_run.hpp"
#include "transport/scoring/arrays.hpp"
#include "transport/scoring/hit_writer.hpp"
#include "transport/scoring/report.hpp"
#include "transport/tuning.hpp"

namespace tercet::cli {
namespace {

using namespace transport;

MarkedModel load(const RunRecord& record) {
  const trace::Scope scope("load geometry and physics");
  const CrashGuard guard(record.geometry.string() +
                         ": Geant4 crashed on this file; check it against the GDML schema");
  return load_marked_gdml(record.geometry, record.cut);
}

void tune_transport(const Options& options, const Tuner& tuner) {
  if (options.has("primaries"))
    throw InputError(
        "tuning takes no --primaries; give a gun with about the energy of their events");
  const Settings settings = settings_from(options);
  const Json given = given_values(options);
  const RunRecord record = record_from(options);
  const Model model = load(record).model;
  tuner.tune(options, record.device, tuning_problem(model, settings, record.device), given,
             tuning_trial(model, settings, record.device), "events/s");
}

/// A run's inputs, read and checked.
struct Job {
  Model model;
  Settings settings;
  std::optional<PrimaryCensus> primaries;
  Recording recording;
};

Job prepare(const Options& options, Settings settings, const RunRecord& record) {
  MarkedModel marked = load(record);
  Job job{std::move(marked.model), std::move(settings)};
  if (record.hits) {
    job.recording = recording_for(record.hits->settings, job.model, marked.sensitive);
    wall_off(job.recording, job.model);
  }
  if (options.has("primaries")) {
    const auto events = options.has("events") ? std::optional(job.settings.events) : std::nullopt;
    job.primaries = survey_primaries(options.path("primaries"), job.model, events);
    job.settings.gun = stand_in_gun(*job.primaries, job.model);
    job.settings.events = static_cast<uint32_t>(job.primaries->events.size());
    for (const auto& warning : job.primaries->warnings()) job.model.warnings.push_back(warning);
  }
  return job;
}

Results run_with_hits(const Job& job, const Feed& feed, RunRecord& record, OutputFolder& folder,
                      const Progress& progress) {
  HitRecord& hits = *record.hits;
  const auto open = hits.format == "root" ? root_tables : hdf5_tables;
  // A run that is stopped has to remove its draft, which may be large.
  const StopSignals signals;
  HitWriter writer(job.model, job.recording, job.settings.events, open(folder.draft(hits.file())));
  const auto write = [&](std::span<const Primary> primaries, const Harvest& harvest) {
    if (StopSignals::received())
      throw std::runtime_error("stopped by a signal; nothing is written");
    writer.add(primaries, harvest);
  };
  Results results =
      run_listed(job.model, job.settings, record.device, feed, job.recording, write, progress);
  hits.count = writer.close();
  for (std::size_t i = 0; i < job.model.labels.size(); ++i) {
    if (job.recording.roles[i].watched) hits.volumes.push_back(job.model.labels[i].name);
  }
  return results;
}

Results run_job(Job& job, RunRecord& record, OutputFolder& folder, const Progress& progress) {
  if (!job.primaries && !record.hits) return run(job.model, job.settings, record.device, progress);
  // The gun's energy sets the scale of the tallies, which has to hold the largest event.
  if (job.primaries)
    job.settings.gun.energy = std::max(job.settings.gun.energy, job.primaries->most_energy);
  const Feed feed = job.primaries ? file_feed(job.primaries->file, job.model, job.settings.seed)
                                  : gun_feed(job.model, job.settings);
  Results results =
      record.hits ? run_with_hits(job, feed, record, folder, progress)
                  : run_listed(job.model, job.settings, record.device, feed, {}, {}, progress);
  results.primaries = std::move(job.primaries);
  return results;
}

void run_transport(const Options& options) {
  const Stopwatch clock;
  const Settings asked = settings_from(options);
  const Json given = given_values(options);
  RunRecord record = record_from(options);
  Instruments instruments(options, record.device, "transport");
  record.appendix = instruments.appendix();
  Job job = prepare(options, asked, record);
  const tune::Choice choice =
      instruments.choose(tuning_problem(job.model, job.settings, record.device), given);
  job.settings = complete(with_choice(job.settings, choice), job.model, record.device);
  OutputFolder folder(options.output_folder());
  record.setup_seconds = clock.seconds();

  for (const auto& warning : job.model.warnings) tell("warning", warning);
  if (asked.maps) tell("field map", describe(asked.maps->maps.front()));
  tell_device(record.device);
  ProgressBar bar(job.settings.events, "events");
  const Results results = run_job(job, record, folder, [&](uint64_t done) { bar.update(done); });
  bar.finish();
  for (const auto& warning : kill_warnings(results)) tell("warning", warning);
  std::fputs(report(results).c_str(), stdout);

  write_arrays(folder.draft("transport.h5"), results);
  record.total_seconds = clock.seconds();
  write_summary(folder.draft("summary.json"), job.model, record, results);
  for (const char* name : {"hits.h5", "hits.root"}) folder.supersede(name);
  if (const auto backup = folder.publish())
    tell("note", "earlier results moved to " + backup->string());
  instruments.print_profile();
  const auto& hits = record.hits;
  fmt::print(
      "\nWrote {}summary.json and transport.h5 in {}\n",
      hits ? fmt::format("{} ({} {}), ", hits->file(), hits->count, hits->settings.kind()) : "",
      printable(options.output_folder().string()));
}

}  // namespace

void add_transport_command(CLI::App& parent, const Tuner* tuner) {
  CLI::App& command =
      *parent.add_subcommand("transport", "Electrons, positrons and photons in a GDML detector");
  command.footer(
      "Bare numbers are MeV, mm and tesla. For example:\n"
      "tercet transport examples/calorimeter.gdml --particle e- --energy 10GeV "
      "--position -22cm,0,0 --direction 1,0,0 --events 100");
  const auto file = std::make_shared<std::string>();
  command
      .add_option("FILE", *file,
                  "A GDML file, or a TOML file of options that names one as 'geometry'")
      ->required()
      ->type_name("");
  const auto options = std::make_shared<Options>(command, transport_specs());
  command.callback([=] {
    if (CLI::detail::to_lower(*file).ends_with(".toml")) {
      options->read_toml(*file, "geometry");
    } else {
      options->set("geometry", *file, "FILE");
    }
    tuner != nullptr ? tune_transport(*options, *tuner) : run_transport(*options);
  });
}

}  // namespace tercet::cli
