// What a simulation reports, in the units of the output file.
#pragma once

#include <cstdint>
#include <vector>
#include "core/errors.hpp"

namespace tercet::plasma {

/// What each term has added to a conserved quantity since the start.
struct Gains {
  double walls = 0;        ///< through the ends of the r and v grids
  double seam = 0;         ///< the mismatch of the fluxes at theta = -pi and pi
  double buffers = 0;      ///< Krook damping at the radial ends
  double source = 0;       ///< the gradient-driven source, with the density that it restores
  double dissipation = 0;  ///< fourth differences; they conserve particles
  double background = 0;   ///< holding a local Maxwellian against its drifts; it adds no particles
  double heating = 0;      ///< the source of given power; it adds no particles
  double sink = 0;         ///< Krook damping at the edge of a flux-driven run
  double collisions = 0;   ///< they conserve kinetic energy, but move charge between gyroradii
  double passing = 0;      ///< work on passing electrons, whose charge the hybrid field leaves out

  [[nodiscard]] double total() const {
    return walls + seam + buffers + source + dissipation + background + heating + sink +
           collisions + passing;
  }
};

/// Over the whole torus. Particles are in n_ref rho_i^3, and energies in n_ref T_ref rho_i^3.
struct Budget {
  double total_particles = 0;  ///< of the reference distribution
  double particles = 0;        ///< of delta f
  double kinetic_energy = 0;   ///< of delta f
  double field_energy = 0;
  Gains particle_gains, energy_gains;
  /// The change since the start that the gains do not explain.
  double particle_error = 0, energy_error = 0;
  double square_norm = 0;         ///< the integral of delta f^2
  double least_f = 0;             ///< in n_ref/v_ti^3
  double negative_particles = 0;  ///< the integral of -f where f < 0
};

struct Sample {
  double time = 0;  ///< R0/v_ti
  std::uint64_t steps = 0;
  double time_step = 0;  ///< the longest that is allowed now, R0/v_ti

  // Flux-surface averages, by Axes::r.
  std::vector<double> heat_flux;               ///< by the E x B drift; n_ref T_ref v_ti rho*^2
  std::vector<double> neoclassical_heat_flux;  ///< by the magnetic drift; likewise
  std::vector<double> chi;                     ///< rho_i^2 v_ti/a; NaN where T is flat
  std::vector<double> density;                 ///< of gyrocentres; n_ref
  std::vector<double> temperature;             ///< T_ref
  std::vector<double> temperature_gradient;    ///< R0/L_T
  std::vector<double> parallel_flow;           ///< v_ti
  std::vector<double> radial_field;            ///< -d<phi>/dr; T_ref/(e rho_i)
  std::vector<double> particle_flux;           ///< of ions, by both drifts; n_ref v_ti rho*^2
  std::vector<double> neoclassical_chi;        ///< as `chi`, by the magnetic drift
  /// k of <u B> = -(F T/psi') (n'/n + phi'/T + (1 - k) T'/T); NaN where T is flat.
  std::vector<double> flow_coefficient;
  // Likewise, but empty unless the electrons are kinetic.
  std::vector<double> electron_density;      ///< n_ref
  std::vector<double> electron_temperature;  ///< T_ref
  std::vector<double> electron_heat_flux;    ///< by the E x B drift; n_ref T_ref v_ti rho*^2

  // Over Case::Output::r.
  double mean_chi = 0;  ///< the mean flux over the mean of -n <|grad r|^2> dT/dr; NaN if T is flat
  double mean_heat_flux = 0;
  double mean_temperature_gradient = 0;
  double central_radial_field = 0;  ///< at the middle of the radial range
  double mean_neoclassical_heat_flux = 0, mean_neoclassical_chi = 0;
  double mean_particle_flux = 0, mean_flow_coefficient = 0;
  double mean_electron_heat_flux = 0;  ///< zero unless the electrons are kinetic

  // By Axes::n. Rates are in v_ti/R0, from the change of phi since the last sample: NaN at first.
  std::vector<double> mode_power;  ///< shares of the volume average of phi^2; (T_ref/e)^2
  std::vector<double> growth_rate;
  std::vector<double> frequency;  ///< positive in the ion diamagnetic direction

  /// By Axes::k_r: shares of the average of phi^2 on the outer midplane; (T_ref/e)^2.
  std::vector<double> radial_power;

  Budget budget;
  /// A linear run scales its perturbation down before it can turn nonlinear, and its budget then
  /// starts afresh. This is the logarithm of the factor so far.
  double log_reduction = 0;
};

/// All but `n` are the same for every mode of a linear case.
struct Axes {
  std::vector<double> r;         ///< r/a
  std::vector<std::uint32_t> n;  ///< the toroidal modes that the potential has
  std::vector<double> k_r;       ///< 1/rho_i
  /// The poloidal plane: straight-field-line angles, and R/R0 and Z/R0 by [r][angle].
  std::vector<double> angle, major_radius, height;
  /// dV/dr by r, in a^2. A heat flux times it is a power, in n_ref T_ref v_ti rho_i^2.
  std::vector<double> area;
};

}  // namespace tercet::plasma
