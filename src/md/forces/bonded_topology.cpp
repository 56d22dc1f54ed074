#include "md/forces/bonded_topology.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "md/forces/bonded_tables.hpp"

namespace tercet::md {
namespace {

using Pair = std::array<uint32_t, 2>;

Pair ordered(uint32_t a, uint32_t b) { return {std::min(a, b), std::max(a, b)}; }

bool all_frozen(const Molecule& molecule, std::span<const uint32_t> sites) {
  return std::ranges::all_of(sites, [&](uint32_t site) { return molecule.sites[site].frozen; });
}

/// The other site of each core and shell.
using Partners = std::map<uint32_t, uint32_t>;

/// What a pair's exclusion or 1-4 term also holds for: each site with the other's partner, and if
/// `extended`, the two partners.
std::vector<Pair> shell_pairs(const Partners& partners, Pair pair, bool extended) {
  const auto partner = [&](uint32_t site) {
    return partners.contains(site) ? partners.at(site) : site;
  };
  const auto [a, b] = pair;
  std::vector<Pair> pairs{{partner(a), b}, {a, partner(b)}};
  if (extended) pairs.push_back({partner(a), partner(b)});
  std::erase_if(pairs, [&](Pair other) { return other == pair || other[0] == other[1]; });
  return pairs;
}

/// Each pair in both orders, sorted. They come from the listed terms, never from the bond graph.
std::vector<Pair> excluded_pairs(const Molecule& molecule, const Partners& partners,
                                 bool extended) {
  std::vector<Pair> pairs;
  const auto exclude = [&](std::span<const uint32_t> sites) {
    for (const uint32_t a : sites) {
      for (const uint32_t b : sites) {
        if (a != b) pairs.push_back({a, b});
      }
    }
  };
  const auto exclude_terms = [&](const auto& terms) {
    for (const auto& term : terms) {
      if (term.excludes) exclude(term.sites);
    }
  };
  for (const Constraint& constraint : molecule.constraints) exclude(constraint.sites);
  for (const auto& body : molecule.rigid_bodies) exclude(body);
  exclude_terms(molecule.bonds);
  exclude_terms(molecule.angles);
  exclude_terms(molecule.dihedrals);
  exclude_terms(molecule.inversions);
  for (std::size_t k = partners.empty() ? 0 : pairs.size(); k-- > 0;) {
    for (const Pair& pair : shell_pairs(partners, pairs[k], extended)) pairs.push_back(pair);
  }
  for (const auto& [site, partner] : partners) pairs.push_back({site, partner});
  std::ranges::sort(pairs);
  pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
  return pairs;
}

/// The first factor that is not zero counts for a pair, and none if it closes a ring of five.
std::map<Pair, SpecialPairKind> one_four_pairs(const Molecule& molecule) {
  std::set<Pair> angle_ends;
  for (const Angle& angle : molecule.angles)
    angle_ends.insert(ordered(angle.sites[0], angle.sites[2]));
  std::map<Pair, SpecialPairKind> pairs;
  for (const Dihedral& dihedral : molecule.dihedrals) {
    const Pair ends = ordered(dihedral.sites[0], dihedral.sites[3]);
    if (dihedral.coulomb_scale == 0 && dihedral.vdw_scale == 0) continue;
    if (angle_ends.contains(ends) || all_frozen(molecule, dihedral.sites)) continue;
    SpecialPairKind& kind = pairs[ends];
    kind.one_four = true;
    if (kind.coulomb_scale == 0) kind.coulomb_scale = dihedral.coulomb_scale;
    if (kind.vdw_scale == 0) kind.vdw_scale = dihedral.vdw_scale;
  }
  return pairs;
}

/// Stores each table that a molecule uses once, and gives its terms their parameters.
class TableStore {
 public:
  TableStore(Topology& topology, const ForceField& field) : topology_(topology), field_(field) {}

  template <class Form, std::size_t Sites>
  Parameters parameters_of(const Term<Form, Sites>& term) {
    if (term.form != Form::table) return term.parameters;
    const auto index = static_cast<std::size_t>(term.parameters[0]);
    if (!stored_.contains(index)) {
      stored_[index] = store_table(topology_.bonded_tables, field_.bonded_tables.at(index),
                                   std::is_same_v<Form, DihedralForm>);
    }
    return stored_[index];
  }

 private:
  Topology& topology_;
  const ForceField& field_;
  std::map<std::size_t, Parameters> stored_;
};

template <class Record, class Kind, class Terms>
void add_terms(Pattern<Record>& all, std::vector<Kind>& kinds, const Terms& terms,
               const Molecule& molecule, uint32_t first_site, TableStore& tables) {
  std::vector<Record> records;
  for (const auto& term : terms) {
    if (all_frozen(molecule, term.sites)) continue;
    records.push_back({term.sites, count_of(kinds)});
    kinds.push_back({term.form, tables.parameters_of(term)});
  }
  all.add_terms(records, first_site);
}

Partners add_shells(Topology& topology, const Molecule& molecule, uint32_t first_site) {
  Partners partners;
  std::vector<TermRecord<2>> records;
  for (const auto& [core, shell, k2, k4] : molecule.shells) {
    partners.insert({{core, shell}, {shell, core}});
    records.push_back({{core, shell}, count_of(topology.shell_kinds)});
    topology.shell_kinds.push_back({k2, k4});
  }
  topology.shells.add_terms(records, first_site);
  return partners;
}

}  // namespace

void add_bonded_terms(Topology& topology, const ForceField& field, const Molecule& molecule,
                      uint32_t first_site, const Interactions& interactions,
                      std::span<SiteRecord> sites) {
  const bool has_mesh = interactions.electrostatics.method == CoulombMethod::spme;
  const Partners partners = add_shells(topology, molecule, first_site);
  auto special = one_four_pairs(molecule);
  if (interactions.extended_exclusion) {
    for (const auto& [ends, kind] : one_four_pairs(molecule)) {
      for (const auto [a, b] : shell_pairs(partners, ends, true))
        special.emplace(ordered(a, b), kind);
    }
  }
  std::vector<Bond> bonds;
  for (const Bond& bond : molecule.bonds) {
    if (bond.form != BondForm::coulomb) {
      bonds.push_back(bond);
    } else if (!all_frozen(molecule, bond.sites)) {
      special[ordered(bond.sites[0], bond.sites[1])].coulomb_scale += bond.parameters[0];
    }
  }
  TableStore tables(topology, field);
  const auto add = [&](auto& all, auto& kinds, const auto& terms) {
    add_terms(all, kinds, terms, molecule, first_site, tables);
  };
  add(topology.bonds, topology.bond_kinds, bonds);
  add(topology.angles, topology.angle_kinds, molecule.angles);
  add(topology.dihedrals, topology.dihedral_kinds, molecule.dihedrals);
  add(topology.inversions, topology.inversion_kinds, molecule.inversions);

  for (const Pair& pair : excluded_pairs(molecule, partners, interactions.extended_exclusion)) {
    const auto [a, b] = pair;
    Slice& own = sites[a].exclusions;
    if (own.count++ == 0) own.first = count_of(topology.exclusions);
    topology.exclusions.push_back(static_cast<int32_t>(b - a));
    if (a < b && has_mesh && sites[a].charge * sites[b].charge != 0 &&
        !all_frozen(molecule, pair)) {
      special[pair].excluded_from_mesh = true;
    }
  }

  std::vector<TermRecord<2>> records;
  for (const auto& [pair, kind] : special) {
    records.push_back({pair, count_of(topology.special_pair_kinds)});
    topology.special_pair_kinds.push_back(kind);
  }
  topology.special_pairs.add_terms(records, first_site);
}

}  // namespace tercet::md
