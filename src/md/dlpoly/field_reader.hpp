// What the readers of FIELD's blocks share.
#pragma once

#include <map>
#include <set>

#include "md/dlpoly/field.hpp"
#include "md/dlpoly/potential_keys.hpp"
#include "md/dlpoly/record.hpp"
#include "md/dlpoly/vocabulary.hpp"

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
  template <class Array = Parameters>
  Array converted(const Record& record, std::span<const double> numbers,
                  const ParameterKinds& kinds) {
    Array parameters{};
    convert(record, numbers, kinds, parameters);
    return parameters;
  }
  void convert(const Record& record, std::span<const double> numbers, const ParameterKinds& kinds,
               std::span<double> parameters);

  /// The next word must name a type of the molecules.
  uint32_t take_known_type(Record& record) const;

  /// In increasing order.
  std::array<uint32_t, 2> take_type_pair(Record& record) const;

  /// Warns at the first line that `message` applies to.
  void warn_once(const Record& record, const std::string& message);
};

/// Refuses an entry with the key of an earlier one.
template <class Key>
class Once {
 public:
  /// `what` is what the key stands for, such as "pair".
  explicit Once(std::string_view what) : what_(what) {}

  void add(const Record& record, const Key& key) {
    const auto [first, is_new] = lines_.emplace(key, record.line_number());
    if (is_new) return;
    record.fail("found the " + std::string(what_) + " of line " + std::to_string(first->second) +
                " again, expected each once");
  }

 private:
  std::string_view what_;
  std::map<Key, std::size_t> lines_;
};

/// Fails unless `holds`, for parameters that give a form no finite value.
void require_regular(const Record& record, bool holds, std::string_view expected);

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
void read_shells(FieldReader& reader, Record& header, Molecule& molecule);
void read_tethers(FieldReader& reader, Record& header, Molecule& molecule);
void read_pmf(FieldReader& reader, Record& header, Molecule& molecule);
void read_metal(FieldReader& reader, Record& header);
void read_tersoff(FieldReader& reader, Record& header);
void read_three_body(FieldReader& reader, Record& header);
void read_four_body(FieldReader& reader, Record& header);
void read_external_field(FieldReader& reader, Record& header);

/// Refuses a shell that is held by anything but its spring. Errors are placed at `finish`.
void check_shells(const Record& finish, const Molecule& molecule);

/// DL_POLY gives a lighter site no degrees of freedom.
inline constexpr double least_mass = 1e-6;

/// Fills `sites` with distinct sites of the molecule, numbered from 0.
void take_sites(Record& record, const Molecule& molecule, std::span<uint32_t> sites);

}  // namespace tercet::md::dlpoly
