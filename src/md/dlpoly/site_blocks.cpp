// The shells, tethers and PMF constraint of a molecule in FIELD.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "md/dlpoly/field_reader.hpp"
#include "md/dlpoly/numbers.hpp"

namespace tercet::md::dlpoly {
namespace {

using PmfUnit = std::vector<PmfConstraint::Member>;

/// Weights that are all 0 give way to the masses, and those to equal weights.
void normalise(PmfUnit& unit, const Molecule& molecule) {
  const auto total = [&] {
    double sum = 0;
    for (const auto& member : unit) sum += member.weight;
    return sum;
  };
  if (total() < least_mass) {
    for (auto& member : unit) member.weight = molecule.sites[member.site].mass;
  }
  if (total() < least_mass) {
    for (auto& member : unit) member.weight = 1;
  }
  const double sum = total();
  for (auto& member : unit) member.weight /= sum;
}

PmfUnit read_pmf_unit(FieldReader& reader, const Record& header, const Molecule& molecule,
                      Once<uint32_t>& sites) {
  Record opening = reader.entry(header);
  if (!opening.accept("pmf|")) opening.expected("'pmf unit' and a number of sites");
  opening.accept("unit|s");
  PmfUnit unit(opening.count("a number of sites", 1, molecule.sites.size()));
  for (auto& [site, weight] : unit) {
    Record record = reader.entry(header);
    take_sites(record, molecule, {&site, 1});
    sites.add(record, site);
    if (looks_like_number(record.peek())) weight = record.number("a weight", Range::not_negative);
    if (weight > 1e100) record.fail("found a weight that overflows, expected a smaller one");
  }
  normalise(unit, molecule);
  return unit;
}

/// For each site that something other than a force field's terms holds, the name of that.
std::map<uint32_t, std::string_view> holders_of(const Molecule& molecule) {
  std::map<uint32_t, std::string_view> holders;
  for (const Constraint& constraint : molecule.constraints) {
    for (const uint32_t site : constraint.sites) holders[site] = "a constraint";
  }
  for (const auto& body : molecule.rigid_bodies) {
    for (const uint32_t site : body) holders[site] = "a rigid body";
  }
  for (const Tether& tether : molecule.tethers) holders[tether.site] = "a tether";
  if (!molecule.pmf) return holders;
  for (const PmfUnit& unit : molecule.pmf->units) {
    for (const auto& member : unit) holders[member.site] = "a PMF unit";
  }
  return holders;
}

}  // namespace

void read_shells(FieldReader& reader, Record& header, Molecule& molecule) {
  using enum ParameterKind;
  Once<uint32_t> paired("site");
  for (std::size_t left = reader.take_count(header); left > 0; --left) {
    Record record = reader.entry(header);
    std::array<uint32_t, 2> sites{};
    take_sites(record, molecule, sites);
    for (const uint32_t site : sites) {
      paired.add(record, site);
      if (molecule.sites[site].charge != 0) continue;
      record.fail(fmt::format("found no charge on site {}, expected one on a core and its shell",
                              site + 1));
    }
    Site& shell = molecule.sites[sites[1]];
    if (shell.frozen) record.fail("found a frozen shell, expected that only cores are frozen");
    if (shell.mass <= least_mass) shell.mass = 0;

    const std::array typed{record.number("a spring constant", Range::positive),
                           record.optional_number("a quartic constant").value_or(0)};
    auto [k2, k4] = reader.converted<std::array<double, 2>>(record, typed, {energy, energy});
    if (reader.dialect == Dialect::classic) k4 *= 6;
    if (k4 != 0 && !reader.dialect) {
      reader.warn_once(record,
                       "the quartic term of shells is read as in DL_POLY 4 and 5, k4 r^4 / 24; for "
                       "Classic's k4 r^4 / 4, use --dialect classic");
    }
    molecule.shells.push_back({sites[0], sites[1], k2, k4});
  }
}

void read_tethers(FieldReader& reader, Record& header, Molecule& molecule) {
  Once<std::pair<uint32_t, TetherForm>> tethers("key and the site");
  for (std::size_t left = reader.take_count(header); left > 0; --left) {
    Record record = reader.entry(header);
    auto& [form, site, parameters] = molecule.tethers.emplace_back();
    const PotentialKey<TetherForm>& key = record.choose(keys::tethers);
    form = key.form;
    take_sites(record, molecule, {&site, 1});
    tethers.add(record, {site, form});
    const std::size_t count = parameter_count(key.kinds);
    reader.convert(record, take_numbers(record, count, count), key.kinds, parameters);
    if (form == TetherForm::restrained && parameters[1] < 0) {
      record.fail("found a negative rc, expected the distance at which the force stops growing");
    }
  }
}

void read_pmf(FieldReader& reader, Record& header, Molecule& molecule) {
  for (const Molecule& other : reader.field.force_field.molecules) {
    if (!other.pmf) continue;
    header.fail(fmt::format("found a second PMF constraint, expected only that of {}",
                            describe(other.name)));
  }
  PmfConstraint& pmf = molecule.pmf.emplace();
  pmf.length = header.number("a length", Range::positive);
  Once<uint32_t> sites("site");
  for (PmfUnit& unit : pmf.units) unit = read_pmf_unit(reader, header, molecule, sites);
  const auto is_pinned = [&](const PmfUnit& unit) {
    return std::ranges::any_of(
        unit, [&](const auto& member) { return molecule.sites[member.site].frozen; });
  };
  if (std::ranges::all_of(pmf.units, is_pinned)) {
    header.fail("found frozen sites in both PMF units, expected them in one at the most");
  }
}

void check_shells(const Record& finish, const Molecule& molecule) {
  if (molecule.shells.empty()) return;
  const auto holders = holders_of(molecule);
  std::map<uint32_t, uint32_t> cores;
  for (const Shell& pair : molecule.shells) {
    cores[pair.shell] = pair.core;
    if (!holders.contains(pair.shell)) continue;
    finish.fail(fmt::format("found that site {} of {} is a shell in {}, expected its core there",
                            pair.shell + 1, describe(molecule.name), holders.at(pair.shell)));
  }
  const auto check_terms = [&](const auto& terms, std::string_view kind) {
    for (const auto& term : terms) {
      for (const uint32_t site : term.sites) {
        if (!cores.contains(site) || std::ranges::count(term.sites, cores[site]) == 0) continue;
        finish.fail(fmt::format("found core {} of {} and its shell in one {}, expected one of them",
                                cores[site] + 1, describe(molecule.name), kind));
      }
    }
  };
  check_terms(molecule.angles, "angle");
  check_terms(molecule.dihedrals, "dihedral");
  check_terms(molecule.inversions, "inversion");
}

}  // namespace tercet::md::dlpoly
