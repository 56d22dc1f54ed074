// What the heading of a column of profile data means.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tercet::plasma {

/// Of several radial coordinates, the first here is used.
enum class Meaning : std::uint8_t {
  poloidal_flux,
  poloidal_rho,
  toroidal_rho,
  toroidal_flux,
  minor_fraction,  ///< r/a
  radius,          ///< minor, or major on the outer midplane
  ion_temperature,
  electron_temperature,
  electron_density,
  ion_density,
};

constexpr bool is_coordinate(Meaning meaning) { return meaning <= Meaning::radius; }

struct Heading {
  Meaning meaning;
  /// In m, eV or 1/m^3. Empty if the brackets hold a unit that is not known.
  std::optional<double> unit;
};

/// Empty for a column of something else.
std::optional<Heading> heading_of(std::string_view text);

inline constexpr const char* coordinate_names =
    "psi_N, rho_pol, rho_tor, phi_N, r/a, or r or R in m";

}  // namespace tercet::plasma
