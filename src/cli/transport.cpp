#include <CLI/CLI.hpp>
#include <memory>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/crash_guard.hpp"
#include "cli/instruments.hpp"
#include "cli/transport_files.hpp"
#include "cli/transport_options.hpp"
#include "cli/tune.hpp"
#include "core/progress.hpp"
#include "core/stop_signals.hpp"
#include "transport/geant4/load.hpp"
#include "transport/input/field_table.hpp"
#include "transport/listed_run.hpp"
#include "transport/scoring/report.hpp"
#include "transport/sharing/stopped.hpp"
#include "transport/tuning.hpp"

namespace tercet::cli {
namespace {

using namespace transport;

MarkedModel load_afresh(const RunRecord& record) {
  MarkedModel marked;
  guard_against_crash(
      record.geometry.string() + ": Geant4 crashed on this file; check it against the GDML schema",
      [&] { marked = load_marked_gdml(record.geometry, record.cut); });
  return marked;
}

/// Geant4 never forgets a material, so each load is slower than the last. A host's runs of one
/// detector therefore share a load.
MarkedModel load(const RunRecord& record) {
  const trace::Scope scope("load geometry and physics");
  if (Host::current == nullptr) return load_afresh(record);
  static std::tuple<std::filesystem::path, double, std::string> last_request;
  static MarkedModel last;
  const std::tuple request{record.geometry, record.cut, digest_of_gdml(record.geometry)};
  if (request != last_request) {
    last = load_afresh(record);
    last_request = request;
  }
  return last;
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

/// The first rank reads the file for all.
void take_primaries(const Options& options, const comm::Group& ranks, TransportJob& job) {
  if (ranks.first()) {
    const auto events = options.has("events") ? std::optional(job.settings.events) : std::nullopt;
    job.primaries = survey_primaries(options.path("primaries"), job.model, events);
    job.settings.gun = stand_in_gun(*job.primaries, job.model);
    job.settings.events = static_cast<uint32_t>(job.primaries->events.size());
    for (const auto& warning : job.primaries->warnings()) job.model.warnings.push_back(warning);
  }
  ranks.broadcast(job.settings.gun);
  ranks.broadcast(job.settings.events);
}

TransportJob prepare(const Options& options, Settings settings, RunRecord& record) {
  MarkedModel marked = load(record);
  record.geometry_digest = marked.digest;
  TransportJob job{std::move(marked.model), std::move(settings)};
  if (record.hits) {
    job.recording = recording_for(record.hits->settings, job.model, marked.sensitive);
    wall_off(job.recording, job.model);
    for (std::size_t i = 0; i < job.model.labels.size(); ++i) {
      if (job.recording.roles[i].watched) record.hits->volumes.push_back(job.model.labels[i].name);
    }
  }
  if (options.has("primaries")) take_primaries(options, record.device.ranks, job);
  return job;
}

/// The gun's energy sets the scale of the tallies, which has to hold the largest event.
void hold_largest_event(TransportJob& job, const comm::Group& ranks) {
  double& energy = job.settings.gun.energy;
  if (job.primaries) energy = std::max(energy, job.primaries->most_energy);
  ranks.broadcast(energy);
}

Results run_job(const TransportJob& job, const RunRecord& record, TransportFiles& files) {
  const Device& device = record.device;
  Keeping& keeping = files.keeping();
  const Ledger& ledger = keeping.ledger;
  const uint64_t events = job.settings.events - ledger.events.size() + ledger.events_left();
  ProgressBar bar(events, "events", device.ranks.first() && events > 0);
  const Progress progress = [&](uint64_t done) { bar.update(done); };
  const auto from_list = [&] {
    const Feed feed = job.primaries ? file_feed(job.primaries->file, job.model, job.settings.seed)
                                    : gun_feed(job.model, job.settings);
    return run_listed(job.model, job.settings, device, feed, job.recording,
                      std::bind_front(&TransportFiles::add_hits, &files), progress, &keeping);
  };
  Results results = record.primaries.empty() && !record.hits
                        ? run(job.model, job.settings, device, progress, &keeping)
                        : from_list();
  bar.finish();
  return results;
}

void run_transport(const Options& options) {
  const Stopwatch clock;
  const Settings asked = settings_from(options);
  const Json given = given_values(options);
  RunRecord record = record_from(options);
  const comm::Group& ranks = record.device.ranks;
  expect_results(options.output_folder());
  Instruments instruments(options, record.device, "transport");
  record.appendix = instruments.marked_appendix();
  instruments.checkpoints().open(options.output_folder());
  TransportJob job = prepare(options, asked, record);
  const tune::Choice choice =
      instruments.choose(tuning_problem(job.model, job.settings, record.device), given);
  job.settings = complete(with_choice(job.settings, choice), job.model, record.device);
  hold_largest_event(job, ranks);
  TransportFiles files(job, record, options.output_folder(), instruments.checkpoints());
  record.setup_seconds = clock.seconds();

  const StopSignals signals;
  for (const auto& warning : job.model.warnings) tell("warning", warning);
  if (asked.maps) tell("field map", describe(asked.maps->maps.front()));
  tell_device(record.device);
  Results results = [&] {
    try {
      return run_job(job, record, files);
    } catch (const Stopped&) {
      instruments.finish();
      throw;
    }
  }();
  results.primaries = std::move(job.primaries);
  if (ranks.first()) {
    for (const auto& warning : kill_warnings(results)) tell("warning", warning);
    print(report(results));
  }
  files.finish(std::move(results), clock);
  instruments.print_profile();
  const auto& hits = record.hits;
  print(fmt::format(
      "\nWrote {}summary.json and transport.h5 in {}\n",
      hits ? fmt::format("{} ({} {}), ", hits->file(), hits->count, hits->settings.kind()) : "",
      printable(options.output_folder().string())));
}

}  // namespace

void add_transport_command(CLI::App& parent, const Tuner* tuner) {
  CLI::App& command =
      *parent.add_subcommand("transport", "Electrons, positrons and photons in a GDML detector");
  command.footer(
      "Bare numbers are MeV, mm and tesla. For example:\n"
      "tercet example calorimeter\n"
      "tercet transport calorimeter/calorimeter.gdml --particle e- --energy 10GeV "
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
