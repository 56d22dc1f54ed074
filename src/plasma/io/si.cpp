#include "plasma/io/si.hpp"

#include <algorithm>
#include <cmath>

#include "core/math.hpp"
#include "plasma/io/variables.hpp"

namespace tercet::plasma::io {
namespace {

constexpr double charge = 1.602176634e-19;  // C

struct Sizes {
  explicit Sizes(const Case& given)
      : base(*given.units),
        major_radius(base.minor_radius / given.equilibrium.aspect),
        energy(charge * base.temperature),
        speed(std::sqrt(energy / base.ion_mass)),
        gyroradius(base.ion_mass * speed / (charge * base.field)) {}

  Case::Units base;
  double major_radius, energy, speed, gyroradius;
};

}  // namespace

std::vector<Measure> reference_values(const Case& given) {
  const Sizes sizes(given);
  return {{"B0", sizes.base.field, "T"},         {"a", sizes.base.minor_radius, "m"},
          {"R0", sizes.major_radius, "m"},       {"T_ref", sizes.base.temperature, "eV"},
          {"n_ref", sizes.base.density, "m^-3"}, {"m_i", sizes.base.ion_mass, "kg"},
          {"v_ti", sizes.speed, "m/s"},          {"rho_i", sizes.gyroradius, "m"}};
}

std::vector<Measure> conversions(const Case& given) {
  const auto [base, major_radius, energy, speed, gyroradius] = Sizes(given);
  const double a = base.minor_radius;
  const double particles = base.density * std::pow(gyroradius, 3);
  const double particle_flux = base.density * speed * square(gyroradius / a);
  const double distribution = base.density / std::pow(speed, 3);
  return {{time_units, major_radius / speed, "s"},
          {rate_units, speed / major_radius, "1/s"},
          {chi_units, square(gyroradius) * speed / a, "m^2/s"},
          {flux_units, particle_flux * energy, "W/m^2"},
          {particle_flux_units, particle_flux, "1/(m^2 s)"},
          {heating_units, particle_flux * energy * a * a, "W"},
          {energy_units, particles * energy, "J"},
          {particle_units, particles, "1"},
          {field_units, base.temperature / gyroradius, "V/m"},
          {"T_ref/e", base.temperature, "V"},
          {power_units, square(base.temperature), "V^2"},
          {"T_ref", base.temperature, "eV"},
          {"n_ref", base.density, "m^-3"},
          {"v_ti", speed, "m/s"},
          {"a", a, "m"},
          {"a^2", a * a, "m^2"},
          {"R0", major_radius, "m"},
          {"1/rho_i", 1 / gyroradius, "1/m"},
          {distribution_units, distribution, "s^3/m^6"},
          {norm_units, distribution * particles, "s^3/m^6"}};
}

std::optional<Measure> conversion_of(const Case& given, std::string_view unit) {
  const std::vector<Measure> table = conversions(given);
  const auto found = std::ranges::find(table, unit, &Measure::name);
  return found == table.end() ? std::nullopt : std::optional(*found);
}

}  // namespace tercet::plasma::io
