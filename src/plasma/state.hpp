// What changes in a run. All of it stays on the device.
#pragma once

#include "core/device/memory.hpp"
#include "plasma/results.hpp"
#include "plasma/tables.hpp"

namespace tercet::plasma {

/// Sums over v of one state of the distribution.
template <class V>
struct Moments {
  V plain;    ///< of f
  V density;  ///< of J f
  V stream;   ///< of v^2 J f
};

enum class Fault : uint8_t { none, not_finite, step_collapsed };

/// Times are in R0/v_ti, but for `step`.
struct Clock {
  double unit;  ///< R0/v_ti in 1/Omega_i
  double cfl;
  double fixed_step;     ///< zero if the CFL limit sets it
  double shortest_step;  ///< below this, the run has blown up

  double time, target;
  double allowed;   ///< the longest step now
  double crossing;  ///< 1/(the fastest rate) now
  double step;      ///< the next, in 1/Omega_i
  uint64_t steps, steps_left;
  uint64_t pause;           ///< the number of steps at which it stops, even short of the target
  uint64_t least_crossing;  ///< the bits of a double, while the cells offer theirs
  uint32_t running;
  uint32_t source_due;
  Fault fault;
};

struct Tallies {
  Gains particles, energy;
};

/// Sums over v of J S and v^2 J S.
struct SourceSums {
  double density, stream;
};

/// Over a flux surface: the density that damping takes in unit time, and that of f_M.
struct Removal {
  double lost, maxwellian;
};

/// Velocity integrals of delta f over alpha, and then over a whole flux surface.
struct Integrals {
  double particles, momentum, energy, heat_flux, neoclassical_heat_flux, square_norm, negative,
      least_f;
  double potential, field_energy;
};

/// Sums over theta at one r and mode.
struct ModeSums {
  double power;         ///< root_g |phi|^2
  double earlier_norm;  ///< |phi|^2 at the last sample
  Complex overlap;      ///< conj(phi then) phi now
};

struct State {
  /// Delta f, and the three inner states of a Runge-Kutta step.
  std::array<double*, 4> f;
  /// By site and alpha. Stages take turns, so that one is read while the next is written.
  std::array<Moments<double*>, 2> moments;

  Complex* density_modes;  ///< by mu, theta, r and mode
  Complex* charge;         ///< sigma = root_g delta n, by theta, r and mode
  Complex* potential;      ///< likewise
  double* surface_mean;    ///< by r
  Complex* ring_modes;     ///< <phi> by site and mode
  double* ring_potential;  ///< <phi> by site and alpha
  Flow<double*> flow;      ///< of <phi>, by site and alpha

  double* source;           ///< by site and v
  SourceSums* source_sums;  ///< by site
  Removal* removed;         ///< by r

  /// For the planes that are sent across the seam: of f, and of two of its moments.
  double *f_outbox, *plain_outbox, *stream_outbox;

  Clock* clock;
  Tallies* tallies;  ///< of this rank's cells

  Integrals* site_integrals;
  Integrals* surface_integrals;
  Complex* earlier_potential;
  ModeSums* mode_sums;   ///< by r and mode
  Complex* midplane;     ///< phi at theta = 0, by r and mode
  double* radial_power;  ///< by k_r and mode
  double* plane;         ///< by r and angle
};

/// Zeros, for `grid` and a poloidal plane of `angles` points.
State allocate_state(Memory& memory, const Grid& grid, int angles);
std::size_t state_bytes(const Grid& grid, int angles);

}  // namespace tercet::plasma
