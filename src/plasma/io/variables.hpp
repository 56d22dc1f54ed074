// The names that plasma.nc gives to the members of a Sample.
#pragma once

#include "plasma/io/budget_terms.hpp"

namespace tercet::plasma::io {

inline constexpr const char* time_units = "R0/v_ti";
inline constexpr const char* rate_units = "v_ti/R0";
inline constexpr const char* flux_units = "n_ref T_ref v_ti (rho_i/a)^2";
inline constexpr const char* chi_units = "rho_i^2 v_ti/a";
inline constexpr const char* field_units = "T_ref/(e rho_i)";
inline constexpr const char* power_units = "(T_ref/e)^2";
inline constexpr const char* particle_flux_units = "n_ref v_ti (rho_i/a)^2";
inline constexpr const char* heating_units = "n_ref T_ref v_ti rho_i^2";

inline constexpr auto traces = std::to_array<Quantity<double Sample::*>>({
    {"mean_chi", &Sample::mean_chi, chi_units, "ion heat diffusivity over output.r"},
    {"mean_heat_flux", &Sample::mean_heat_flux, flux_units, "E x B heat flux over output.r"},
    {"mean_temperature_gradient", &Sample::mean_temperature_gradient, "1", "R0/L_T over output.r"},
    {"central_radial_field", &Sample::central_radial_field, field_units,
     "radial electric field at the middle of domain.r"},
    {"time_step", &Sample::time_step, time_units, "longest time step allowed"},
    {"log_reduction", &Sample::log_reduction, "1",
     "logarithm of the factor by which the perturbation has been scaled down"},
    {"mean_neoclassical_heat_flux", &Sample::mean_neoclassical_heat_flux, flux_units,
     "heat flux by the magnetic drift over output.r", Kept::if_known},
    {"mean_neoclassical_chi", &Sample::mean_neoclassical_chi, chi_units,
     "ion heat diffusivity by the magnetic drift over output.r", Kept::if_known},
    {"mean_particle_flux", &Sample::mean_particle_flux, particle_flux_units,
     "ion particle flux over output.r", Kept::if_known},
    {"mean_flow_coefficient", &Sample::mean_flow_coefficient, "1",
     "poloidal flow coefficient over output.r", Kept::if_known},
    {"mean_electron_heat_flux", &Sample::mean_electron_heat_flux, flux_units,
     "electron heat flux over output.r", Kept::with_electrons},
});

using ArrayQuantity = Quantity<std::vector<double> Sample::*>;

inline constexpr auto radial_profiles = std::to_array<ArrayQuantity>({
    {"heat_flux", &Sample::heat_flux, flux_units, "ion heat flux by the E x B drift"},
    {"neoclassical_heat_flux", &Sample::neoclassical_heat_flux, flux_units,
     "ion heat flux by the magnetic drift"},
    {"chi", &Sample::chi, chi_units, "ion heat diffusivity"},
    {"density", &Sample::density, "n_ref", "gyrocentre density"},
    {"temperature", &Sample::temperature, "T_ref", "ion temperature"},
    {"temperature_gradient", &Sample::temperature_gradient, "1", "R0/L_T"},
    {"parallel_flow", &Sample::parallel_flow, "v_ti", "mean velocity along the field"},
    {"radial_field", &Sample::radial_field, field_units, "radial electric field"},
    {"particle_flux", &Sample::particle_flux, particle_flux_units,
     "ion particle flux by both drifts", Kept::if_known},
    {"neoclassical_chi", &Sample::neoclassical_chi, chi_units,
     "ion heat diffusivity by the magnetic drift", Kept::if_known},
    {"flow_coefficient", &Sample::flow_coefficient, "1", "poloidal flow coefficient",
     Kept::if_known},
    {"electron_density", &Sample::electron_density, "n_ref", "electron density",
     Kept::with_electrons},
    {"electron_temperature", &Sample::electron_temperature, "T_ref", "electron temperature",
     Kept::with_electrons},
    {"electron_heat_flux", &Sample::electron_heat_flux, flux_units,
     "electron heat flux by the E x B drift", Kept::with_electrons},
});

inline constexpr auto toroidal_spectra = std::to_array<ArrayQuantity>({
    {"mode_power", &Sample::mode_power, power_units, "share of the volume average of phi^2"},
    {"interval_growth_rate", &Sample::growth_rate, rate_units, "growth rate since the last sample"},
    {"interval_frequency", &Sample::frequency, rate_units, "frequency since the last sample"},
});

inline constexpr ArrayQuantity radial_spectrum{
    "radial_power", &Sample::radial_power, power_units,
    "share of the average of phi^2 on the outer midplane"};

}  // namespace tercet::plasma::io
