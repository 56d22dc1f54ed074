#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"
#include "md/dlpoly/numbers.hpp"
#include "md/dlpoly/old_control_draft.hpp"
#include "md/dlpoly/old_control_words.hpp"
#include "md/units.hpp"

namespace tercet::md::dlpoly {

Record& at_number(Record& record) {
  Record ahead = record;
  while (!ahead.empty() && !looks_like_number(ahead.peek())) ahead.take();
  if (!ahead.empty()) record = ahead;
  while (find_keyword(old_style::fillers, record.peek()) != nullptr) record.take();
  return record;
}

namespace {

void read_cell_freedom(Draft& draft, Record& record) {
  Ensemble& ensemble = draft.settings.ensemble;
  if (record.accept("area|")) {
    ensemble.freedom = CellFreedom::height;
    return;
  }
  if (record.accept("tens|ion")) {
    ensemble.surface_tension = not_negative(record, "a tension in dyn/cm") * dyn_per_cm;
  } else if (!record.accept("orth|orhombic")) {
    if (!record.empty()) {
      draft.warnings.push_back(
          record.remark("the end is not area, tension or orth, so the whole cell is free"));
    }
    return;
  }
  ensemble.freedom = record.accept("semi|") ? CellFreedom::lengths_tied_xy : CellFreedom::lengths;
}

void read_ensemble(Draft& draft, Record& record) {
  if (!draft.ensemble_place.empty()) {
    record.fail(fmt::format("found a second ensemble, expected only {}", draft.ensemble_place));
  }
  draft.ensemble_place = record.place();
  Ensemble& ensemble = draft.settings.ensemble;
  ensemble.kind = take_ensemble_kind(record);
  ensemble.coupling = take_coupling(record, ensemble.kind);
  if (ensemble.coupling == Coupling::langevin) {
    ensemble.thermostat_friction = positive(record, "a thermostat friction in 1/ps");
    if (ensemble.has_barostat()) {
      ensemble.barostat_friction = positive(record, "a barostat friction in 1/ps");
    }
  } else if (ensemble.coupling != Coupling::none && ensemble.coupling != Coupling::evans) {
    ensemble.thermostat_time = positive(record, "a thermostat time in ps");
    if (ensemble.has_barostat()) ensemble.barostat_time = positive(record, "a barostat time in ps");
  }
  if (ensemble.coupling == Coupling::andersen && !at_number(record).empty()) {
    const double softness = not_negative(record, "a softness");
    ensemble.softness = softness > 1 ? 1 / softness : softness;
  }
  if (ensemble.kind == EnsembleKind::nst) read_cell_freedom(draft, record);
}

void read_pressure(Draft& draft, Record& record) {
  const bool tensor = record.accept("tensor|");
  std::array<double, 6> entries{at_number(record).number("a pressure in katm")};
  if (!tensor) {
    draft.pressure = entries[0] * katm;
    return;
  }
  for (std::size_t i = 1; i < entries.size(); ++i) {
    entries[i] = record.optional_number("a pressure in katm").value_or(0);
  }
  draft.pressure_tensor = katm * symmetric_matrix(entries);
}

void read_timestep(Draft& draft, Record& record) {
  if (record.accept("variable|")) draft.variable = true;
  draft.settings.timestep = not_negative(record, "a timestep in ps");
}

void read_restart(Draft& draft, Record& record) {
  draft.restart = Restart::continued;
  if (record.accept("noscale|") || record.accept("unscale|")) {
    draft.restart = Restart::keep_velocities;
  } else if (record.accept("scale|")) {
    draft.restart = Restart::rescale_velocities;
  } else if (!record.empty()) {
    draft.warnings.push_back(
        record.remark("this is neither scale nor noscale, so the run is "
                      "continued as by restart alone"));
  }
}

template <CoulombMethod Method>
void set_coulomb_method(Draft& draft, Record& record) {
  if (!draft.coulomb_place.empty()) {
    record.fail(
        fmt::format("found a second electrostatics method, expected only {}", draft.coulomb_place));
  }
  draft.coulomb_place = record.place();
  draft.settings.interactions.electrostatics.method = Method;
}

template <CoulombMethod Method>
void read_damped_method(Draft& draft, Record& record) {
  set_coulomb_method<Method>(draft, record);
  record.accept("field|");
  if (record.accept("damp|")) {
    draft.settings.interactions.electrostatics.alpha = not_negative(record, "a damping in 1/Å");
  } else if (record.accept("precision|")) {
    draft.coulomb_precision = take_precision(at_number(record));
  }
}

/// `ewald` counts wave vectors of one sign, and `spme` counts points of the grid.
template <uint32_t PointsPerCount>
void read_ewald(Draft& draft, Record& record) {
  if (record.accept("evalu|ate")) {
    if (steps_or(record, 1) > 1) record.unsupported("evaluating the mesh less than every step");
    return;
  }
  if (record.accept("vdw|")) record.unsupported("Ewald sums of vdw terms");
  set_coulomb_method<CoulombMethod::spme>(draft, record);
  Electrostatics& ewald = draft.settings.interactions.electrostatics;
  if (record.accept("prec|ision")) {
    draft.coulomb_precision = take_precision(at_number(record));
  } else {
    record.accept("sum|");
    ewald.alpha = record.number("'precision', or an alpha in 1/Å", Range::positive);
    for (uint32_t& points : ewald.grid) {
      const uint64_t count = record.count("a grid size", 1, max_mesh_size / PointsPerCount);
      points = PointsPerCount * static_cast<uint32_t>(count);
    }
  }
  if (looks_like_number(record.peek())) ewald.spline_order = take_spline_order(record);
}

void read_cutoff(Draft& draft, Record& record) {
  draft.settings.interactions.cutoff = not_negative(record, "a cutoff in Å");
  draft.cutoff_place = record.place();
}

void read_vdw_cutoff(Draft& draft, Record& record) {
  draft.settings.interactions.vdw_cutoff = not_negative(record, "a cutoff in Å");
  if (draft.cutoff_place.empty()) draft.cutoff_place = record.place();
}

void read_print(Draft& draft, Record& record) {
  if (record.accept("rdf|")) {
    draft.rdf.print = true;
  } else if (record.accept("zden|sity")) {
    draft.zdensity.print = true;
  } else if (record.accept("vaf|")) {
    draft.print_vaf = true;
  } else if (record.accept("defe|cts") || record.accept("disp|lacements") ||
             record.accept("msd|tmp")) {
    draft.warnings.push_back(
        record.remark("this has no effect; without 'print' it asks for the file"));
  } else if (const Feature* const output =
                 find_keyword(old_style::missing_outputs, record.peek())) {
    warn_of_missing_output(draft, record, output->meaning);
  } else {
    draft.schedule.print_interval = steps_or(record, 1);
  }
}

void read_rdf(Draft& draft, Record& record) {
  if (record.accept("errors|")) {
    warn_of_missing_output(draft, record, "error bars for the RDF");
    if (draft.rdf.interval == 0) draft.rdf.interval = 1;
  } else {
    draft.rdf.interval = steps_or(record, 1);
  }
}

void read_trajectory(Draft& draft, Record& record) {
  TrajectorySchedule& trajectory = draft.schedule.trajectory.emplace();
  trajectory.start = steps_or(record, 0);
  trajectory.interval = steps_or(record, 1);
  if (!at_number(record).empty()) trajectory.key = static_cast<int>(record.count("a key", 0, 3));
}

void read_io(Draft& draft, Record& record) {
  if (record.accept("read|") || record.accept("writ|e")) return;
  std::string_view rest = record.text();
  take_word(rest);
  const std::string_view file = take_word(rest);
  if (!set_file_name(draft, file, take_word(rest))) {
    record.expected("read, write, or a file such as config, field or statis");
  }
}

void read_nfold(Draft& draft, Record& record) {
  for (uint32_t& copies : draft.nfold) {
    if (at_number(record).empty()) return;
    copies = std::max(1U, static_cast<uint32_t>(record.count("a number of cells", 0, max_nfold)));
  }
}

constexpr auto vdw_options = std::to_array<Directive>({
    {"shift|", [](Draft& d, Record&) { d.settings.interactions.vdw_force_shift = true; }},
    {"mix|ing", [](Draft& d, Record& r) { d.mixing = take_mixing_rule(r); }},
});

void read_vdw_option(Draft& draft, Record& record) {
  if (record.accept("ewald|")) record.unsupported("Ewald sums of vdw terms");
  if (!record.accept("direct|")) record.choose(vdw_options).meaning(draft, record);
}

constexpr auto negations = std::to_array<Directive>({
    {"vdw|", [](Draft& d, Record&) { d.vdw = false; }},
    {"elec|trostatics", [](Draft& d, Record&) { d.coulomb_off = true; }},
    {"ind|ex", [](Draft& d, Record&) { d.atom_order = AtomOrder::as_written; }},
    {"str|ict", [](Draft& d, Record&) { d.strict = false; }},
    {"vom|", [](Draft& d, Record&) { d.settings.ensemble.fixed_centre_of_mass = false; }},
    {"vafav|eraging", [](Draft& d, Record&) { d.average_vaf = false; }},
});

void read_negation(Draft& draft, Record& record) {
  if (find_keyword(old_style::ignored_negations, record.peek()) != nullptr) return;
  record.choose(negations).meaning(draft, record);
}

// clang-format off
constexpr auto supported = std::to_array<Directive>({
    {"temp|erature", [](Draft& d, Record& r) {
       d.temperature = not_negative(r, "a temperature in K"); }},
    {"pres|sure", read_pressure},
    {"ensemble|", read_ensemble},
    {"restart|", read_restart},
    {"seed|", [](Draft& d, Record& r) { d.settings.seed = take_seed(at_number(r)); }},
    {"nfold|", read_nfold},

    {"steps|", [](Draft& d, Record& r) { d.settings.last_step = steps_or(r, 0); }},
    {"timestep|", read_timestep},
    {"variable|", [](Draft& d, Record& r) { d.variable = true; read_timestep(d, r); }},
    {"mindis|", [](Draft& d, Record& r) { d.limits.least_move = positive(r, "a distance in Å"); }},
    {"maxdis|", [](Draft& d, Record& r) { d.limits.most_move = positive(r, "a distance in Å"); }},
    {"mxstep|", [](Draft& d, Record& r) { d.limits.longest = not_negative(r, "a time in ps"); }},
    {"job|", [](Draft& d, Record& r) { d.job_time = not_negative(r, "a time in s"); }},
    {"close|", [](Draft& d, Record& r) { d.close_time = not_negative(r, "a time in s"); }},

    {"equil|ibration", [](Draft& d, Record& r) {
       d.settings.equilibration.steps = steps_or(r, 0); }},
    {"scale|", [](Draft& d, Record& r) {
       d.settings.equilibration.rescale_interval = std::max<uint64_t>(1, steps_or(r, 1)); }},
    {"regaus|s", [](Draft& d, Record& r) {
       d.settings.equilibration.redraw_interval = std::max<uint64_t>(1, steps_or(r, 1)); }},
    {"cap|", [](Draft& d, Record& r) {
       const double cap = at_number(r).empty() ? 0 : not_negative(r, "a force in kT/Å");
       d.force_cap = cap > 0 ? cap : 1000; }},
    {"collect|", [](Draft& d, Record&) { d.schedule.record_equilibration = true; }},

    {"cut|off", read_cutoff},
    {"rcut|", read_cutoff},
    {"rvdw|", read_vdw_cutoff},
    {"vdw|", read_vdw_option},
    {"no", read_negation},
    {"ewald|", read_ewald<2>},
    {"spme|", read_ewald<1>},
    {"coul|omb", set_coulomb_method<CoulombMethod::direct>},
    {"distan|ce", set_coulomb_method<CoulombMethod::distance_dependent>},
    {"shift|", read_damped_method<CoulombMethod::force_shifted>},
    {"reaction|", read_damped_method<CoulombMethod::reaction_field>},
    {"eps|ilon", [](Draft& d, Record& r) {
       d.settings.interactions.electrostatics.dielectric = positive(r, "a dielectric constant"); }},
    {"shake|", [](Draft& d, Record& r) {
       d.settings.constraint_tolerance = positive(r, "a tolerance"); }},
    {"mxshak|", [](Draft& d, Record& r) {
       d.settings.constraint_iterations =
           static_cast<uint32_t>(at_number(r).count("a number of iterations", 1, INT32_MAX)); }},

    {"print|", read_print},
    {"stat|s", [](Draft& d, Record& r) { d.schedule.statis_interval = steps_or(r, 0); }},
    {"stack|", [](Draft& d, Record& r) {
       if (!at_number(r).empty()) d.schedule.stack_size = r.count("a size", 0, max_stack_size); }},
    {"dump|", [](Draft& d, Record& r) { d.schedule.dump_interval = steps_or(r, 0); }},
    {"traj|ectory", read_trajectory},
    {"rdf|", read_rdf},
    {"zden|sity", [](Draft& d, Record& r) { d.zdensity.interval = steps_or(r, 1); }},
    {"binsize|", [](Draft& d, Record& r) {
       d.rdf.bin_size = d.zdensity.bin_size = not_negative(r, "a width in Å"); }},
    {"io", read_io},
    {"yml_statis", [](Draft& d, Record&) { d.schedule.statis_yaml = true; }},
    {"yml_rdf", [](Draft& d, Record&) { d.schedule.rdf_yaml = true; }},
    {"l_scr", [](Draft& d, Record&) { d.schedule.output_to_screen = true; }},
});
// clang-format on

std::vector<std::string_view> known_words() {
  using namespace old_style;
  return keywords_of(supported, materials_directives(), refused, missing_outputs, ignored);
}

bool begins_directive(std::string_view word) {
  return word.starts_with('#') || std::ranges::any_of(known_words(), [&](std::string_view known) {
           return matches(word, known);
         });
}

void read_directive(Draft& draft, Record& record) {
  const std::string word = lower_case(record.peek());
  // By its first letters alone, "coul_method spme" would be taken for "coul".
  if (word.find('_') != std::string::npos && std::ranges::count(known_words(), word) == 0) {
    record.expected("an old-style directive; a new-style file begins with the key 'title'");
  }
  const Directive* directive = find_keyword(supported, word);
  if (directive == nullptr) directive = find_keyword(materials_directives(), word);
  if (directive != nullptr) {
    record.take();
    directive->meaning(draft, record);
  } else if (const Feature* const feature = find_keyword(old_style::refused, word)) {
    record.take();
    if (!record.accept("off")) record.unsupported(feature->meaning);
  } else if (const Feature* const output = find_keyword(old_style::missing_outputs, word)) {
    warn_of_missing_output(draft, record, output->meaning);
  } else if (find_keyword(old_style::ignored, word) == nullptr) {
    record.expected(suggestion(word, known_words()));
  }
}

void check_required(const Draft& draft, std::string_view file) {
  const auto require = [&](bool present, std::string_view found, std::string_view expected) {
    if (!present) throw InputError(fmt::format("{}: found {}, expected {}", file, found, expected));
  };
  const Settings& settings = draft.settings;
  require(settings.interactions.cutoff > 0 || settings.interactions.vdw_cutoff > 0,
          "no cutoff above 0", "a line such as 'cutoff 10.0'");
  if (settings.last_step == 0 || !draft.strict) return;
  require(settings.timestep > 0, "no timestep above 0", "a line such as 'timestep 0.001'");
  require(draft.temperature.has_value(), "no temperature", "a line such as 'temperature 300'");
  require(!settings.ensemble.has_barostat() || draft.pressure || draft.pressure_tensor,
          "a barostat and no pressure", "a line such as 'pressure 0.001'");
}

Control completed(Draft draft) {
  Settings& settings = draft.settings;
  if (settings.timestep == 0) settings.timestep = default_timestep;
  if (draft.limits.longest == 0) draft.limits.longest = infinity;
  if (draft.variable) settings.variable_timestep = draft.limits;
  settings.ensemble.temperature = draft.temperature.value_or(draft.strict ? 0 : 300);
  settings.ensemble.pressure =
      draft.pressure_tensor.value_or(scalar_matrix(draft.pressure.value_or(0)));
  settings.equilibration.force_cap = draft.force_cap * boltzmann * settings.ensemble.temperature;
  complete_materials(draft);
  draft.schedule.rdf = draft.rdf;
  draft.schedule.zdensity = draft.zdensity;
  if (draft.job_time > 0) draft.schedule.seconds_allowed = draft.job_time - draft.close_time;
  return std::move(static_cast<Control&>(draft));
}

}  // namespace

Control read_old_control(TextFile& file, std::optional<uint64_t> steps) {
  Draft draft;
  draft.title = file.read_title(begins_directive);
  if (file.line_number() > 1 && !draft.title.empty()) {
    draft.warnings.push_back(Record(file).remark("this is no directive, so it is the title"));
  }
  draft.schedule.print_interval = draft.schedule.statis_interval = 100;
  draft.settings.seed = mixed_seed({1, 2, 3});
  for (;;) {
    std::optional<Record> record = Record::next(file, "=");
    if (!record) file.fail_at_end("'finish'");
    if (record->accept("finish|")) break;
    read_directive(draft, *record);
  }
  if (steps) draft.settings.last_step = *steps;
  check_required(draft, file.name());
  return completed(std::move(draft));
}

void add_old_control_words(Vocabulary& vocabulary) {
  vocabulary.add(Treatment::supported, supported)
      .add(Treatment::supported, materials_directives())
      .add(Treatment::supported, vdw_options, "vdw")
      .add(Treatment::supported, negations, "no")
      .add(Treatment::ignored, old_style::ignored_negations, "no")
      .add(Treatment::ignored, old_style::ignored)
      .add(Treatment::no_output, old_style::missing_outputs)
      .add(Treatment::refused, old_style::refused);
}

}  // namespace tercet::md::dlpoly
