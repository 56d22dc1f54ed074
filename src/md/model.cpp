#include "md/model.hpp"

#include <fmt/format.h>

#include "core/errors.hpp"
#include "md/ewald/balance.hpp"
#include "md/forces/bonded_topology.hpp"
#include "md/forces/vdw_forms.hpp"
#include "md/integrate/body_topology.hpp"
#include "md/integrate/constraint_topology.hpp"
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
    records[k].mass = molecule.sites[k].mass;
    records[k].inverse_mass = 1 / records[k].mass;
  }
  return records;
}

void add_molecule(Model& model, const Molecule& molecule, Origin& origin) {
  Topology<Owned>& topology = model.topology;
  const uint32_t first_atom = model.atoms();
  auto sites = sites_of(molecule, model.settings.interactions.electrostatics);
  add_bonded_terms(topology, molecule, first_atom, model.has_mesh(), sites);
  model.freedom.total -= add_constraints(topology, molecule, first_atom, sites);
  add_bodies(model, molecule, first_atom, origin);

  const auto first_site = static_cast<uint32_t>(topology.sites.size());
  topology.sites.insert(topology.sites.end(), sites.begin(), sites.end());
  for (uint32_t copy = 0; copy < molecule.copies; ++copy) {
    for (uint32_t k = 0; k < sites.size(); ++k) topology.site_of.push_back(first_site + k);
  }
  for (const SiteRecord& site : sites) {
    model.atoms_of_type[site.type] += molecule.copies;
    model.free_atoms += site.mass > 0 ? molecule.copies : 0;
    model.moving_mass += molecule.copies * site.mass;
    model.net_charge += molecule.copies * site.charge;
    model.charge_squares += molecule.copies * square(site.charge);
    model.largest_charge = std::max(model.largest_charge, abs(site.charge));
  }
}

Contribution tail_times_volume(const Model& model, const ForceField& field) {
  const Interactions& interactions = model.settings.interactions;
  if (interactions.vdw_force_shift || model.boundary == Boundary::none ||
      model.boundary == Boundary::slab) {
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
  if (ensemble.fixed_centre_of_mass && model.moving_mass > 0) total -= 3;
  if (model.boundary == Boundary::none) total -= 3;
  total = std::max<int64_t>(total, 0);
  if (total == 0 && ensemble.kind != EnsembleKind::nve) {
    throw InputError("the system has no degrees of freedom for a thermostat to act on");
  }
}

}  // namespace

Model build_model(const ForceField& field, const Settings& settings, Origin& origin) {
  const Configuration& configuration = origin.configuration;
  const std::size_t atoms = atom_count(field);
  if (atoms == 0 || atoms > max_atoms || atoms != configuration.positions.size()) {
    throw InputError(fmt::format("found {} positions for {} atoms, expected one each, and 1 to {}",
                                 configuration.positions.size(), atoms, max_atoms));
  }
  Model model{.settings = settings,
              .given_cutoff = settings.interactions.cutoff,
              .boundary = configuration.boundary,
              .types = field.types,
              .atoms_of_type = std::vector<uint32_t>(field.types.size()),
              .vdw = field.vdw};
  model.settings.interactions = rebalanced(settings.interactions, settings.tuning.coulomb_reach);
  if (configuration.velocities.size() != atoms) model.settings.start.velocities = Velocities::draw;
  model.topology.site_of.reserve(atoms);
  for (const Molecule& molecule : field.molecules) add_molecule(model, molecule, origin);
  count_freedom(model);
  model.tail_times_volume = tail_times_volume(model, field);

  const double net =
      model.net_charge * sqrt(settings.interactions.electrostatics.dielectric / coulomb_constant);
  if (model.has_mesh() && abs(net) > 1e-3) {
    model.warnings.push_back(fmt::format(
        "the system has a net charge of {:.4g} e; SPME adds a neutralising background", net));
  }
  if (settings.ensemble.removes_momentum() &&
      std::ranges::any_of(model.topology.sites, &SiteRecord::frozen)) {
    model.warnings.emplace_back(
        "as in DL_POLY, this ensemble holds the centre of mass of the moving atoms still, so they "
        "cannot drift past the frozen ones together; 'no vom' or 'fixed_com off' frees it");
  }
  return model;
}

std::string Model::name_of(uint32_t atom) const {
  return fmt::format("atom {} ({})", atom + 1, types[site(atom).type]);
}

Topology<Viewed> Model::view(Memory& memory) const {
  const Topology<Owned>& t = topology;
  const auto share = [&](const auto&... arrays) {
    return Topology<Viewed>{memory.share(arrays)...};
  };
  return share(t.site_of, t.sites, t.exclusions, t.bonds, t.special_pairs, t.angles, t.triangles,
               t.dihedrals, t.inversions, t.bond_kinds, t.angle_kinds, t.dihedral_kinds,
               t.inversion_kinds, t.special_pair_kinds, t.triangle_kinds, t.constraints, t.rounds,
               t.small_groups, t.large_groups, t.bodies, t.body_members);
}

}  // namespace tercet::md
