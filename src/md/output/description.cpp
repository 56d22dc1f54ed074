#include "md/output/description.hpp"

#include "md/output/census.hpp"
#include "md/output/json.hpp"
#include "md/output/names.hpp"
#include "md/units.hpp"

namespace tercet::md::output {
namespace {

Json many_body(const ManyBody& given) {
  Json json = Json::object();
  if (const Metal& metal = given.metal; !metal.pairs.empty()) {
    json["metal"] = {
        {"form", pick(metal.form, std::array{"sutton_chen", "gupta", "finnis_sinclair",
                                             "extended_finnis_sinclair", "perturbation", "table"})},
        {"pairs", metal.pairs.size()}};
    if (metal.form == MetalForm::table) json["metal"]["embedding_by_root"] = metal.by_root;
  }
  if (const Tersoff& tersoff = given.tersoff; !tersoff.types.empty()) {
    json["tersoff"] = {{"form", pick(tersoff.form, std::array{"tersoff", "kumagai"})},
                       {"types", tersoff.types.size()}};
  }
  const auto add = [&]<class Entry>(const char* key, const std::vector<Entry>& entries) {
    if (entries.empty()) return;
    json[key] = {{"terms", entries.size()},
                 {"cutoff", std::ranges::max(entries, {}, &Entry::cutoff).cutoff}};
  };
  add("three_body", given.three_body);
  add("four_body", given.four_body);
  return json;
}

std::string_view field_name(FieldForm form) {
  return pick(form, std::array{"electric", "oscillating_electric", "magnetic", "gravity",
                               "oscillating_shear", "continuous_shear", "sphere", "wall",
                               "restrained_centre", "restrained_inside", "restrained_outside",
                               "piston", "umbrella"});
}

/// Shells, minimisers and radiation damage, as far as the job has them.
Json interventions(const dlpoly::Job& job) {
  const Settings& s = job.settings;
  const double unit = size_of(job.energy_unit);
  Json json = Json::object();
  for (const Molecule& m : job.system.field.molecules) {
    if (m.shells.empty()) continue;
    json["shells"] = {{"model", "adiabatic"}};
    if (m.sites[m.shells.front().shell].mass > 0) continue;
    json["shells"] = {{"model", "relaxed"},
                      {"tolerance", s.shell_relaxation.tolerance / unit},
                      {"step_length", s.shell_relaxation.step_length}};
  }
  if (const auto& m = s.minimisation) {
    json["minimisation"] = {
        {"criterion", pick(m->criterion, std::array{"force", "energy", "distance"})},
        {"tolerance", m->tolerance / (m->criterion == Criterion::force ? unit : 1)},
        {"interval", m->interval},
        {"step_length", m->step_length}};
  }
  if (const auto& impact = s.impact) {
    const auto [x, y, z] = impact->direction;
    json["impact"] = {{"atom", impact->atom + 1},
                      {"step", impact->step},
                      {"energy", impact->energy / unit},
                      {"direction", {x, y, z}}};
  }
  if (const auto& layer = s.boundary_thermostat) {
    json["boundary_thermostat"] = {
        {"coupling", pick(layer->coupling,
                          std::array{"langevin_and_direct", "langevin", "gaussian", "direct"})},
        {"width", layer->width},
        {"temperature", layer->temperature}};
  }
  return json;
}

Json system(const System& system) {
  const ForceField& field = system.field;
  const std::vector<uint64_t> atoms = atoms_by_type(field);
  Json types = Json::array();
  for (std::size_t type = 0; type < atoms.size(); ++type) {
    types.push_back({{"name", field.types[type]}, {"atoms", atoms[type]}});
  }
  Json molecules = Json::array();
  double mass = 0;
  double charge = 0;
  for (const Molecule& m : field.molecules) {
    Json entry{{"name", m.name}, {"copies", m.copies}, {"sites", m.sites.size()}};
    const auto count = [&](const char* key, std::size_t size) {
      if (size > 0) entry[key] = size;
    };
    count("frozen", static_cast<std::size_t>(std::ranges::count(m.sites, true, &Site::frozen)));
    count("constraints", m.constraints.size());
    count("rigid_bodies", m.rigid_bodies.size());
    count("bonds", m.bonds.size());
    count("angles", m.angles.size());
    count("dihedrals", m.dihedrals.size());
    count("inversions", m.inversions.size());
    count("shells", m.shells.size());
    count("tethers", m.tethers.size());
    if (m.pmf) entry["pmf_length"] = m.pmf->length;
    molecules.push_back(entry);
    for (const Site& site : m.sites) {
      mass += m.copies * site.mass;
      charge += m.copies * site.charge;
    }
  }
  return {{"atoms", atom_count(field)},
          {"mass", mass},
          {"charge", charge},
          {"boundary", name_of(system.configuration.boundary)},
          {"cell", json_of(system.configuration.cell)},
          {"types", types},
          {"molecules", molecules}};
}

Json interactions(const Interactions& given, const ForceField& field) {
  const Electrostatics& e = given.electrostatics;
  Json coulomb{{"method", name_of(e.method)}};
  if (e.method != CoulombMethod::none) coulomb["dielectric"] = e.dielectric;
  if (e.alpha > 0) coulomb["alpha"] = e.alpha;
  if (e.method == CoulombMethod::spme) {
    coulomb.update({{"grid", e.grid}, {"spline_order", e.spline_order}});
  }
  Json json{{"cutoff", given.cutoff},
            {"vdw_cutoff", given.vdw_cutoff},
            {"vdw_pairs", field.vdw.size()},
            {"vdw_force_shift", given.vdw_force_shift},
            {"electrostatics", coulomb}};
  if (given.extended_exclusion) json["extended_exclusion"] = true;
  json.update(many_body(field.many_body));
  if (field.external) json["external_field"] = field_name(field.external->form);
  return json;
}

Json ensemble(const Ensemble& e) {
  Json json{{"kind", name_of(e.kind)},
            {"coupling", name_of(e.coupling)},
            {"temperature", e.temperature},
            {"fixed_centre_of_mass", e.fixed_centre_of_mass}};
  const auto add = [&](const char* key, double value) {
    if (value != 0) json[key] = value;
  };
  if (e.has_barostat()) json["pressure"] = json_of((1 / katm) * e.pressure);
  if (e.kind == EnsembleKind::nst) json["cell_freedom"] = name_of(e.freedom);
  add("thermostat_time", e.thermostat_time);
  add("barostat_time", e.barostat_time);
  add("thermostat_friction", e.thermostat_friction);
  add("barostat_friction", e.barostat_friction);
  add("softness", e.softness);
  add("surface_tension", e.surface_tension / dyn_per_cm);
  return json;
}

Json dynamics(const dlpoly::Job& job) {
  const Settings& s = job.settings;
  Json json{{"first_step", s.start.step},
            {"last_step", s.last_step},
            {"timestep", s.timestep},
            {"velocities", name_of(s.start.velocities)},
            {"continues", job.continues},
            {"seed", s.seed},
            {"constraint_tolerance", s.constraint_tolerance},
            {"constraint_iterations", s.constraint_iterations},
            {"equilibration",
             {{"steps", s.equilibration.steps},
              {"rescale_interval", s.equilibration.rescale_interval},
              {"redraw_interval", s.equilibration.redraw_interval},
              {"force_cap", s.equilibration.force_cap / size_of(job.energy_unit)}}}};
  if (const uint64_t interval = s.equilibration.zero_interval; interval > 0) {
    json["equilibration"]["zero_interval"] = interval;
  }
  json.update(interventions(job));
  if (const auto& limits = s.variable_timestep) {
    json["variable_timestep"] = {{"least_move", limits->least_move},
                                 {"most_move", limits->most_move},
                                 {"longest", limits->longest}};
  }
  return json;
}

Json schedule(const dlpoly::Schedule& s) {
  Json json{{"print_interval", s.print_interval},
            {"statis_interval", s.statis_interval},
            {"dump_interval", s.dump_interval},
            {"stack_size", s.stack_size},
            {"record_equilibration", s.record_equilibration}};
  if (const auto& t = s.trajectory) {
    json["trajectory"] = {{"start", t->start}, {"interval", t->interval}, {"key", t->key}};
  }
  for (const auto& [key, d] : {std::pair{"rdf", s.rdf}, std::pair{"zdensity", s.zdensity}}) {
    if (d) json[key] = {{"interval", d->interval}, {"bin_size", d->bin_size}, {"print", d->print}};
  }
  for (const auto& [key, survey] :
       {std::pair{"defects", s.defects}, {"displacements", s.displacements}, {"msd", s.msd}}) {
    if (survey) json[key] = {{"start", survey->start}, {"interval", survey->interval}};
    if (survey && survey->distance > 0) json[key]["distance"] = survey->distance;
  }
  if (s.second_reference) json["defects"]["second_reference"] = true;
  if (const auto& v = s.vaf) {
    json["vaf"] = {{"interval", v->interval},
                   {"length", v->length},
                   {"print", v->print},
                   {"averaged", v->averaged}};
  }
  if (s.seconds_allowed < infinity) json["seconds_allowed"] = s.seconds_allowed;
  return json;
}

}  // namespace

Json description_of(const dlpoly::Job& job) {
  Json files = Json::array();
  for (const auto& input : job.inputs) {
    files.push_back(std::filesystem::absolute(input).lexically_normal().string());
  }
  return {
      {"files", files},
      {"titles",
       {{"control", job.control_title}, {"field", job.field_title}, {"config", job.config_title}}},
      {"system", system(job.system)},
      {"interactions", interactions(job.settings.interactions, job.system.field)},
      {"ensemble", ensemble(job.settings.ensemble)},
      {"dynamics", dynamics(job)},
      {"schedule", schedule(job.schedule)}};
}

Json units_of(const dlpoly::Job& job) {
  return {{"energy", name_of(job.energy_unit)},
          {"length", "angstrom"},
          {"time", "ps"},
          {"mass", "Da"},
          {"charge", "e"},
          {"temperature", "K"},
          {"pressure", "katm"},
          {"surface_tension", "dyn/cm"},
          {"diffusion", "1e-9 m^2/s"},
          {"timings", "s"}};
}

}  // namespace tercet::md::output
