#include "md/model.hpp"

#include <fmt/format.h>

#include <set>
#include <tuple>

#include "core/errors.hpp"
#include "md/ewald/balance.hpp"
#include "md/forces/bonded_topology.hpp"
#include "md/forces/vdw_forms.hpp"
#include "md/integrate/body_topology.hpp"
#include "md/integrate/constraint_topology.hpp"
#include "md/integrate/requirements.hpp"
#include "md/units.hpp"

namespace tercet::md {
namespace {

std::vector<SiteRecord> sites_of(const Molecule& molecule, const Electrostatics& electrostatics) {
  const double charge_scale = electrostatics.method == CoulombMethod::none
                                  ? 0
                                  : sqrt(coulomb_constant / electrostatics.dielectric);
  std::vector<SiteRecord> records;
  records.reserve(molecule.sites.size());
  for (const Site& site : molecule.sites) {
    records.push_back(
        {.charge = charge_scale * site.charge, .type = site.type, .frozen = site.frozen});
  }
  for (const auto& body : molecule.rigid_bodies) {
    for (const uint32_t member : body) records[member].in_body = true;
  }
  for (std::size_t k = 0; k < records.size(); ++k) {
    if (records[k].frozen || records[k].in_body || molecule.sites[k].mass <= 0) continue;
    records[k].ion_mass = records[k].mass = molecule.sites[k].mass;
    records[k].inverse_mass = 1 / records[k].mass;
    records[k].freedom = 3;
  }
  for (const Shell& pair : molecule.shells) {
    if (records[pair.core].mass > 0) records[pair.core].ion_mass += records[pair.shell].mass;
    records[pair.shell].ion_mass = 0;
  }
  return records;
}

void mark_units(const Molecule& molecule, std::span<SiteRecord> sites) {
  for (SiteRecord& site : sites) site.unit = site.group;
  for (const auto& body : molecule.rigid_bodies) {
    const uint32_t first = std::ranges::min(body);
    for (const uint32_t member : body) sites[member].unit = static_cast<int32_t>(first - member);
  }
  for (const Shell& pair : molecule.shells) {
    SiteRecord& shell = sites[pair.shell];
    shell.core = static_cast<int32_t>(pair.core - pair.shell);
    shell.unit = shell.core + sites[pair.core].unit;
  }
}

void add_links(Topology& topology) {
  std::set<std::tuple<uint32_t, uint32_t, bool>> links;
  const auto unit = [&](uint32_t site) {
    return site + static_cast<uint32_t>(topology.sites[site].unit);
  };
  const auto add = [&](const auto& pattern) {
    for (const auto& [atoms, kind] : pattern.records) {
      for (const uint32_t other : atoms) {
        if (unit(other) != unit(atoms[0]))
          links.insert({{atoms[0], other, true}, {other, atoms[0], false}});
      }
    }
  };
  std::apply([&](const auto&... patterns) { (add(patterns), ...); },
             std::tie(topology.bonds, topology.special_pairs, topology.angles, topology.dihedrals,
                      topology.inversions));
  for (const auto& [site, other, leads] : links) topology.links.add(site, {{site, other}, leads});
}

void add_molecule(Model& model, const ForceField& field, const Molecule& molecule) {
  Topology& topology = model.topology;
  const uint32_t first_site = count_of(topology.sites);
  auto sites = sites_of(molecule, model.settings.interactions.electrostatics);
  add_bonded_terms(topology, field, molecule, first_site, model.settings.interactions, sites);
  model.freedom.total -= add_constraints(topology, molecule, first_site, sites);
  if (molecule.pmf) model.pmf = pmf_shape_of(molecule, sites);
  mark_units(molecule, sites);

  topology.molecules.push_back({model.atoms, first_site, count_of(sites)});
  topology.sites.insert(topology.sites.end(), sites.begin(), sites.end());
  model.shells += molecule.copies * count_of(molecule.shells);
  model.atoms += molecule.copies * count_of(sites);
  for (const SiteRecord& site : sites) {
    model.atoms_of_type[site.type] += molecule.copies;
    model.free_atoms += site.mass > 0 ? molecule.copies : 0;
    model.moving_atoms += site.mass > 0 || (site.in_body && !site.frozen) ? molecule.copies : 0;
    model.relaxes_shells = model.relaxes_shells || (site.core != 0 && site.mass == 0);
    model.moving_mass += molecule.copies * site.mass;
    model.net_charge += molecule.copies * site.charge;
    model.charge_squares += molecule.copies * square(site.charge);
    model.largest_charge = std::max(model.largest_charge, abs(site.charge));
  }
}

Contribution tail_times_volume(const Model& model, const ForceField& field) {
  const Interactions& interactions = model.settings.interactions;
  if (interactions.vdw_force_shift || is_open(model.boundary)) {
    return {};
  }
  std::vector<double> frozen(field.types.size());
  for (const Molecule& molecule : field.molecules) {
    for (const Site& site : molecule.sites) frozen[site.type] += site.frozen ? molecule.copies : 0;
  }
  Contribution sum;
  for (const Vdw& vdw : field.vdw) {
    const auto [a, b] = vdw.types;
    const double pairs =
        (a == b ? 1 : 2) * (static_cast<double>(model.atoms_of_type[a]) * model.atoms_of_type[b] -
                            frozen[a] * frozen[b]);
    const Contribution tail = tail_integrals(vdw, interactions.vdw_cutoff);
    sum.energy += 2 * pi * pairs * tail.energy;
    sum.virial += 2 * pi * pairs * tail.virial;
  }
  return sum;
}

void count_freedom(Model& model) {
  const Ensemble& ensemble = model.settings.ensemble;
  int64_t& total = model.freedom.total;
  total += 3 * int64_t{model.free_atoms};
  if (model.has_adiabatic_shells()) total -= 3 * int64_t{model.shells};
  if (ensemble.fixed_centre_of_mass && model.moving_mass > 0) total -= 3;
  if (model.boundary == Boundary::none) total -= 3;
  total = std::max<int64_t>(total, 0);
  if (total == 0 && ensemble.kind != EnsembleKind::nve) {
    throw InputError("the system has no degrees of freedom for a thermostat to act on");
  }
}

}  // namespace

Model build_model(const System& system, const Settings& settings, const comm::Group& ranks,
                  Cargo& cargo) {
  const auto& [field, configuration] = system;
  cargo = cargo_of(system, ranks);
  check_shells_and_pmf(system);
  Model model{.settings = settings,
              .given_cutoff = settings.interactions.cutoff,
              .boundary = configuration.boundary,
              .types = field.types,
              .atoms_of_type = std::vector<uint32_t>(field.types.size()),
              .vdw = field.vdw,
              .many_body = field.many_body,
              .restraints = restraints_of(system, settings, ranks)};
  model.settings.interactions = rebalanced(settings.interactions, settings.tuning.coulomb_reach);
  if (ranks.any(cargo.velocities.size() != cargo.positions.size()))
    model.settings.start.velocities = Velocities::draw;
  const Cell cell = make_cell(configuration.cell, configuration.boundary);
  for (const Molecule& molecule : field.molecules) {
    if (molecule.copies == 0 || molecule.sites.empty()) continue;
    add_molecule(model, field, molecule);
    add_bodies(model, molecule, cell, ranks, cargo);
  }
  if (model.settings.start.velocities == Velocities::draw) cargo.velocities = {};
  if (!ranks.alone()) add_links(model.topology);
  Terms<Pattern>::map<SharedPattern>(model.topology, [&]<class Record>(Pattern<Record>& pattern) {
    if (!pattern.empty()) pattern.close(count_of(model.topology.sites));
    return SharedPattern<Record>{};
  });
  count_freedom(model);
  check_dynamics(model, cell);
  model.tail_times_volume = tail_times_volume(model, field);

  const double net =
      model.net_charge * sqrt(settings.interactions.electrostatics.dielectric / coulomb_constant);
  if (model.has_mesh() && abs(net) > 1e-3) {
    model.warnings.push_back(fmt::format(
        "the system has a net charge of {:.4g} e; SPME adds a neutralising background", net));
  }
  const ManyBody& terms = field.many_body;
  if (!(terms.metal.pairs.empty() && terms.tersoff.types.empty()) &&
      std::ranges::any_of(model.topology.sites, &SiteRecord::frozen)) {
    model.warnings.emplace_back(
        "as in DL_POLY, frozen atoms do not count in each other's metal density or Tersoff bond "
        "order, so they bind their neighbours as a surface would; tethers avoid that");
  }
  if (settings.ensemble.removes_momentum() &&
      std::ranges::any_of(model.topology.sites, &SiteRecord::frozen)) {
    model.warnings.emplace_back(
        "as in DL_POLY, this ensemble holds the centre of mass of the moving atoms still, so they "
        "cannot drift past the frozen ones together; 'no vom' or 'fixed_com off' frees it");
  }
  return model;
}

std::string Model::name_of(uint32_t id) const {
  return fmt::format("atom {} ({})", id + 1, types[site(id).type]);
}

}  // namespace tercet::md
