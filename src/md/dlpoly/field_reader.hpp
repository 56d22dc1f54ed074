// What the readers of FIELD's blocks share.
#pragma once

#include <map>
#include <set>

#include "md/dlpoly/field.hpp"
#include "md/dlpoly/potential_keys.hpp"
#include "md/dlpoly/record.hpp"

namespace tercet::md::dlpoly {

struct FieldReader {
  TextFile file;
  std::optional<Dialect> dialect;
  std::size_t sites_left;
  Field field{};
  std::map<std::string, uint32_t, std::less<>> types;
  std::set<std::string> warned;

  /// The next line of the block that `header` began.
  Record entry(const Record& header);

  /// The number of entries on the header of a block, at most as many as the file has room for.
  std::size_t take_count(Record& header) const;

  /// Refuses a block unless it is empty.
  static void refuse_block(Record& header, std::string_view feature);

  /// Converts numbers as typed to internal units. Warns if they are fewer than `kinds`.
  Parameters converted(const Record& record, std::span<const double> numbers,
                       const ParameterKinds& kinds);

  /// Warns at the first line that `message` applies to.
  void warn_once(const Record& record, const std::string& message);
};

/// The numbers that come next, up to `most`. The first `needed` may be missing but not be text.
std::vector<double> take_numbers(Record& record, std::size_t needed, std::size_t most);

std::size_t parameter_count(const ParameterKinds& kinds);

/// From its name to its `finish`.
void read_molecule(FieldReader& reader);

// Each reads the block that `header` begins.
void read_bonds(FieldReader& reader, Record& header, Molecule& molecule);
void read_angles(FieldReader& reader, Record& header, Molecule& molecule);
void read_dihedrals(FieldReader& reader, Record& header, Molecule& molecule);
void read_inversions(FieldReader& reader, Record& header, Molecule& molecule);

/// Fills `sites` with distinct sites of the molecule, numbered from 0.
void take_sites(Record& record, const Molecule& molecule, std::span<uint32_t> sites);

}  // namespace tercet::md::dlpoly
