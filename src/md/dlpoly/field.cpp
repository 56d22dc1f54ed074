#include "md/dlpoly/field.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "md/dlpoly/field_reader.hpp"
#include "md/dlpoly/numbers.hpp"

namespace tercet::md::dlpoly {
namespace {

constexpr auto energy_units = std::to_array<Keyword<EnergyUnit>>({
    {"ev|", EnergyUnit::ev},
    {"kev|", EnergyUnit::kev},
    {"kcal|", EnergyUnit::kcal},
    {"kj|", EnergyUnit::kj},
    {"kelvin|", EnergyUnit::kelvin},
    {"k", EnergyUnit::kelvin},
    {"internal|", EnergyUnit::internal},
});

void read_units(FieldReader& reader, Record& header) {
  if (!reader.field.force_field.molecules.empty()) {
    header.fail("found the units after the molecules, expected them before");
  }
  reader.field.energy_unit =
      header.empty() ? EnergyUnit::internal : header.choose(energy_units).meaning;
}

void check_shell_masses(const Record& header, const ForceField& field) {
  std::array<const Molecule*, 2> by_massless{};
  for (const Molecule& molecule : field.molecules) {
    for (const Shell& pair : molecule.shells) {
      by_massless.at(molecule.sites[pair.shell].mass == 0 ? 1 : 0) = &molecule;
    }
  }
  const auto [massive, massless] = by_massless;
  if (massive == nullptr || massless == nullptr) return;
  header.fail(
      fmt::format("found a shell with mass in {} and one without in {}, expected one kind: "
                  "adiabatic or relaxed",
                  describe(massive->name), describe(massless->name)));
}

void read_molecules(FieldReader& reader, Record& header) {
  if (!reader.field.force_field.molecules.empty()) {
    header.fail("found a second list of molecules, expected one");
  }
  std::size_t atoms = 0;
  for (std::size_t left = reader.take_count(header); left > 0; --left) {
    read_molecule(reader);
    const Molecule& molecule = reader.field.force_field.molecules.back();
    atoms += molecule.copies * molecule.sites.size();
    if (atoms > max_atoms) {
      reader.file.fail(fmt::format("found {} atoms, expected at most {}", atoms, max_atoms));
    }
  }
  if (atoms == 0) header.fail("found no atoms in these molecules, expected at least one");
  check_shell_masses(header, reader.field.force_field);
}

void settle_parameters(const Record& record, Vdw& pair) {
  const auto require = [&](bool holds, std::string_view expected) {
    require_regular(record, holds, expected);
  };
  Parameters& p = pair.parameters;
  switch (pair.form) {
    case VdwForm::n_m: require(p[1] != p[2], "n and m with different integer parts"); break;
    case VdwForm::shifted_n_m: require(p[1] > p[2] && p[4] > p[3], "n > m and rc > r0"); break;
    case VdwForm::frenkel: require(std::abs(p[2]) > std::abs(p[1]), "rc > sigma"); break;
    // With no range there is no interaction, which is said here without a zero to divide by.
    case VdwForm::dpd:
      if (p[1] <= 0) p = {0, 1};
      break;
    case VdwForm::n_dpd:
      if (p[3] <= 0) p = {0, 0, 1, 1};
      break;
    case VdwForm::wca:
      p[1] = std::abs(p[1]);
      p[2] = std::min(p[2], p[1] / 2);
      break;
    default: break;
  }
}

void read_vdw(FieldReader& reader, Record& header) {
  std::vector<Vdw>& vdw = reader.field.force_field.vdw;
  if (!vdw.empty()) header.fail("found a second vdw block, expected one");
  Once<std::array<uint32_t, 2>> pairs("pair");
  for (std::size_t left = reader.take_count(header); left > 0; --left) {
    Record record = reader.entry(header);
    Vdw& pair = vdw.emplace_back();
    pair.types = reader.take_type_pair(record);
    pairs.add(record, pair.types);
    const PotentialKey<VdwForm>& key = record.choose(keys::vdw);
    const std::size_t count = parameter_count(key.kinds);
    pair.form = key.form;
    pair.parameters = reader.converted(record, take_numbers(record, count, count), key.kinds);
    settle_parameters(record, pair);
  }
}

void read_rdf_pairs(FieldReader& reader, Record& header) {
  auto& pairs = reader.field.rdf_pairs;
  for (std::size_t left = reader.take_count(header); left > 0; --left) {
    Record record = reader.entry(header);
    pairs.push_back(reader.take_type_pair(record));
  }
  std::ranges::sort(pairs);
  pairs.erase(std::ranges::unique(pairs).begin(), pairs.end());
}

/// Coordination numbers are not computed. The header counts the lines of three lists.
void skip_coordination_pairs(FieldReader& reader, Record& header) {
  for (int list = 0; list < 3; ++list) {
    for (std::size_t left = reader.take_count(header); left > 0; --left) reader.entry(header);
  }
}

using Block = Keyword<void (*)(FieldReader&, Record&)>;

constexpr auto blocks = std::to_array<Block>({
    {"units|", read_units},
    {"molecul|es", read_molecules},
    {"vdw|", read_vdw},
    {"met|al", read_metal},
    {"tersoff|", read_tersoff},
    {"tbp|", read_three_body},
    {"fbp|", read_four_body},
    {"extern|al", read_external_field},
    {"rdf|", read_rdf_pairs},
    {"close|", nullptr},
});

constexpr auto ignored_blocks = std::to_array<Block>({{"crd|", skip_coordination_pairs}});

constexpr auto refused_blocks = std::to_array<Keyword<std::string_view>>({
    {"multi|polar", "multipoles"},
    {"kim|", "OpenKIM models"},
    {"neut|ral", "neutral groups"},
});

const Block* find_block(std::string_view word) {
  const Block* const block = find_keyword(blocks, word);
  return block != nullptr ? block : find_keyword(ignored_blocks, word);
}

bool begins_block(std::string_view word) {
  return word.starts_with('#') || find_block(word) != nullptr;
}

}  // namespace

Field read_field(const std::filesystem::path& path, std::optional<Dialect> dialect,
                 std::size_t most_sites) {
  FieldReader reader{TextFile(path), dialect, most_sites};
  reader.field.title = reader.file.read_title(begins_block);
  bool has_units = false;
  for (;;) {
    Record header = Record::require(reader.file, "'close'");
    if (const auto* const refused = find_keyword(refused_blocks, header.peek())) {
      header.take();
      FieldReader::refuse_block(header, refused->meaning);
      continue;
    }
    if (find_block(header.peek()) == nullptr) {
      header.expected(
          suggestion(header.peek(), keywords_of(blocks, ignored_blocks, refused_blocks)));
    }
    const auto read = find_block(header.take())->meaning;
    has_units = has_units || read == read_units;
    if (!has_units) header.fail("found no units yet, expected a line such as 'units eV' first");
    if (reader.types.empty() && read != read_units && read != read_molecules) {
      header.fail("found no molecules yet, expected them first");
    }
    if (read == nullptr) return std::move(reader.field);
    read(reader, header);
  }
}

void add_field_words(Vocabulary& vocabulary) {
  vocabulary.add(Treatment::supported, blocks)
      .add(Treatment::supported, energy_units, "units")
      .add(Treatment::supported, keys::vdw, "vdw")
      .add(Treatment::supported, keys::metals, "metal")
      .add(Treatment::supported, keys::tersoff, "tersoff")
      .add(Treatment::supported, keys::three_body, "tbp")
      .add(Treatment::supported, keys::four_body, "fbp")
      .add(Treatment::supported, keys::external_fields, "external")
      .add(Treatment::ignored, ignored_blocks)
      .add(Treatment::refused, refused_blocks);
}

}  // namespace tercet::md::dlpoly
