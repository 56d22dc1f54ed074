// The keys of FIELD's potentials, and what each of their parameters is.
#pragma once

#include <array>
#include <string_view>

#include "md/system.hpp"

namespace tercet::md::dlpoly {

enum class ParameterKind : uint8_t {
  absent,
  plain,
  energy,  ///< in FIELD's unit, times any powers of Å and radians
  degrees,
  divisor,  ///< may be 0 only if the energy before it is
  power     ///< truncated to an integer
};

using ParameterKinds = std::array<ParameterKind, std::tuple_size_v<Parameters>>;

template <class Form>
struct PotentialKey {
  std::string_view word;
  std::string_view twin;  ///< the same potential, excluding no pairs
  Form form;
  ParameterKinds kinds;
};

namespace keys {

using enum ParameterKind;

inline constexpr auto bonds = std::to_array<PotentialKey<BondForm>>({
    {"harm|", "-hrm|", BondForm::harmonic, {energy, plain}},
    {"mors|", "-mrs|", BondForm::morse, {energy, plain, plain}},
    {"12-6|", "-126|", BondForm::twelve_six, {energy, energy}},
    {"lj", "-lj", BondForm::lennard_jones, {energy, plain}},
    {"rhrm|", "-rhm|", BondForm::restrained, {energy, plain, plain}},
    {"quar|", "-qur|", BondForm::quartic, {energy, plain, energy, energy}},
    {"buck|", "-bck|", BondForm::buckingham, {energy, divisor, energy}},
    {"coul|", "-cul|", BondForm::coulomb, {plain}},
    {"fene|", "-fne|", BondForm::fene, {energy, divisor, plain}},
    {"mmst|", "-mst|", BondForm::mm3, {energy, plain}},
});

inline constexpr auto angles = std::to_array<PotentialKey<AngleForm>>({
    {"harm|", "-hrm|", AngleForm::harmonic, {energy, degrees}},
    {"quar|", "-qur|", AngleForm::quartic, {energy, degrees, energy, energy}},
    {"thrm|", "-thm|", AngleForm::truncated, {energy, degrees, divisor}},
    {"shrm|", "-shm|", AngleForm::screened, {energy, degrees, divisor, divisor}},
    {"bvs1|", "-bv1|", AngleForm::screened_vessal, {energy, degrees, divisor, divisor}},
    {"bvs2|", "-bv2|", AngleForm::truncated_vessal, {energy, degrees, plain, divisor}},
    {"hcos|", "-hcs|", AngleForm::harmonic_cosine, {energy, degrees}},
    {"cos", "-cos|", AngleForm::cosine, {energy, degrees, plain}},
    {"mmsb|", "-msb|", AngleForm::mm3_stretch_bend, {energy, degrees, plain, plain}},
    {"stst|", "-sts|", AngleForm::stretch_stretch, {energy, plain, plain}},
    {"stbe|", "-stb|", AngleForm::stretch_bend, {energy, degrees, plain}},
    {"cmps|", "-cmp|", AngleForm::compass, {energy, energy, energy, degrees, plain, plain}},
    {"mmbd|", "-mbd|", AngleForm::mm3, {energy, degrees}},
    {"kky", "-kky|", AngleForm::kky, {energy, degrees, plain, plain}},
});

/// Without the 1-4 factors, which are the fourth and fifth numbers of a line.
inline constexpr auto dihedrals = std::to_array<PotentialKey<DihedralForm>>({
    {"cos", "-cos|", DihedralForm::cosine, {energy, degrees, plain}},
    {"harm|", "-hrm|", DihedralForm::harmonic, {energy, degrees}},
    {"hcos|", "-hcs|", DihedralForm::harmonic_cosine, {energy, degrees}},
    {"cos3|", "-cs3|", DihedralForm::triple_cosine, {energy, energy, energy}},
    {"ryck|", "-rck|", DihedralForm::ryckaert, {energy}},
    {"rbf", "-rbf|", DihedralForm::fluorinated_ryckaert, {energy}},
    {"opls|", "-opl|", DihedralForm::opls, {energy, energy, energy, energy, degrees}},
});

inline constexpr auto inversions = std::to_array<PotentialKey<InversionForm>>({
    {"harm|", "-hrm|", InversionForm::harmonic, {energy, degrees}},
    {"hcos|", "-hcs|", InversionForm::harmonic_cosine, {energy, degrees}},
    {"plan|", "-pln|", InversionForm::planar, {energy}},
    {"xpln|", "-xpl|", InversionForm::extended_planar, {energy, degrees, plain}},
    {"calc|", "-clc|", InversionForm::calcite, {energy, energy}},
});

inline constexpr auto vdw = std::to_array<PotentialKey<VdwForm>>({
    {"12-6|", {}, VdwForm::twelve_six, {energy, energy}},
    {"lj", {}, VdwForm::lennard_jones, {energy, plain}},
    {"ljc", {}, VdwForm::cohesive_lennard_jones, {energy, plain, plain}},
    {"nm", {}, VdwForm::n_m, {energy, power, power, plain}},
    {"buck|", {}, VdwForm::buckingham, {energy, divisor, energy}},
    {"bhm", {}, VdwForm::born_huggins_meyer, {energy, plain, plain, energy, energy}},
    {"hbnd|", {}, VdwForm::hydrogen_bond, {energy, energy}},
    {"mors|", {}, VdwForm::morse, {energy, plain, plain}},
    {"mstw|", {}, VdwForm::morse_twelve, {energy, plain, plain, energy}},
    {"snm", {}, VdwForm::shifted_n_m, {energy, plain, plain, divisor, plain}},
    {"wca", {}, VdwForm::wca, {energy, plain, plain}},
    {"dpd", {}, VdwForm::dpd, {energy, plain}},
    {"ndpd|", {}, VdwForm::n_dpd, {energy, plain, plain, plain}},
    {"14-7|", {}, VdwForm::buffered_14_7, {energy, divisor}},
    {"ryd", {}, VdwForm::rydberg, {energy, energy, divisor}},
    {"zbl", {}, VdwForm::zbl, {plain, plain}},
    {"zbls|", {}, VdwForm::zbl_morse, {plain, plain, plain, divisor, energy, plain, plain}},
    {"zblb|", {}, VdwForm::zbl_buckingham, {plain, plain, plain, divisor, energy, divisor, energy}},
    {"mlj", {}, VdwForm::tapered_lennard_jones, {energy, plain, plain}},
    {"m126|", {}, VdwForm::tapered_twelve_six, {energy, energy, plain}},
    {"mbuc|", {}, VdwForm::tapered_buckingham, {energy, divisor, energy, plain}},
    {"ljf", {}, VdwForm::frenkel, {energy, divisor, plain}},
    {"sand|", {}, VdwForm::sanderson, {energy, plain, divisor}},
    {"sw", {}, VdwForm::stillinger_weber, {energy, plain, plain, plain, plain, plain, plain}},
    {"tab|le", {}, VdwForm::table, {}},
});

}  // namespace keys
}  // namespace tercet::md::dlpoly
