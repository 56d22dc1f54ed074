// A run as its input file describes it, with every default filled in. The members follow the file's
// tables. Radii are in a, times in R0/v_ti, rates in v_ti/R0 and velocities in v_ti.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace tercet::plasma {

enum class Run : std::uint8_t { zonal, linear, turbulence };
enum class Maxwellian : std::uint8_t { local, canonical };
enum class Polarisation : std::uint8_t { pade, exact, long_wavelength };

struct Range {
  double low = 0;
  double high = 0;

  [[nodiscard]] double width() const { return high - low; }
  [[nodiscard]] double middle() const { return (low + high) / 2; }
  [[nodiscard]] bool holds(double x) const { return low <= x && x <= high; }
};

struct Case {
  struct Equilibrium {
    double inverse_rho_star = 0;
    double aspect = 0;      ///< a/R0
    std::vector<double> q;  ///< coefficients of a polynomial in r/a, the constant first
  };

  /// A(r) = exp(-(R0/L) width (a/R0) tanh((r/a - 1/2)/width))
  struct Profiles {
    double temperature_gradient = 0;  ///< R0/L_T at r = a/2
    double density_gradient = 0;      ///< R0/L_n at r = a/2
    double te_over_ti = 1;
    double width = 0.3;
    Maxwellian maxwellian = Maxwellian::local;
    bool neoclassical_drive = false;  ///< whether the local Maxwellian drifts off its surfaces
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
};

}  // namespace tercet::plasma
