// A molecule in FIELD: its sites, constraints and rigid bodies.
#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"
#include "core/io/room.hpp"
#include "core/io/text.hpp"
#include "md/dlpoly/field_reader.hpp"
#include "md/dlpoly/numbers.hpp"

namespace tercet::md::dlpoly {
namespace {

uint32_t take_type(FieldReader& reader, Record& record) {
  std::vector<std::string>& names = reader.field.force_field.types;
  const std::string_view name = record.take().substr(0, max_name_length);
  const auto [entry, is_new] = reader.types.emplace(name, static_cast<uint32_t>(names.size()));
  if (is_new) names.emplace_back(name);
  if (names.size() > max_types) {
    record.fail(fmt::format("found {} atom types, expected at most {}", names.size(), max_types));
  }
  return entry->second;
}

void read_copies(FieldReader& reader, Record& header, Molecule& molecule) {
  molecule.copies = static_cast<uint32_t>(header.count("a number of molecules", 0, max_atoms));
  reader.field.nummols_lines.push_back(header.line_number());
}

void read_sites(FieldReader& reader, Record& header, Molecule& molecule) {
  const std::size_t count = header.count("a number of sites", 1, max_atoms);
  if (count > reader.sites_left) {
    header.fail(fmt::format("found {} sites, expected no more than CONFIG has room for", count));
  }
  if (const auto lack = lack_of_room(static_cast<double>(count) * sizeof(Site)))
    header.fail(fmt::format("found {} sites, {}", count, *lack));
  reader.sites_left -= count;
  while (molecule.sites.size() < count) {
    Record record = reader.entry(header);
    const std::size_t left = count - molecule.sites.size();
    Site site{take_type(reader, record)};
    site.mass =
        record.number(fmt::format("the mass of site {} of {}", molecule.sites.size() + 1, count),
                      Range::not_negative);
    site.charge = record.empty() ? 0 : record.number("a charge");
    std::size_t repeats = 1;
    if (looks_like_number(record.peek())) {
      repeats = std::max<std::size_t>(1, record.count("a repeat count", 0, left));
      site.frozen = std::abs(record.optional_number("0, or 1 for frozen").value_or(0)) >= 0.5;
    }
    molecule.sites.insert(molecule.sites.end(), repeats, site);
  }
}

void read_constraints(FieldReader& reader, Record& header, Molecule& molecule) {
  std::map<std::pair<uint32_t, uint32_t>, std::size_t> lines;
  for (std::size_t left = reader.take_count(header); left > 0; --left) {
    Record record = reader.entry(header);
    auto& [sites, length] = molecule.constraints.emplace_back();
    take_sites(record, molecule, sites);
    length = record.number("a length", Range::positive);
    const auto [first, is_new] =
        lines.emplace(std::minmax(sites[0], sites[1]), record.line_number());
    if (is_new) continue;
    record.fail(fmt::format("found the sites of line {} again, expected each constraint once",
                            first->second));
  }
}

void read_rigid_bodies(FieldReader& reader, Record& header, Molecule& molecule) {
  std::vector<bool> taken(molecule.sites.size());
  for (std::size_t left = reader.take_count(header); left > 0; --left) {
    Record record = reader.entry(header);
    const std::size_t size = record.count("a number of sites", 2, molecule.sites.size());
    bool movable = false;
    for (uint32_t& site : molecule.rigid_bodies.emplace_back(size)) {
      if (!looks_like_number(record.peek())) record = reader.entry(header);
      take_sites(record, molecule, {&site, 1});
      if (taken[site]) {
        record.fail(fmt::format("found site {} again, expected rigid bodies that share no sites",
                                site + 1));
      }
      taken[site] = true;
      movable = movable || molecule.sites[site].mass > least_mass || molecule.sites[site].frozen;
    }
    if (!movable) record.fail("found a rigid body with no mass, expected a site with some");
  }
}

using Block = Keyword<void (*)(FieldReader&, Record&, Molecule&)>;

constexpr auto blocks = std::to_array<Block>({
    {"nummol|s", read_copies},
    {"atoms|", read_sites},
    {"constr|aints", read_constraints},
    {"rigid|", read_rigid_bodies},
    {"shell|", read_shells},
    {"pmf|", read_pmf},
    {"teth|ers", read_tethers},
    {"bonds|", read_bonds},
    {"angles|", read_angles},
    {"dihedr|als", read_dihedrals},
    {"invers|ions", read_inversions},
    {"finish|", nullptr},
});

/// The checks that span blocks. Errors are placed at `finish`.
void check_motion(const Record& finish, const Molecule& molecule) {
  std::vector<bool> rigid(molecule.sites.size());
  for (const std::vector<uint32_t>& body : molecule.rigid_bodies) {
    for (const uint32_t site : body) rigid[site] = true;
  }
  for (const Constraint& constraint : molecule.constraints) {
    const auto [a, b] = constraint.sites;
    if (!rigid[a] && !rigid[b]) continue;
    finish.unsupported(fmt::format("a constraint on a rigid body, as between sites {} and {} of {}",
                                   a + 1, b + 1, describe(molecule.name)));
  }
  const PmfConstraint pmf = molecule.pmf.value_or(PmfConstraint{});
  for (const auto& unit : pmf.units) {
    for (const PmfConstraint::Member& member : unit) {
      if (!rigid[member.site]) continue;
      finish.fail(fmt::format("found site {} of {} in a PMF unit and a rigid body, expected one",
                              member.site + 1, describe(molecule.name)));
    }
  }
  std::vector<bool> carried = rigid;
  for (const Shell& pair : molecule.shells) carried[pair.shell] = true;
  for (std::size_t i = 0; i < molecule.sites.size(); ++i) {
    if (molecule.sites[i].mass > least_mass || molecule.sites[i].frozen || carried[i]) continue;
    finish.fail(
        fmt::format("found that site {} of {} has no mass, expected it to be frozen, a shell or in "
                    "a rigid body",
                    i + 1, describe(molecule.name)));
  }
}

std::string read_name(TextFile& file) {
  while (file.next_filled_line()) {
    if (file.line().starts_with('#')) continue;
    Record record(file);
    if (!record.accept("nummol|s") || !to_number(record.peek())) return printable(file.line());
    file.put_back();
    return {};
  }
  file.fail_at_end("the name of a molecule");
}

}  // namespace

void read_molecule(FieldReader& reader) {
  ForceField& field = reader.field.force_field;
  Molecule& molecule = field.molecules.emplace_back();
  molecule.name = read_name(reader.file);
  std::set<std::string_view> seen;
  for (;;) {
    Record header = Record::require(reader.file, "'finish'");
    const auto& [word, read] = header.choose(blocks);
    if (!seen.insert(word).second) {
      header.fail("found this block a second time, expected it once in a molecule");
    }
    if (molecule.sites.empty() && read != read_copies && read != read_sites) {
      header.fail("found no atoms in this molecule yet, expected them first");
    }
    if (read != nullptr) {
      read(reader, header, molecule);
      continue;
    }
    if (reader.field.nummols_lines.size() < field.molecules.size()) {
      header.fail("found no nummols in this molecule, expected it after the name");
    }
    check_shells(header, molecule);
    check_motion(header, molecule);
    return;
  }
}

void add_molecule_words(Vocabulary& vocabulary) {
  const auto add_with_twins = [&](const auto& keys, std::string_view block) {
    vocabulary.add(Treatment::supported, keys, block);
    for (const auto& key : keys)
      vocabulary.words.push_back({Treatment::supported, key.twin, block});
  };
  add_with_twins(keys::bonds, "bonds");
  add_with_twins(keys::angles, "angles");
  add_with_twins(keys::dihedrals, "dihedrals");
  add_with_twins(keys::inversions, "inversions");
  vocabulary.add(Treatment::supported, blocks).add(Treatment::supported, keys::tethers, "tethers");
}

}  // namespace tercet::md::dlpoly
