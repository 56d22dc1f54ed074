// The engine works in DL_POLY's units: Å, ps, Da, e and K, so that energy is in 10 J/mol.
// The constants are DL_POLY's too; CODATA's would move energies in the sixth digit.
#pragma once

namespace tercet::md {

inline constexpr double coulomb_constant = 138935.4835;
inline constexpr double boltzmann = 0.831451115;
inline constexpr double speed_of_light = 2.99792458e6;

inline constexpr double electron_volt = 9648.530821;
inline constexpr double kcal_per_mol = 418.4;
inline constexpr double kj_per_mol = 100;
inline constexpr double katm = 1 / 0.163882576;
inline constexpr double dyn_per_cm = 1 / 1.6605402;

}  // namespace tercet::md
