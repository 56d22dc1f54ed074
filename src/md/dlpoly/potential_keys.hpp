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
  power,    ///< truncated to an integer
  whole     ///< rounded to one
};

using ParameterKinds = std::array<ParameterKind, 10>;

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
    {"tab|", "-tab|", BondForm::table, {}},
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
    {"tab|", "-tab|", AngleForm::table, {}},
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
    {"tab|", "-tab|", DihedralForm::table, {}},
});

inline constexpr auto inversions = std::to_array<PotentialKey<InversionForm>>({
    {"harm|", "-hrm|", InversionForm::harmonic, {energy, degrees}},
    {"hcos|", "-hcs|", InversionForm::harmonic_cosine, {energy, degrees}},
    {"plan|", "-pln|", InversionForm::planar, {energy}},
    {"xpln|", "-xpl|", InversionForm::extended_planar, {energy, degrees, plain}},
    {"calc|", "-clc|", InversionForm::calcite, {energy, energy}},
    {"tab|", "-tab|", InversionForm::table, {}},
});

inline constexpr auto tethers = std::to_array<PotentialKey<TetherForm>>({
    {"harm|", {}, TetherForm::harmonic, {energy}},
    {"rhrm|", {}, TetherForm::restrained, {energy, plain}},
    {"quar|", {}, TetherForm::quartic, {energy, energy, energy}},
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

// clang-format off
inline constexpr auto metals = std::to_array<PotentialKey<MetalForm>>({
    {"stch|", {}, MetalForm::sutton_chen, {energy, plain, whole, whole, plain}},
    {"gupt|", {}, MetalForm::gupta, {energy, plain, divisor, energy, divisor}},
    {"fnsc|", {}, MetalForm::finnis_sinclair,
     {energy, energy, energy, plain, energy, plain, plain}},
    {"exfs|", {}, MetalForm::extended_finnis_sinclair,
     {energy, energy, energy, energy, energy, plain, energy, plain, plain}},
    {"mbpc|", {}, MetalForm::perturbation, {energy, plain, whole}},
    {"eam|", {}, MetalForm::table, {}},
    {"eeam|", {}, MetalForm::table, {}},
    {"2bea|m", {}, MetalForm::table, {}},
    {"2bee|am", {}, MetalForm::table, {}},
});

/// The kinds are those of the bond order, which follow the two radii.
inline constexpr auto tersoff = std::to_array<PotentialKey<TersoffForm>>({
    {"ters|", {}, TersoffForm::tersoff, {plain, plain, plain, plain, plain}},
    {"kihs|", {}, TersoffForm::kumagai,
     {plain, plain, plain, plain, plain, plain, plain, plain, plain, whole}},
});

inline constexpr auto three_body = std::to_array<PotentialKey<ThreeBodyForm>>({
    {"harm|", {}, ThreeBodyForm::harmonic, {energy, degrees}},
    {"thrm|", {}, ThreeBodyForm::truncated, {energy, degrees, divisor}},
    {"shrm|", {}, ThreeBodyForm::screened, {energy, degrees, divisor, divisor}},
    {"bvs1|", {}, ThreeBodyForm::screened_vessal, {energy, degrees, divisor, divisor}},
    {"bvs2|", {}, ThreeBodyForm::truncated_vessal, {energy, degrees, plain, divisor}},
    {"hbnd|", {}, ThreeBodyForm::hydrogen_bond, {energy, plain}},
    {"sw", {}, ThreeBodyForm::stillinger_weber,
     {energy, plain, plain, plain, plain, plain, plain, plain, plain}},
});
// clang-format on

inline constexpr auto four_body = std::to_array<PotentialKey<InversionForm>>({
    {"harm|", {}, InversionForm::harmonic, {energy, degrees}},
    {"hcos|", {}, InversionForm::harmonic_cosine, {energy, degrees}},
    {"plan|", {}, InversionForm::planar, {energy}},
});

inline constexpr auto external_fields = std::to_array<PotentialKey<FieldForm>>({
    {"elec|", {}, FieldForm::electric, {plain, plain, plain}},
    {"osel|", {}, FieldForm::oscillating_electric, {plain, plain, plain, plain}},
    {"magn|", {}, FieldForm::magnetic, {plain, plain, plain}},
    {"grav|", {}, FieldForm::gravity, {energy, energy, energy}},
    {"oshr|", {}, FieldForm::oscillating_shear, {energy, plain}},
    {"shrx|", {}, FieldForm::continuous_shear, {plain, plain}},
    {"sphr|", {}, FieldForm::sphere, {energy, plain, plain, plain}},
    {"zbnd|", {}, FieldForm::wall, {energy, plain, plain}},
    {"zres|", {}, FieldForm::restrained_centre, {whole, whole, energy, plain, plain}},
    {"zrs+|", {}, FieldForm::restrained_inside, {whole, whole, energy, plain, plain}},
    {"zrs-|", {}, FieldForm::restrained_outside, {whole, whole, energy, plain, plain}},
    {"xpis|", {}, FieldForm::piston, {whole, whole, plain}},
    {"ushr|", {}, FieldForm::umbrella, {whole, whole, whole, whole, energy, plain}},
});

}  // namespace keys
}  // namespace tercet::md::dlpoly
