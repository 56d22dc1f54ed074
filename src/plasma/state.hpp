// What changes in a run. All of it stays on the device.
#pragma once

#include "core/device/memory.hpp"
#include "plasma/case.hpp"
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
  uint32_t source_due, fit_due;
  Fault fault;
};

struct Tallies {
  Gains particles, energy;
};

/// Of a site, and then of one species on a flux surface.
struct Removal {
  double lost;  ///< the particles that damping and leaks take in unit time
  double maxwellian;
  double heat;                   ///< that the inner wall of a flux-driven run lets in, in unit time
  double energy, square_energy;  ///< of f_M
};

/// Velocity integrals of delta f over alpha, and then over a whole flux surface.
struct Integrals {
  double particles, momentum, energy, heat_flux, neoclassical_heat_flux, square_norm, negative,
      least_f;
  double potential, field_energy;
  double field_momentum, particle_flux;  ///< of v B, and of both drifts
};

/// Sums over theta at one r and mode.
struct ModeSums {
  double power;         ///< root_g |phi|^2
  double earlier_norm;  ///< |phi|^2 at the last sample
  Complex overlap;      ///< conj(phi then) phi now
};

/// The two moments that collisions with a fixed background would change.
template <class V>
struct Exchanged {
  V momentum, energy;
};

/// The collision operator at a site and v.
struct alignas(16) CollisionRow {
  std::array<std::array<double, 3>, 3> weights;  ///< of delta f, by the offsets in mu and v
  double bias;                                   ///< the operator on f_ref less the fitted f_M
  Exchanged<double> restoring;                   ///< its own species' part, on v f_M and H0 f_M
};

/// What a cell's delta f, with `offset` added, gives its own species in unit time.
struct CollisionProbe {
  Exchanged<double> gain;
  double offset;
};

/// How far the Maxwellian that particles collide with has moved from the first.
struct Fit {
  double density, temperature;
};

struct CollisionState {
  Fit* fits;               ///< by species and r
  CollisionRow* rows;      ///< by inner site and v
  CollisionProbe* probes;  ///< likewise
  /// By species and point: what the two restoring terms give of each moment.
  Exchanged<Exchanged<double>>* responses;
  Exchanged<double*> column_gains;  ///< by site and alpha
  double* gains;                    ///< by moment, species, point and alpha
  double* density_change;           ///< by site and alpha
  uint64_t* least_time;             ///< the bits of 1/(a bound on the eigenvalues)
};

/// Of hybrid electrons.
struct TrappedState {
  double* density;  ///< by site of the electrons and alpha
  Complex* modes;   ///< by their inner site and mode
  /// By point and mode, when the step began: this rank's passing charge, and the potential.
  Complex *earlier_charge, *earlier_potential;
};

/// The arrays that have the run's precision.
template <class Real>
struct Cells {
  /// Delta f, and the three inner states of a Runge-Kutta step. f[3] takes the place of f[1].
  std::array<Real*, 4> f;
  Real* blend;       ///< f[2] + (f[1] - f[0])/2: all that the last stage needs of those
  Flow<Real*> flow;  ///< of <phi>, by site and alpha
  Real* f_outbox;    ///< for the planes that are sent across the seam
  /// For collisions, by species, side, node, v and alpha: the planes of mu next to this rank's.
  Real* mu_ghosts;
};

/// What decides which arrays there are, besides the grid.
struct Features {
  Precision precision = Precision::full;
  bool collisions = false;
  bool shares_mu = false;
};

struct State : Cells<double> {
  Cells<float> narrow;  ///< in place of the others, in mixed precision
  /// By site and alpha. Stages take turns, so that one is read while the next is written.
  std::array<Moments<double*>, 2> moments;

  Complex* density_modes;  ///< by mu, theta, r and mode
  Complex* deposits;       ///< likewise: what each mu gives of sigma
  Complex* charge;         ///< sigma = root_g delta n, by theta, r and mode
  Complex* potential;      ///< likewise
  double* surface_mean;    ///< by r
  Complex* ring_modes;     ///< <phi> by site and mode
  double* ring_potential;  ///< <phi> by site and alpha

  double* source;           ///< by site and v
  SourceSums* source_sums;  ///< by site
  Removal* site_removals;
  Removal* removed;  ///< by species and r

  CollisionState collisions;
  TrappedState trapped;

  /// For the planes of two moments that are sent across the seam.
  double *plain_outbox, *stream_outbox;

  /// Where the blocks of a GPU's sweep draw their tiles: for the inner planes, and for the edges.
  unsigned* tickets;
  Clock* clock;
  Tallies* tallies;  ///< of this rank's cells

  Integrals* site_integrals;
  Integrals* surface_integrals;  ///< by species and r
  Complex* earlier_potential;
  ModeSums* mode_sums;   ///< by r and mode
  Complex* midplane;     ///< phi at theta = 0, by r and mode
  double* radial_power;  ///< by k_r and mode
  double* plane;         ///< by r and angle

  template <class Real>
  [[nodiscard]] TERCET_INLINE const Cells<Real>& cells() const {
    if constexpr (std::is_same_v<Real, float>) {
      return narrow;
    } else {
      return *this;
    }
  }
};

/// Zeros, for `grid` and a poloidal plane of `angles` points.
State allocate_state(Memory& memory, const Grid& grid, int angles, Features features = {});
std::size_t state_bytes(const Grid& grid, int angles, Features features = {});

}  // namespace tercet::plasma
