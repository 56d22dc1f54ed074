#include <fmt/format.h>

#include <algorithm>

#include "core/io/encoding.hpp"
#include "core/io/text.hpp"
#include "md/dlpoly/new_control_materials.hpp"
#include "md/dlpoly/new_control_words.hpp"
#include "md/dlpoly/numbers.hpp"

namespace tercet::md::dlpoly {
namespace {

using enum Range;

constexpr Quantity length{"a length", "ang"}, duration{"a time", "ps"}, rate{"a rate", "ps^-1"};
constexpr Quantity pressure{"a pressure", "katm"}, inverse_length{"an inverse length", "ang^-1"};
/// dlpoly-py writes this one with no unit.
constexpr Quantity bin_width{"a length", "ang", true};

constexpr std::string_view separators = "[]&=";

std::string_view without_comment(std::string_view line) {
  return trimmed(line.substr(0, line.find_first_of("#!")));
}

/// All that follows the key, with its blanks, commas and case.
std::string_view text_value(const Record& record) {
  std::string_view rest = without_comment(record.text());
  take_word(rest);
  return trimmed(rest);
}

void classify(Control& control, KeyedValues& values, Record record) {
  using namespace new_style;
  std::string key = lower_case(record.peek());
  if (key.starts_with("ewald_")) key.replace(0, 5, "spme");
  const Feature* const feature = find_keyword(refused, key);
  const Feature* const output = find_keyword(missing_outputs, key);
  const bool is_file =
      key.starts_with("io_file_") && set_file_name(control, key.substr(8), text_value(record));
  if (!is_file && feature == nullptr && output == nullptr &&
      find_keyword(supported, key) == nullptr && find_keyword(ignored, key) == nullptr) {
    auto known = keywords_of(supported, refused, missing_outputs, ignored);
    known.insert(known.end(),
                 {"io_file_config", "io_file_field", "io_file_output", "io_file_statis",
                  "io_file_history", "io_file_revcon", "io_file_tabvdw", "io_file_tabeam"});
    record.expected(suggestion(key, known));
  }
  record.take();
  if (feature != nullptr && !is_off(record)) record.unsupported(feature->meaning);
  if (output != nullptr && !is_off(record))
    warn_of_missing_output(control, record, output->meaning);
  values.add(key, std::move(record));
}

KeyedValues read_lines(TextFile& file, Control& control) {
  KeyedValues values(file.name());
  while (std::optional<Record> record = Record::next(file, separators)) {
    const bool is_title = matches(record->peek(), "title");
    while (!is_title && without_comment(file.line()).ends_with('&')) {
      if (!file.next_filled_line()) file.fail_at_end("the rest of a line that ends with &");
      record->append(Record(file, separators));
    }
    classify(control, values, std::move(*record));
  }
  return values;
}

std::array<uint32_t, 3> take_three_counts(Record& record, uint64_t most) {
  std::array<uint32_t, 3> counts{};
  for (uint32_t& count : counts) count = static_cast<uint32_t>(record.count("a count", 1, most));
  expect_end(record);
  return counts;
}

void read_start(KeyedValues& values, Control& control) {
  constexpr auto restarts = std::to_array<Keyword<Restart>>({
      {"clean", Restart::clean},
      {"continue", Restart::continued},
      {"rescale", Restart::rescale_velocities},
      {"noscale", Restart::keep_velocities},
  });
  if (Record* const record = values.find("restart")) {
    control.restart = record->choose(restarts).meaning;
  }
  Record* const seed = values.find("random_seed");
  control.settings.seed = seed != nullptr ? take_seed(*seed) : mixed_seed({1, 2, 3});
  if (Record* const record = values.find("nfold")) {
    control.nfold = take_three_counts(*record, max_nfold);
  }
  control.atom_order =
      values.flag("ignore_config_indices") ? AtomOrder::as_written : AtomOrder::by_index_if_valid;
}

void read_steps(KeyedValues& values, Settings& settings, std::optional<uint64_t> steps) {
  const double timestep = values.quantity("timestep", duration, not_negative).value_or(0);
  values.run_units.timestep = settings.timestep = timestep > 0 ? timestep : default_timestep;
  if (!steps) values.require("time_run");
  settings.last_step = steps.value_or(values.steps("time_run").value_or(0));
  if (timestep == 0 && settings.last_step > 0) {
    values.require("timestep").fail("found 0, expected a time above 0");
  }
  if (!values.flag("timestep_variable")) return;
  auto& [least, most, longest] = settings.variable_timestep.emplace();
  least = values.quantity("timestep_variable_min_dist", length, positive).value_or(least);
  most = values.quantity("timestep_variable_max_dist", length, positive).value_or(most);
  longest = values.quantity("timestep_variable_max_delta", duration, not_negative).value_or(0);
  if (longest == 0) longest = infinity;
}

Equilibration read_equilibration(KeyedValues& values) {
  return {values.steps("time_equilibration").value_or(0),
          values.steps("rescale_frequency", any).value_or(0),
          values.steps("regauss_frequency", any).value_or(0),
          values.quantity("equilibration_force_cap", {"a force", "k_b.temp/ang"}, not_negative)
              .value_or(0)};
}

Mat3d read_pressure(KeyedValues& values) {
  values.exclude("pressure_tensor", "pressure_hydrostatic");
  values.exclude("pressure_perpendicular", "pressure_hydrostatic");
  values.exclude("pressure_perpendicular", "pressure_tensor");
  std::array<double, 6> entries{};
  if (values.quantities("pressure_tensor", pressure, any, entries) ||
      values.quantities("pressure_perpendicular", pressure, any, std::span(entries).first(3))) {
    return symmetric_matrix(entries);
  }
  return scalar_matrix(values.quantity("pressure_hydrostatic", pressure, any).value_or(0));
}

void read_cell_freedom(KeyedValues& values, Ensemble& ensemble) {
  constexpr auto freedoms = std::to_array<Keyword<CellFreedom>>({
      {"off", CellFreedom::all},
      {"area", CellFreedom::height},
      {"tension", CellFreedom::lengths},
      {"surface", CellFreedom::lengths},
      {"ortho|rhombic", CellFreedom::lengths},
  });
  Record* const record = values.find("ensemble_semi_isotropic");
  if (record == nullptr) return;
  const auto& [word, freedom] = record->choose(freedoms);
  const bool tied = freedom == CellFreedom::lengths && values.flag("ensemble_semi_orthorhombic");
  ensemble.freedom = tied ? CellFreedom::lengths_tied_xy : freedom;
  if (word == "tension" || word == "surface") {
    ensemble.surface_tension =
        values.required_quantity("ensemble_tension", {"a surface tension", "dyn/cm"}, any);
  }
}

void read_coupling_strengths(KeyedValues& values, Ensemble& ensemble) {
  const auto strength = [&](std::string_view key, const Quantity& kind) {
    return values.required_quantity(key, kind, positive);
  };
  const bool barostat = ensemble.has_barostat();
  if (ensemble.coupling == Coupling::langevin) {
    ensemble.thermostat_friction = strength("ensemble_thermostat_friction", rate);
    if (barostat) ensemble.barostat_friction = strength("ensemble_barostat_friction", rate);
  } else if (ensemble.coupling != Coupling::evans) {
    ensemble.thermostat_time = strength("ensemble_thermostat_coupling", duration);
    if (barostat) ensemble.barostat_time = strength("ensemble_barostat_coupling", duration);
  }
  if (ensemble.coupling != Coupling::andersen) return;
  constexpr std::string_view key = "ensemble_thermostat_softness";
  ensemble.softness = values.number(key, not_negative).value_or(0);
  if (ensemble.softness > 1) {
    values.require(key).fail(fmt::format("found {:g}, expected 0 to 1", ensemble.softness));
  }
}

void read_ensemble(KeyedValues& values, Control& control) {
  Ensemble& ensemble = control.settings.ensemble;
  values.run_units.temperature = ensemble.temperature =
      values.quantity("temperature", {"a temperature", "K"}, not_negative).value_or(0);
  ensemble.pressure = read_pressure(values);
  ensemble.fixed_centre_of_mass = values.flag("fixed_com", true);
  Record& record = values.require("ensemble");
  control.ensemble_place = record.place();
  ensemble.kind = take_ensemble_kind(record);
  if (ensemble.kind == EnsembleKind::nve) return;
  ensemble.coupling = take_coupling(values.require("ensemble_method"), ensemble.kind);
  read_coupling_strengths(values, ensemble);
  if (ensemble.kind == EnsembleKind::nst) read_cell_freedom(values, ensemble);
}

void read_vdw(KeyedValues& values, Control& control) {
  constexpr auto methods =
      std::to_array<Keyword<bool>>({{"tabulated", true}, {"direct", true}, {"off", false}});
  Interactions& interactions = control.settings.interactions;
  interactions.cutoff = values.required_quantity("cutoff", length, positive);
  control.cutoff_place = values.require("cutoff").place();
  interactions.vdw_cutoff = std::max(0.0, values.quantity("vdw_cutoff", length, any).value_or(0));
  interactions.vdw_force_shift = values.flag("vdw_force_shift");
  if (Record* const record = values.find("vdw_method")) {
    if (record->accept("spme") || record->accept("ewald")) {
      record->unsupported("Ewald sums of vdw terms");
    }
    control.vdw = record->choose(methods).meaning;
  }
  if (Record* const record = values.find("vdw_mix_method")) {
    control.mixing = take_mixing_rule(*record);
  }
}

void read_spme(KeyedValues& values, Control& control) {
  Electrostatics& ewald = control.settings.interactions.electrostatics;
  if (Record* const order = values.find("spme_nsplines")) {
    ewald.spline_order = take_spline_order(*order);
  }
  values.exclude("spme_alpha", "spme_precision");
  if (const auto alpha = values.quantity("spme_alpha", inverse_length, positive)) {
    ewald.alpha = *alpha;
    ewald.grid = take_three_counts(values.require("spme_kvec"), max_mesh_size);
    return;
  }
  Record* const precision = values.find("spme_precision");
  control.coulomb_precision = precision != nullptr ? take_precision(*precision) : 1e-6;
  for (const std::string_view key : {"spme_kvec", "coul_precision"}) {
    if (const Record* const unused = values.find(key)) {
      control.warnings.push_back(
          unused->remark("this has no effect: spme_precision sets the mesh"));
    }
  }
}

void read_coulomb(KeyedValues& values, Control& control) {
  using enum CoulombMethod;
  constexpr auto methods = std::to_array<Keyword<CoulombMethod>>({
      {"off", none},
      {"spme", spme},
      {"ewald", spme},
      {"pairwise", direct},
      {"dddp", distance_dependent},
      {"force_shifted", force_shifted},
      {"reaction_field", reaction_field},
  });
  Record* const record = values.find("coul_method");
  if (record == nullptr) return;
  if (record->accept("poisson")) record->unsupported("the Poisson solver");
  Electrostatics& coulomb = control.settings.interactions.electrostatics;
  coulomb.method = record->choose(methods).meaning;
  control.coulomb_place = record->place();
  control.coulomb_off = coulomb.method == none;
  coulomb.dielectric = values.number("coul_dielectric_constant", positive).value_or(1);
  if (coulomb.method == spme) read_spme(values, control);
  if (coulomb.method != force_shifted && coulomb.method != reaction_field) return;
  values.exclude("coul_damping", "coul_precision");
  coulomb.alpha = values.quantity("coul_damping", inverse_length, not_negative).value_or(0);
  Record* const precision = values.find("coul_precision");
  if (precision != nullptr && to_number(precision->peek()) != 0) {
    control.coulomb_precision = take_precision(*precision);
  }
}

void read_constraints(KeyedValues& values, Settings& settings) {
  settings.constraint_tolerance =
      values.quantity("shake_tolerance", length, positive).value_or(settings.constraint_tolerance);
  if (Record* const record = values.find("shake_max_iter")) {
    settings.constraint_iterations =
        static_cast<uint32_t>(record->count("a number of iterations", 1, INT32_MAX));
  }
}

std::optional<TrajectorySchedule> read_trajectory(KeyedValues& values) {
  constexpr auto keys = std::to_array<Keyword<int>>(
      {{"pos", 0}, {"pos-vel", 1}, {"pos-vel-force", 2}, {"compressed", 3}});
  if (!values.flag("traj_calculate")) return std::nullopt;
  Record* const key = values.find("traj_key");
  return TrajectorySchedule{values.steps("traj_start").value_or(0),
                            values.steps("traj_interval").value_or(1),
                            key != nullptr ? key->choose(keys).meaning : 0};
}

std::optional<DistributionSchedule> read_distribution(KeyedValues& values,
                                                      const std::string& name) {
  if (!values.flag(name + "_calculate")) return std::nullopt;
  return DistributionSchedule{values.steps(name + "_frequency").value_or(1),
                              values.flag(name + "_print", true),
                              values.quantity(name + "_binsize", bin_width, not_negative)
                                  .value_or(DistributionSchedule{}.bin_size)};
}

/// dlpoly-py writes a limit of 0 for none. The default time to close is a hundredth of the limit.
double read_seconds_allowed(KeyedValues& values) {
  const auto seconds = [&](std::string_view key) {
    return values.quantity(key, {"a time", "s"}, any).value_or(-1) / 1e12;
  };
  const double job = seconds("time_job");
  const double close = seconds("time_close");
  if (job <= 0) return infinity;
  return job - (close < 0 ? job / 100 : close);
}

void read_schedule(KeyedValues& values, Schedule& schedule) {
  schedule.print_interval = values.steps("print_frequency").value_or(0);
  schedule.statis_interval = values.steps("stats_frequency").value_or(0);
  schedule.dump_interval = values.steps("data_dump_frequency").value_or(schedule.dump_interval);
  schedule.stack_size = values.steps("stack_size").value_or(0);
  if (schedule.stack_size > max_stack_size) {
    values.require("stack_size")
        .fail(fmt::format("found {}, expected at most {}", schedule.stack_size, max_stack_size));
  }
  schedule.record_equilibration = values.flag("record_equilibration");
  schedule.statis_yaml = values.flag("io_statis_yaml");
  schedule.rdf_yaml = values.flag("io_rdf_yaml");
  schedule.trajectory = read_trajectory(values);
  schedule.rdf = read_distribution(values, "rdf");
  schedule.zdensity = read_distribution(values, "zden");
  schedule.seconds_allowed = read_seconds_allowed(values);
}

}  // namespace

Control read_new_control(TextFile& file, std::optional<uint64_t> steps) {
  Control control;
  control.new_style = true;
  control.files.table = "TABVDW";
  KeyedValues values = read_lines(file, control);
  control.title = as_utf8(printable(text_value(values.require("title"))));
  // These two come first, because they fix the units "steps" and "temp".
  read_steps(values, control.settings, steps);
  read_ensemble(values, control);
  read_start(values, control);
  control.settings.equilibration = read_equilibration(values);
  read_vdw(values, control);
  read_coulomb(values, control);
  read_constraints(values, control.settings);
  read_schedule(values, control.schedule);
  read_materials(values, control);
  return control;
}

void add_new_control_words(Vocabulary& vocabulary) {
  vocabulary.add(Treatment::supported, new_style::supported)
      .add(Treatment::ignored, new_style::ignored)
      .add(Treatment::no_output, new_style::missing_outputs)
      .add(Treatment::refused, new_style::refused);
}

}  // namespace tercet::md::dlpoly
