#include "cli/transport_options.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "core/io/summary.hpp"
#include "core/io/words.hpp"
#include "transport/geant4/load.hpp"
#include "transport/input/field_table.hpp"
#include "transport/units.hpp"

namespace tercet::cli {
namespace {

using namespace transport;

constexpr std::array specs{
    OptionSpec{"particle", "e-|e+|gamma", "The primary particle"},
    OptionSpec{"energy", "E", "Its kinetic energy, such as 662keV or 10GeV"},
    OptionSpec{"position", "X,Y,Z", "Where it starts, such as -22cm,0,0"},
    OptionSpec{"direction", "X,Y,Z|isotropic", "Which way it goes"},
    OptionSpec{"primaries", "FILE",
               "Events from a HepMC3 or HepMC2 ASCII file, in place of that gun"},
    OptionSpec{"events", "N", "How many (default with --primaries: all)"},
    OptionSpec{"field", "BX,BY,BZ", "A uniform magnetic field (default: none)"},
    OptionSpec{"field-map", "FILE", "Or a table of r z Br Bz [Bphi], or of x y z Bx By Bz"},
    OptionSpec{"hits", "cells|steps", "Write sums for each sensitive cell, or every step in one"},
    OptionSpec{"sensitive", "NAME,...", "Volumes, besides those that the GDML file marks SensDet"},
    OptionSpec{"time-bins", "N,WIDTH",
               "Split the sums by time, such as 10,25ns (default: one bin)"},
    OptionSpec{"birks", "KB|MATERIAL=KB,...", "Quench the sums by Birks' law, with kB in mm/MeV"},
    OptionSpec{"hits-format", "hdf5|root", "For hits.h5 or hits.root (default: hdf5)"},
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

/// Gives true for the first of two words, and false for the second.
auto either(std::string_view first, std::string_view second) {
  return [=](std::string_view text) {
    if (text == first || text == second) return text == first;
    throw InputError(fmt::format("found '{}', expected {} or {}", text, first, second));
  };
}

std::vector<std::string> parse_items(std::string_view text) {
  const auto items =
      parse_list(text, 1 + static_cast<std::size_t>(std::ranges::count(text, ',')), "");
  if (std::ranges::any_of(items, &std::string_view::empty))
    throw InputError(fmt::format("found '{}', expected a list with no empty item", text));
  return {items.begin(), items.end()};
}

TimeAxis parse_time_bins(std::string_view text) {
  const auto items = parse_list(text, 2, "N,WIDTH");
  const TimeAxis axis{static_cast<uint32_t>(parse_count(items[0], 1, max_time_bins)),
                      parse_quantity(items[1], time_units)};
  if (axis.width >= 1e-6 && axis.width <= 1e12) return axis;
  throw InputError(fmt::format("found '{}', expected a width from 0.001 ps to 1000 s", items[1]));
}

std::map<std::string, double> parse_birks(std::string_view text) {
  std::map<std::string, double> constants;
  for (const std::string& item : parse_items(text)) {
    const std::size_t equals = item.rfind('=');
    const bool named = equals != std::string::npos;
    const std::string material(named ? trimmed(std::string_view(item).substr(0, equals)) : "");
    const double constant = parse_quantity(item.substr(named ? equals + 1 : 0), birks_units);
    if (constant < 0 || constant > 1e3)
      throw InputError(fmt::format("found '{}', expected 0 to 1000 mm/MeV", item));
    if (!constants.emplace(material, constant).second)
      throw InputError(fmt::format("found '{}', expected one constant for each material", text));
  }
  return constants;
}

void refuse(const Options& options, std::initializer_list<const char*> names,
            std::string_view why) {
  for (const char* name : names) {
    if (options.has(name)) throw InputError(fmt::format("--{} {}", name, why));
  }
}

std::optional<HitRecord> hits_from(const Options& options) {
  if (!options.has("hits")) {
    refuse(options, {"sensitive", "time-bins", "birks", "hits-format"}, "needs --hits cells|steps");
    return std::nullopt;
  }
  HitSettings s{.steps = !options.get("hits", either("cells", "steps"))};
  if (s.steps)
    refuse(options, {"time-bins", "birks"},
           "is for --hits cells; steps have their own times and lengths");
  s.sensitive = options.get("sensitive", parse_items, s.sensitive);
  s.times = options.get("time-bins", parse_time_bins, s.times);
  s.birks = options.get("birks", parse_birks, s.birks);
  return HitRecord{s, options.get("hits-format", either("hdf5", "root"), true) ? "hdf5" : "root"};
}

}  // namespace

std::span<const OptionSpec> transport_specs() { return specs; }

Settings settings_from(const Options& options) {
  Settings s;
  const bool has_gun = !options.has("primaries");
  if (has_gun) {
    s.gun = {options.get("particle", parse_particle), options.get("energy", quantity(energy_units)),
             options.get("position", vector(length_units)),
             options.get("direction", parse_direction)};
  } else {
    refuse(options, {"particle", "energy", "position", "direction"},
           "is for the gun, which --primaries replaces");
  }
  if (has_gun || options.has("events"))
    s.events = static_cast<uint32_t>(options.get("events", count(1, max_events)));
  s.field = options.get("field", vector(field_units), s.field);
  s.seed = options.get("seed", count(0, std::numeric_limits<uint64_t>::max()), s.seed);
  s.depth = options.get("depth", parse_depth, s.depth);
  s.max_substeps = options.get("max-substeps", count(least_substeps, 1000), s.max_substeps);
  s.woodcock = options.get("woodcock", either("auto", "off"), s.woodcock);
  if (has_gun) check(s);
  if (options.has("field-map")) {
    if (options.has("field")) throw InputError("give --field or --field-map, not both");
    const auto fields = std::make_shared<Fields>();
    fields->maps.push_back(read_field_map(options.path("field-map")));
    s.maps = fields;
  }
  return s;
}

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
  if (options.has("primaries")) record.primaries = options.path("primaries");
  record.hits = hits_from(options);
  return record;
}

}  // namespace tercet::cli
