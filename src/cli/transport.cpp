#include <CLI/CLI.hpp>
#include <array>
#include <limits>
#include <memory>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/crash_guard.hpp"
#include "cli/instruments.hpp"
#include "cli/tune.hpp"
#include "core/io/output_folder.hpp"
#include "core/progress.hpp"
#include "transport/geant4/load.hpp"
#include "transport/input/field_table.hpp"
#include "transport/run.hpp"
#include "transport/scoring/arrays.hpp"
#include "transport/scoring/report.hpp"
#include "transport/scoring/summary.hpp"
#include "transport/tuning.hpp"
#include "transport/units.hpp"

namespace tercet::cli {
namespace {

using namespace transport;

constexpr std::array specs{
    OptionSpec{"particle", "e-|e+|gamma", "The primary particle"},
    OptionSpec{"energy", "E", "Its kinetic energy, such as 662keV or 10GeV"},
    OptionSpec{"position", "X,Y,Z", "Where it starts, such as -22cm,0,0"},
    OptionSpec{"direction", "X,Y,Z|isotropic", "Which way it goes"},
    OptionSpec{"events", "N", "How many primaries"},
    OptionSpec{"field", "BX,BY,BZ", "A uniform magnetic field (default: none)"},
    OptionSpec{"field-map", "FILE", "Or a table of r z Br Bz [Bphi], or of x y z Bx By Bz"},
    OptionSpec{"cut", "L", "Range cut, where no region has its own (default: 0.7 mm)"},
    OptionSpec{"seed", "S", "Of the random numbers (default: 1)"},
    OptionSpec{"depth", "BINS,FROM,TO",
               "The depth profile, from the gun (default: across the detector)"},
    OptionSpec{"max-substeps", "N", "Chords of the helix in one step (default: 10)"},
    OptionSpec{"woodcock", "auto|off",
               "Photons hop over boundaries where a rule says that it pays (default: auto)"},
    OptionSpec{"track-order", "none|type|material|volume|energy",
               "How tracks are lined up; never changes the results (default: automatic)"},
    OptionSpec{"queue-size", "N",
               "Tracks in flight; never changes the results (default: automatic)"},
};

auto quantity(std::span<const Unit> units) {
  return [=](std::string_view text) { return parse_quantity(text, units); };
}

auto count(uint64_t least, uint64_t most) {
  return [=](std::string_view text) { return parse_count(text, least, most); };
}

auto vector(std::span<const Unit> units, std::string_view form = "three values X,Y,Z") {
  return [=](std::string_view text) {
    const auto items = parse_list(text, 3, form);
    const auto read = quantity(units);
    return Vec3d{read(items[0]), read(items[1]), read(items[2])};
  };
}

Particle parse_particle(std::string_view text) {
  for (const Particle particle : {Particle::electron, Particle::positron, Particle::photon}) {
    if (text == name_of(particle)) return particle;
  }
  throw InputError(fmt::format("unknown particle '{}', expected e-, e+ or gamma", text));
}

std::optional<Vec3d> parse_direction(std::string_view text) {
  if (text == "isotropic") return std::nullopt;
  return vector({}, "three numbers X,Y,Z or 'isotropic'")(text);
}

DepthAxis parse_depth(std::string_view text) {
  const auto items = parse_list(text, 3, "BINS,FROM,TO");
  return {static_cast<uint32_t>(parse_count(items[0], 1, max_depth_bins)),
          parse_quantity(items[1], length_units), parse_quantity(items[2], length_units)};
}

bool parse_woodcock(std::string_view text) {
  if (text == "auto" || text == "off") return text == "auto";
  throw InputError(fmt::format("found '{}', expected auto or off", text));
}

Settings settings_from(const Options& options) {
  Settings s;
  s.gun = {options.get("particle", parse_particle), options.get("energy", quantity(energy_units)),
           options.get("position", vector(length_units)),
           options.get("direction", parse_direction)};
  s.events = static_cast<uint32_t>(options.get("events", count(1, max_events)));
  s.field = options.get("field", vector(field_units), s.field);
  s.seed = options.get("seed", count(0, std::numeric_limits<uint64_t>::max()), s.seed);
  s.depth = options.get("depth", parse_depth, s.depth);
  s.max_substeps = options.get("max-substeps", count(least_substeps, 1000), s.max_substeps);
  s.woodcock = options.get("woodcock", parse_woodcock, s.woodcock);
  check(s);
  if (options.has("field-map")) {
    if (options.has("field")) throw InputError("give --field or --field-map, not both");
    const auto fields = std::make_shared<Fields>();
    fields->maps.push_back(read_field_map(options.path("field-map")));
    s.maps = fields;
  }
  return s;
}

/// The parameters that have options of their own.
Json given_values(const Options& options) {
  Json given;
  if (options.has("queue-size"))
    given["queue_size"] = options.get("queue-size", count(1, max_queue_size));
  if (options.has("track-order"))
    given["track_order"] = name_of(options.get("track-order", parse_track_order));
  return given;
}

RunRecord record_from(const Options& options) {
  RunRecord record{options.path("geometry"),
                   options.get("cut", quantity(length_units), default_cut), options.device()};
  if (options.has("field-map")) record.field_map = options.path("field-map");
  return record;
}

Model load(const RunRecord& record) {
  const trace::Scope scope("load geometry and physics");
  const CrashGuard guard(record.geometry.string() +
                         ": Geant4 crashed on this file; check it against the GDML schema");
  return load_gdml(record.geometry, record.cut);
}

void tune_transport(const Options& options, const Tuner& tuner) {
  const Settings settings = settings_from(options);
  const Json given = given_values(options);
  const RunRecord record = record_from(options);
  const Model model = load(record);
  tuner.tune(options, record.device, tuning_problem(model, settings, record.device), given,
             tuning_trial(model, settings, record.device), "events/s");
}

void run_transport(const Options& options) {
  const Stopwatch clock;
  const Settings asked = settings_from(options);
  const Json given = given_values(options);
  RunRecord record = record_from(options);
  Instruments instruments(options, record.device, "transport");
  record.appendix = instruments.appendix();
  const Model model = load(record);
  const tune::Choice choice =
      instruments.choose(tuning_problem(model, asked, record.device), given);
  const Settings settings = complete(with_choice(asked, choice), model, record.device);
  OutputFolder folder(options.output_folder());
  record.setup_seconds = clock.seconds();

  for (const auto& warning : model.warnings) tell("warning", warning);
  tell_device(record.device);
  ProgressBar bar(settings.events, "events");
  const Results results =
      run(model, settings, record.device, [&](uint64_t done) { bar.update(done); });
  bar.finish();
  for (const auto& warning : kill_warnings(results)) tell("warning", warning);
  std::fputs(report(results).c_str(), stdout);

  write_arrays(folder.draft("transport.h5"), results);
  record.total_seconds = clock.seconds();
  write_summary(folder.draft("summary.json"), model, record, results);
  if (const auto backup = folder.publish())
    tell("note", "earlier results moved to " + backup->string());
  instruments.print_profile();
  fmt::print("\nWrote summary.json and transport.h5 in {}\n",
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
  const auto options = std::make_shared<Options>(command, specs);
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
