// The bonds, angles, dihedrals and inversions of a molecule in FIELD.
#include <algorithm>
#include <cmath>
#include <tuple>

#include "md/dlpoly/field_reader.hpp"

namespace tercet::md::dlpoly {
namespace {

/// Reads the key and the sites into `term`, and returns the kinds of its parameters.
template <class Form, std::size_t Sites, std::size_t Keys>
const ParameterKinds& take_key_and_sites(Record& record, const Molecule& molecule,
                                         const std::array<PotentialKey<Form>, Keys>& keys,
                                         Term<Form, Sites>& term) {
  const auto twin = std::ranges::find_if(
      keys, [&](const PotentialKey<Form>& key) { return matches(record.peek(), key.twin); });
  term.excludes = twin == keys.end();
  if (!term.excludes) record.take();
  const PotentialKey<Form>& key = term.excludes ? record.choose(keys) : *twin;
  term.form = key.form;
  take_sites(record, molecule, term.sites);
  return key.kinds;
}

Parameters take_parameters(FieldReader& reader, Record& record, const ParameterKinds& kinds) {
  const std::size_t count = parameter_count(kinds);
  return reader.converted(record, take_numbers(record, count, count), kinds);
}

/// Refuses a term with the key and the sites of an earlier one, in any equivalent order.
template <class Form, std::size_t Sites>
class RepeatCheck {
 public:
  void add(const Record& record, const Term<Form, Sites>& term) {
    std::array<uint32_t, Sites> sites = term.sites;
    if constexpr (std::is_same_v<Form, InversionForm>) {
      std::sort(sites.begin() + 1, sites.end());
    } else if (sites.front() > sites.back()) {
      std::ranges::reverse(sites);
    }
    terms_.add(record, {sites, term.form, term.excludes});
  }

 private:
  Once<std::tuple<std::array<uint32_t, Sites>, Form, bool>> terms_{"key and the sites"};
};

/// Classic gives the two charges, where 4 and 5 scale the product of the sites' own.
double classic_coulomb_scale(Record& record, const Molecule& molecule, const Bond& bond) {
  const double first = record.number("a charge");
  const double product = first * record.number("a second charge");
  if (product == 0) return 0;
  const double own = molecule.sites[bond.sites[0]].charge * molecule.sites[bond.sites[1]].charge;
  if (own == 0) record.unsupported("a Classic coul bond to a site with no charge of its own");
  return product / own;
}

}  // namespace

void read_bonds(FieldReader& reader, Record& header, Molecule& molecule) {
  RepeatCheck<BondForm, 2> repeats;
  for (std::size_t left = reader.take_count(header); left > 0; --left) {
    Record record = reader.entry(header);
    Bond& bond = molecule.bonds.emplace_back();
    const ParameterKinds& kinds = take_key_and_sites(record, molecule, keys::bonds, bond);
    repeats.add(record, bond);
    Parameters& p = bond.parameters;
    if (bond.form == BondForm::coulomb && reader.dialect == Dialect::classic) {
      p[0] = classic_coulomb_scale(record, molecule, bond);
      continue;
    }
    p = take_parameters(reader, record, kinds);
    if (bond.form == BondForm::coulomb && !reader.dialect) {
      reader.warn_once(record,
                       "coul bonds are read as in DL_POLY 4 and 5, with one scale factor; for "
                       "Classic's two charges, use --dialect classic");
    }
    if (bond.form == BondForm::fene) {
      p[1] = std::abs(p[1]);
      p[2] = std::clamp(p[2], -p[1] / 2, p[1] / 2);
    }
  }
}

void read_angles(FieldReader& reader, Record& header, Molecule& molecule) {
  RepeatCheck<AngleForm, 3> repeats;
  for (std::size_t left = reader.take_count(header); left > 0; --left) {
    Record record = reader.entry(header);
    Angle& angle = molecule.angles.emplace_back();
    const ParameterKinds& kinds = take_key_and_sites(record, molecule, keys::angles, angle);
    repeats.add(record, angle);
    angle.parameters = take_parameters(reader, record, kinds);
    if (angle.form == AngleForm::screened_vessal && std::abs(angle.parameters[1] - pi) < 1e-12) {
      record.fail("found an angle of 180, where this form is singular; expected another");
    }
  }
}

void read_dihedrals(FieldReader& reader, Record& header, Molecule& molecule) {
  for (std::size_t left = reader.take_count(header); left > 0; --left) {
    Record record = reader.entry(header);
    Dihedral& dihedral = molecule.dihedrals.emplace_back();
    const ParameterKinds& kinds = take_key_and_sites(record, molecule, keys::dihedrals, dihedral);
    const bool opls = dihedral.form == DihedralForm::opls;
    std::vector<double> numbers =
        take_numbers(record, std::min<std::size_t>(3, parameter_count(kinds)), opls ? 7 : 5);
    if (numbers.size() >= 3) numbers.resize(7);
    if (opls && !reader.dialect) {
      reader.warn_once(
          record,
          "opls dihedrals are read as in DL_POLY 4 and 5, with the 1-4 factors as "
          "fourth and fifth numbers; for Classic's A3 and angle, use --dialect classic");
    }
    if (numbers.size() == 7 && !(opls && reader.dialect == Dialect::classic)) {
      dihedral.coulomb_scale = numbers[3];
      dihedral.vdw_scale = numbers[4];
      numbers.erase(numbers.begin() + 3, numbers.begin() + 5);
    }
    if (dihedral.form == DihedralForm::table &&
        (dihedral.coulomb_scale != 0 || dihedral.vdw_scale != 0)) {
      reader.warn_once(record, "the 1-4 factors of such lines count; DL_POLY 5 takes them as 0");
    }
    dihedral.parameters = reader.converted(record, numbers, kinds);
  }
}

void read_inversions(FieldReader& reader, Record& header, Molecule& molecule) {
  RepeatCheck<InversionForm, 4> repeats;
  for (std::size_t left = reader.take_count(header); left > 0; --left) {
    Record record = reader.entry(header);
    Inversion& inversion = molecule.inversions.emplace_back();
    const ParameterKinds& kinds = take_key_and_sites(record, molecule, keys::inversions, inversion);
    repeats.add(record, inversion);
    inversion.parameters = take_parameters(reader, record, kinds);
  }
}

}  // namespace tercet::md::dlpoly
