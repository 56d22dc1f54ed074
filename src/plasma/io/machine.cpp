#include "plasma/io/machine.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/math.hpp"
#include "plasma/equilibrium/measured.hpp"
#include "plasma/equilibrium/surfaces.hpp"
#include "plasma/io/keys.hpp"
#include "plasma/io/scales.hpp"

namespace tercet::plasma::io {
namespace {

constexpr double charge = 1.602176634e-19;         // C
constexpr double atomic_mass = 1.66053906660e-27;  // kg
constexpr double permittivity = 8.8541878128e-12;  // F/m
constexpr double deuteron = 2.013553213;           // u

constexpr const char* units_needed =
    "physical units: a density (units.n_per_m3 or profiles.file), and three of B0 and a "
    "(units.B0_T, units.a_m, or equilibrium.file), T (units.T_keV or profiles.file) and "
    "equilibrium.inverse_rho_star";

/// Zero for what the case leaves open.
Case::Units known_units(const Case& given) {
  Case::Units known;
  if (given.equilibrium.shape == Shape::eqdsk) {
    known.field = given.equilibrium.surfaces->provenance()->field;
    known.minor_radius = given.equilibrium.surfaces->provenance()->minor_radius;
  }
  double mass = deuteron;
  if (const auto& measured = given.profiles.measured) {
    known.temperature = measured->at_middle(Quantity::temperature);
    known.density = measured->at_middle(Quantity::density);
    mass = measured->ion_mass().value_or(deuteron);
  }
  const Case::Stated& stated = given.stated;
  known.field = stated.field.value_or(known.field);
  known.minor_radius = stated.minor_radius.value_or(known.minor_radius);
  if (stated.temperature) known.temperature = 1000 * *stated.temperature;
  known.density = stated.density.value_or(known.density);
  known.ion_mass = stated.ion_mass.value_or(mass) * atomic_mass;
  return known;
}

double thermal_speed(const Case::Units& units) {
  return std::sqrt(charge * units.temperature / units.ion_mass);
}

double gyroradius(const Case::Units& units) {
  return units.ion_mass * thermal_speed(units) / (charge * units.field);
}

/// Any three of B0, a, T and rho* give the fourth. With all four, a gives way: a machine that is
/// shrunk at the same B0, n and T needs the same power for the same gyro-Bohm flux.
void complete(Case::Units& units, double inverse_rho_star) {
  if (units.field > 0 && units.temperature > 0) {
    units.minor_radius = inverse_rho_star * gyroradius(units);
  } else if (const double radius = units.minor_radius / inverse_rho_star; radius > 0) {
    if (units.field > 0)
      units.temperature = square(radius * units.field) * charge / units.ion_mass;
    else
      units.field = units.ion_mass * thermal_speed(units) / (charge * radius);
  }
}

/// Of ions on ions, from the NRL Plasma Formulary.
double coulomb_logarithm(const Case::Units& units) {
  return 23 - std::log(std::sqrt(2e-6 * units.density) / std::pow(units.temperature, 1.5));
}

/// That of the machine at its true size, with Braginskii's tau_i.
double own_nu_star(const Case& given) {
  const Case::Units& units = *given.units;
  const double logarithm = given.collisions.coulomb_logarithm.value_or(coulomb_logarithm(units));
  const double frequency = units.density * square(square(charge)) * logarithm /
                           (12 * std::pow(pi, 1.5) * square(permittivity) *
                            std::sqrt(units.ion_mass) * std::pow(charge * units.temperature, 1.5));
  const double aspect = given.equilibrium.aspect;
  const double major_radius = true_minor_radius(given).value_or(units.minor_radius) / aspect;
  return frequency * Scales(given).q() * major_radius /
         (std::pow(aspect / 2, 1.5) * thermal_speed(units));
}

/// Sets `member`, the value of `key`, from the key `source`. Both may be given if they agree.
void derive(const Entries& entries, std::string_view key, double& member, std::string_view source,
            double value) {
  if (entries.has(key) && std::abs(member - value) > 1e-6 * value) {
    entries.refuse(key, member,
                   fmt::format("only one of it and {}, which gives {:.7g}", source, value));
  }
  member = rounded(value);
}

}  // namespace

void fill_units(Case& given, const Entries& entries) {
  Case::Units units = known_units(given);
  double& size = given.equilibrium.inverse_rho_star;
  if (!entries.has("equilibrium.inverse_rho_star")) {
    if (units.field * units.minor_radius * units.temperature == 0) {
      entries.refuse("equilibrium.inverse_rho_star",
                     "missing, expected a number from 1 to 1e+06, or else B0, a and T from "
                     "[units] or from files");
    }
    size = rounded(units.minor_radius / gyroradius(units));
  }
  complete(units, size);
  if (units.field * units.minor_radius * units.temperature * units.density > 0) given.units = units;
  for (const char* key : {"collisions.scale", "heating.power_MW", "units"}) {
    const auto entry = entries.all().lower_bound(key);
    if (given.units || entry == entries.all().end() || !entry->first.starts_with(key)) continue;
    entries.refuse(entry->first, fmt::format("found, expected only with {}", units_needed));
  }
  if (const auto scale = given.collisions.scale) {
    derive(entries, "collisions.nu_star", given.collisions.nu_star, "collisions.scale",
           *scale * own_nu_star(given));
  }
  if (const auto megawatts = given.heating.megawatts) {
    derive(entries, "heating.power", given.heating.power, "heating.power_MW",
           *megawatts / megawatts_per_unit(units));
  }
}

std::optional<double> true_minor_radius(const Case& given) {
  const double stated = known_units(given).minor_radius;
  if (!given.units || stated == 0 || std::abs(given.units->minor_radius / stated - 1) < 1e-6)
    return std::nullopt;
  return stated;
}

double megawatts_per_unit(const Case::Units& units) {
  return units.density * charge * units.temperature * thermal_speed(units) *
         square(gyroradius(units)) / 1e6;
}

}  // namespace tercet::plasma::io
