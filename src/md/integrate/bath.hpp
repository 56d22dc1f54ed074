// Thermostats and barostats. Apart from the random kicks of atoms, each changes all velocities by
// one linear map. So one thread follows the kinetic tensor through a whole half step, and the atoms
// are visited once.
#pragma once

#include "md/integrate/noise.hpp"
#include "md/integrate/rules.hpp"
#include "md/state.hpp"
#include "md/units.hpp"

namespace tercet::md {

/// e^m, for the small strain of one step.
TERCET_INLINE Mat3d exponential(const Mat3d& m) {
  Mat3d sum = scalar_matrix(1);
  for (int order = 4; order > 0; --order) sum = scalar_matrix(1) + 1. / order * (m * sum);
  return sum;
}

/// The stress of all forces, with the tail correction in this cell.
TERCET_INLINE Mat3d total_stress(const Tallies& tallies, const Rules& rules, const Cell& cell) {
  return tallies.stress() - scalar_matrix(rules.tail_times_volume.virial / (3 * cell.volume));
}

/// The orthogonal projection on the strains that the barostat may make.
TERCET_INLINE Mat3d allowed(const Ensemble& ensemble, const Mat3d& m) {
  if (ensemble.kind == EnsembleKind::npt) return scalar_matrix(trace(m) / 3);
  switch (ensemble.freedom) {
    case CellFreedom::height: return diagonal(0, 0, m.z.z);
    case CellFreedom::lengths: return diagonal(m.x.x, m.y.y, m.z.z);
    case CellFreedom::lengths_tied_xy:
      return diagonal((m.x.x + m.y.y) / 2, (m.x.x + m.y.y) / 2, m.z.z);
    case CellFreedom::all: break;
  }
  return 0.5 * (m + transposed(m));
}

/// The stress that drives the barostat.
TERCET_INLINE Mat3d driving_stress(const Globals& globals, const Rules& rules, const Cell& cell) {
  return total_stress(globals.tallies, rules, cell) - globals.tallies.constraint_stress() +
         globals.assumed.stress;
}

/// Constraints resist the barostat's stretch with a stress that changes the stretch in turn. With
/// a fast barostat or a short step, simply repeating the drift would diverge. So the assumption
/// moves only part of the way, by the secant rule of Barzilai and Borwein.
TERCET_INLINE void revise_assumed_stress(const State& state, const Rules& rules, bool again) {
  AssumedStress& assumed = state.globals->assumed;
  const Mat3d residual =
      allowed(rules.ensemble, state.globals->tallies.constraint_stress() - assumed.stress);
  const Mat3d fall = assumed.residual - residual;
  const double size = trace(fall * fall);
  if (again && size > 0) {
    assumed.relaxation =
        clamped(assumed.relaxation * trace(assumed.residual * fall) / size, 1e-3, 1.);
  }
  assumed.stress = assumed.stress + assumed.relaxation * residual;
  assumed.residual = residual;
}

class Coupler {
 public:
  TERCET_INLINE Coupler(const Rules& rules, Thermodynamics& now, const Mat3d& stress)
      : rules_(rules), ensemble_(rules.ensemble), now_(now), stress_(stress) {}

  [[nodiscard]] TERCET_INLINE const Adjustment& adjustment() const { return adjustment_; }

  TERCET_INLINE void remove_drift() {
    if (ensemble_.fixed_centre_of_mass) stop_drift();
  }

  /// Even if the centre of mass is free.
  TERCET_INLINE void stop_drift() {
    if (rules_.moving_mass == 0) return;
    Motion& motion = now_.motion;
    adjustment_.shift = 1 / rules_.moving_mass * motion.momentum;
    motion.translation = motion.translation - outer(motion.momentum, adjustment_.shift);
    motion.momentum = {};
  }

  /// Takes the kinetic energy this share of the way to its target.
  TERCET_INLINE void rescale(double share) {
    const double twice = now_.motion.twice_energy();
    if (twice > 0) scale(sqrt(greater(1 + share * (target() / twice - 1), 0.)));
  }

  /// Gives back what was lost of `twice_energy`. With no thermostat to take heat away, it gives
  /// none beyond the target.
  TERCET_INLINE void restore(double twice_energy) {
    const double twice = now_.motion.twice_energy();
    if (ensemble_.kind == EnsembleKind::nve)
      twice_energy = lesser(twice_energy, greater(target(), twice));
    if (twice > 1e-12 * twice_energy) scale(sqrt(twice_energy / twice));
  }

  /// What comes both before and after a step of `dt`.
  TERCET_INLINE void half_step(double dt) {
    if (ensemble_.coupling == Coupling::evans && now_.motion.twice_energy() > 0) {
      scale(exp(-dt / 2 * now_.motion.power / now_.motion.twice_energy()));
    } else if (has_piston() && has_friction()) {
      hoover(dt / 4);
      push_piston(dt / 2);
      hoover(dt / 4);
    } else if (has_piston()) {
      push_piston(dt / 2);
    } else if (has_friction()) {
      hoover(dt / 2);
    }
  }

  /// What comes once, at the end of a step and before its `half_step`.
  TERCET_INLINE void whole_step(double dt, uint64_t step) {
    if (ensemble_.coupling == Coupling::berendsen) rescale(dt / ensemble_.thermostat_time);
    if (ensemble_.coupling != Coupling::langevin || !has_piston()) return;
    Noise noise(rules_.seed, step, Noise::piston, 0);
    const Mat3d kick{noise.normal_vector(), noise.normal_vector(), noise.normal_vector()};
    const double kept = exp(-ensemble_.barostat_friction * dt);
    now_.bath.strain_rate =
        kept * now_.bath.strain_rate +
        sqrt((1 - kept * kept) * kt() / piston_mass()) * allowed(ensemble_, kick);
  }

  /// The map of positions and of the cell over a step.
  [[nodiscard]] TERCET_INLINE Mat3d stretch(double dt) const {
    if (has_piston()) return exponential(dt * now_.bath.strain_rate);
    if (!ensemble_.has_barostat()) return scalar_matrix(1);
    constexpr double compressibility = 7.3728e-3;  // of water, whatever the system
    const Mat3d map = scalar_matrix(1) + compressibility * dt /
                                             (ensemble_.barostat_time * now_.cell.volume) *
                                             allowed(ensemble_, imbalance());
    return ensemble_.kind == EnsembleKind::npt ? scalar_matrix(std::cbrt(map.x.x)) : map;
  }

  /// What the bath adds to the conserved energy.
  [[nodiscard]] TERCET_INLINE double energy() const {
    double sum = 0;
    if (has_piston())
      sum += twice_piston_energy() / 2 + trace(ensemble_.pressure) / 3 * now_.cell.volume;
    if (has_friction()) {
      sum += thermostat_mass() * square(now_.bath.friction) / 2 +
             thermostat_target() * now_.bath.friction_integral;
    }
    return sum;
  }

 private:
  [[nodiscard]] TERCET_INLINE bool has_piston() const {
    return ensemble_.has_barostat() && ensemble_.coupling != Coupling::berendsen;
  }
  [[nodiscard]] TERCET_INLINE bool has_friction() const {
    return ensemble_.coupling == Coupling::hoover || ensemble_.coupling == Coupling::mtk;
  }
  [[nodiscard]] TERCET_INLINE double kt() const { return boltzmann * ensemble_.temperature; }
  [[nodiscard]] TERCET_INLINE double target() const {
    return static_cast<double>(rules_.freedom.total) * kt();
  }
  [[nodiscard]] TERCET_INLINE double translations() const {
    return static_cast<double>(rules_.freedom.total - rules_.freedom.rotational);
  }
  [[nodiscard]] TERCET_INLINE double thermostat_mass() const {
    return target() * square(ensemble_.thermostat_time);
  }

  /// Of each element of the strain rate.
  [[nodiscard]] TERCET_INLINE double piston_mass() const {
    const double time = ensemble_.coupling == Coupling::langevin
                            ? 1 / (2 * pi * ensemble_.barostat_friction)
                            : ensemble_.barostat_time;
    return (translations() + 3) / 3 * kt() * time * time;
  }

  [[nodiscard]] TERCET_INLINE double twice_piston_energy() const {
    return has_piston() ? piston_mass() * trace(now_.bath.strain_rate * now_.bath.strain_rate) : 0;
  }

  /// With kT for each variable of the cell. DL_POLY counts nine for a free one.
  [[nodiscard]] TERCET_INLINE double thermostat_target() const {
    if (!has_piston()) return target();
    if (ensemble_.kind == EnsembleKind::npt || ensemble_.freedom == CellFreedom::height)
      return target() + kt();
    if (ensemble_.freedom == CellFreedom::all) return target() + 9 * kt();
    return target() + (ensemble_.freedom == CellFreedom::lengths ? 3 : 2) * kt();
  }

  /// V (P - P0)
  [[nodiscard]] TERCET_INLINE Mat3d imbalance() const {
    const double tension = ensemble_.surface_tension / now_.cell.widths.z;
    return now_.motion.translation + stress_ -
           now_.cell.volume * (ensemble_.pressure - diagonal(tension, tension, 0));
  }

  TERCET_INLINE void transform(const Mat3d& map) {
    adjustment_.map = adjustment_.map * map;
    now_.motion.translation = transposed(map) * now_.motion.translation * map;
  }

  TERCET_INLINE void scale(double factor) {
    adjustment_.map = factor * adjustment_.map;
    adjustment_.spin_factor *= factor;
    now_.motion.translation = square(factor) * now_.motion.translation;
    now_.motion.rotation *= square(factor);
    now_.motion.power *= factor;
  }

  TERCET_INLINE void hoover(double h) {
    Bath& bath = now_.bath;
    const auto drive = [&] {
      bath.friction += h / 2 *
                       (now_.motion.twice_energy() + twice_piston_energy() - thermostat_target()) /
                       thermostat_mass();
    };
    drive();
    scale(exp(-h * bath.friction));
    bath.friction_integral += h * bath.friction;
    drive();
  }

  TERCET_INLINE void push_piston(double h) {
    Mat3d& rate = now_.bath.strain_rate;
    // The terms in 1/f of Martyna, Tobias and Klein, which Hoover's barostat leaves out.
    const double correction =
        ensemble_.coupling == Coupling::hoover ? 0 : 1 / greater(translations(), 1.);
    const double damping = exp(-h / 4 * now_.bath.friction);
    const auto drive = [&] {
      const Mat3d force = allowed(
          ensemble_, imbalance() + scalar_matrix(correction * trace(now_.motion.translation)));
      rate = damping * (damping * rate + h / 2 / piston_mass() * force);
    };
    drive();
    transform(exponential(-h * (rate + scalar_matrix(correction * trace(rate)))));
    drive();
  }

  const Rules& rules_;
  const Ensemble& ensemble_;
  Thermodynamics& now_;
  Mat3d stress_;
  Adjustment adjustment_;
};

}  // namespace tercet::md
