// The words for our enumerations in the files that we write.
#pragma once

#include <array>
#include <string_view>

#include "md/dlpoly/job.hpp"

namespace tercet::md::output {

template <class Enum, std::size_t Count>
constexpr std::string_view pick(Enum value, const std::array<const char*, Count>& names) {
  return names.at(static_cast<std::size_t>(value));
}

constexpr std::string_view name_of(CoulombMethod method) {
  return pick(method, std::array{"none", "direct", "distance_dependent", "force_shifted",
                                 "reaction_field", "spme"});
}

constexpr std::string_view name_of(EnsembleKind kind) {
  return pick(kind, std::array{"nve", "nvt", "npt", "nst"});
}

constexpr std::string_view name_of(Coupling coupling) {
  return pick(coupling,
              std::array{"none", "evans", "berendsen", "hoover", "mtk", "langevin", "andersen"});
}

constexpr std::string_view name_of(CellFreedom freedom) {
  return pick(freedom, std::array{"all", "height", "lengths", "lengths_tied_xy"});
}

constexpr std::string_view name_of(Velocities velocities) {
  return pick(velocities, std::array{"drawn", "kept", "rescaled"});
}

constexpr std::string_view name_of(Boundary boundary) {
  return pick(boundary,
              std::array{"none", "cubic", "orthorhombic", "parallelepiped", "", "", "slab"});
}

constexpr std::string_view name_of(dlpoly::EnergyUnit unit) {
  return pick(unit, std::array{"10 J/mol", "eV", "kcal/mol", "kJ/mol", "K", "keV"});
}

/// As in the second line of STATIS.
constexpr std::string_view statis_name_of(dlpoly::EnergyUnit unit) {
  return pick(unit, std::array{"DL_POLY Internal UNITS (10 J/mol)", "electron Volts", "kcal/mol",
                               "kjoule/mol", "Kelvin/Boltzmann", "kilo electron Volts"});
}

}  // namespace tercet::md::output
