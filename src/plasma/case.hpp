// A run as its input file describes it, with every default filled in. The members follow the file's
// tables. Radii are in a, times in R0/v_ti, rates in v_ti/R0 and velocities in v_ti.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>
#include "core/precision.hpp"

namespace tercet::plasma {

enum class Run : std::uint8_t { zonal, linear, turbulence, neoclassical };
enum class Maxwellian : std::uint8_t { local, canonical };
enum class Polarisation : std::uint8_t { pade, exact, long_wavelength };
enum class ElectronModel : std::uint8_t { adiabatic, hybrid };

enum class Shape : std::uint8_t { circular, miller, eqdsk };
enum class IonDrift : std::uint8_t { down, up };

class FluxSurfaces;
class MeasuredProfiles;

struct Range {
  double low = 0;
  double high = 0;

  [[nodiscard]] double width() const { return high - low; }
  [[nodiscard]] double middle() const { return (low + high) / 2; }
  [[nodiscard]] bool holds(double x) const { return low <= x && x <= high; }
};

struct Case {
  /// At r = a/2.
  struct Miller {
    double elongation = 1;
    double elongation_shear = 0;  ///< (r/kappa) d kappa/dr
    double triangularity = 0;
    double triangularity_shear = 0;  ///< r d delta/dr
    double shift = 0;                ///< dR/dr of the surfaces' centres
    double beta_prime = 0;           ///< a d(2 mu0 p/B0^2)/dr
  };

  struct File {
    std::string path;    ///< empty for none
    std::string digest;  ///< of its numbers
  };

  struct Equilibrium {
    double inverse_rho_star = 0;
    double aspect = 0;      ///< a/R0
    std::vector<double> q;  ///< coefficients of a polynomial in r/a, the constant first
    Shape shape = Shape::circular;
    Miller miller;
    File file;  ///< G-EQDSK. It gives `aspect`, and q in place of the polynomial.
    IonDrift ion_drift = IonDrift::down;           ///< against the file's Z
    std::shared_ptr<const FluxSurfaces> surfaces;  ///< of every shape but concentric circles
  };

  /// A(r) = exp(-(R0/L) width (a/R0) tanh((r/a - 1/2)/width))
  struct Profiles {
    double temperature_gradient = 0;  ///< R0/L_T at r = a/2
    double density_gradient = 0;      ///< R0/L_n at r = a/2
    double te_over_ti = 1;
    double width = 0.3;
    Maxwellian maxwellian = Maxwellian::local;
    bool neoclassical_drive = false;  ///< whether the local Maxwellian drifts off its surfaces
    /// R0/L_Te at r = a/2. Without it, T_e is in proportion to T_i.
    std::optional<double> electron_temperature_gradient;
    File file;  ///< of measurements. They replace the formula, and give the values at a/2 above.
    /// Factors on the measured gradients of the logarithms.
    double temperature_scale = 1, density_scale = 1, electron_temperature_scale = 1;
    std::optional<double> smoothing;  ///< the length in a below which the fit ignores the data
    std::shared_ptr<const MeasuredProfiles> measured;
  };

  struct Domain {
    std::vector<std::uint32_t> modes;  ///< of a linear run, each simulated alone
    std::uint32_t wedge = 1;  ///< alpha has the period 2 pi/wedge; in a linear run, the mode
    Range r;
    double v_max = 0;  ///< of v_parallel, and of sqrt(2 mu)
  };

  struct Points {
    std::uint32_t r = 0, theta = 0, alpha = 0, v = 0, mu = 0;
  };

  struct Field {
    Polarisation polarisation = Polarisation::pade;
    bool zonal_flows = true;  ///< false removes the n = 0 potential from a turbulence run
  };

  /// A strength of 1 damps as third-order upwinding would: at v_ti along the field, and at
  /// 10 rho_i v_ti/R0 across it.
  struct Dissipation {
    double theta = 0, r = 0, alpha = 0;
    double buffer_width = 0;  ///< of each Krook buffer, as a share of the radial range
    double buffer_rate = 0;   ///< at the wall
  };

  struct Start {
    double centre = 0, width = 0;  ///< of the Gaussian in r, in linear and turbulence runs
    double k_r = 0;                ///< in 1/rho_i, in zonal runs
    double amplitude = 0;          ///< of delta f/f_M
    std::uint64_t seed = 1;
  };

  struct Time {
    double end = 0;
    Range window;                ///< of fits and averages
    double cfl = 2.6;            ///< the step times the fastest rate; RK4 is stable up to 2.83
    std::optional<double> step;  ///< the longest step, in place of the CFL limit's
  };

  struct Output {
    double interval = 0;
    std::uint32_t planes = 1;  ///< snapshots of the potential, evenly spaced, the last at the end
    Range r;                   ///< of the radial averages
  };

  struct Collisions {
    /// nu_i q R0/(epsilon^1.5 v_ti) at r = a/2, with epsilon = a/(2 R0). Zero for none.
    double nu_star = 0;
    std::optional<double> scale;  ///< if given, nu_star is this multiple of the plasma's own
    std::optional<double> coulomb_logarithm;
  };

  /// It heats the ions, and adds neither particles nor momentum.
  struct Heating {
    double power = 0;                 ///< over the whole torus, in n_ref T_ref v_ti rho_i^2
    Range r;                          ///< the power density is a squared sine over this range
    std::optional<double> megawatts;  ///< if given, `power` follows from it
  };

  /// It draws f back to its first value, at a rate that rises as a square up to the outer wall.
  struct Sink {
    double rate = 0;   ///< at the wall
    double width = 0;  ///< as a share of the radial range
  };

  struct Electrons {
    ElectronModel model = ElectronModel::adiabatic;
    double mass_ratio = 100;  ///< m_i/m_e
  };

  /// The units in SI. `Equilibrium::inverse_rho_star` and `aspect` agree with them.
  struct Units {
    double field = 0;         ///< B0, in T
    double minor_radius = 0;  ///< a, in m
    double temperature = 0;   ///< T_ref, in eV
    double density = 0;       ///< n_ref, in 1/m^3
    double ion_mass = 0;      ///< in kg
  };

  /// What the [units] table states. Files and rho* supply the rest of `Units`.
  struct Stated {
    std::optional<double> field, minor_radius, density;
    std::optional<double> temperature;  ///< in keV
    std::optional<double> ion_mass;     ///< in u
  };

  [[nodiscard]] bool has_kinetic_electrons() const {
    return electrons.model == ElectronModel::hybrid;
  }
  [[nodiscard]] bool is_flux_driven() const { return heating.power > 0; }

  Run run = Run::linear;
  Equilibrium equilibrium;
  Profiles profiles;
  Domain domain;
  Points grid;
  Field field;
  Dissipation dissipation;
  double source_rate = 0;  ///< of the gradient-driven source
  Start start;
  Time time;
  Output output;
  Collisions collisions;
  Heating heating;
  Sink sink;
  Electrons electrons;
  std::optional<Units> units;
  /// `mixed` keeps delta f and its stencil in FP32. Moments and the field are always in FP64.
  Precision precision = Precision::full;  ///< from the command, not the file
  Stated stated;
};

}  // namespace tercet::plasma
