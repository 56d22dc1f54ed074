// Scattering of fast electrons and positrons, as in Geant4's WentzelVI model with its single
// Coulomb scattering. Collisions follow the screened Rutherford law, d(sigma)/dq ~ 1 / (q + s)^2,
// in q = p^2 (1 - cos theta). The many soft ones of a step add up to one Gaussian deflection, and
// the few hard ones are drawn one by one. The speed is taken as c, and nuclei do not recoil.
#pragma once

#include "core/random.hpp"
#include "transport/math.hpp"
#include "transport/physics/tables.hpp"

namespace tercet::transport {

/// Urban's model holds up to this energy.
inline constexpr float wentzel_energy = 100;

/// Keeps the soft collisions inside the angle at which the nucleus's size begins to tell.
TERCET_INLINE float wentzel_step_limit(const Couple& couple, const Slowing& here, float energy) {
  const float versine = lesser(couple.nuclear_onset / square(momentum_of(energy)), 2.F);
  return lesser(greater(0.04F * here.range, versine / (1.2F * here.transport_rate)),
                20 / couple.inverse_radiation_length);
}

struct WentzelStep {
  Particle particle;
  float energy;
  float length;
  float transport_rate;
};

/// In a frame whose z axis is the direction that the step would have had.
struct Scattered {
  Vec3f direction{0, 0, 1};
  Vec3f shift{};  ///< in units of the step's length
  Random random;
};

namespace wentzel {

/// Nuclei or electrons of one element. `strength` is that of the law above, summed over the step.
struct Targets {
  float strength, screening, largest;

  [[nodiscard]] TERCET_INLINE float collisions_above(float q) const {
    return strength * greater(largest - q, 0.F) / (largest + screening) / (q + screening);
  }

  [[nodiscard]] TERCET_INLINE float sum_below(float q) const {
    const float x = lesser(q, largest) / screening;
    return strength * (log_1_plus(x) - x / (1 + x));
  }

  [[nodiscard]] TERCET_INLINE float draw_above(float q, float u) const {
    const float shortfall = u * (largest - q) / (largest + screening);
    return lesser((q + screening * shortfall) / (1 - shortfall), largest);
  }
};

struct Atom {
  const Element& element;
  Targets nuclei, electrons;
  /// Hard collisions are drawn this much too often, and thinned by Mott's factor.
  float excess;

  [[nodiscard]] TERCET_INLINE float trials_above(float q) const {
    return excess * (nuclei.collisions_above(q) + electrons.collisions_above(q));
  }
};

TERCET_INLINE Atom atom_of(const Tables& tables, const Couple& couple, uint32_t component,
                           const WentzelStep& step) {
  const auto [index, share] = tables.components[couple.components.first + component];
  const Element& element = tables.elements[index];
  const float z = element.z;
  const float z23 = square(element.cube_root_z);
  // Moliere's screening angle: the constants are (alpha m / 0.88534)^2 / 2 and 3.76 alpha^2.
  const float coulomb = 2.00225e-4F * z * z / sqrt(1 + z23 * electron_mass_f / step.energy);
  const float screening = 8.86998e-6F * (z < 1.5F ? 1 : z23 * (1.13F + coulomb));
  const float strength = step.length * couple.rutherford * share * z;
  // A collision that gives an electron more than the cut is ionisation.
  const float transfer = lesser(couple.electron_cut, step.energy / 2);
  return {element,
          {strength * z, screening, 2 * square(momentum_of(step.energy))},
          {strength, screening, transfer * electron_mass_f / (1 - transfer / step.energy)},
          step.particle == Particle::electron ? 1 + 2e-4F * z * z : 1};
}

/// The versine of one trial, which is zero if it is no collision. `pick` lies within the trials.
TERCET_INLINE float hard_versine(const Tables& tables, const Couple& couple,
                                 const WentzelStep& step, float least, float pick, Random& random) {
  uint32_t i = 0;
  for (; i + 1 < couple.components.count; ++i) {
    const float trials = atom_of(tables, couple, i, step).trials_above(least);
    if (pick < trials) break;
    pick -= trials;
  }
  const Atom atom = atom_of(tables, couple, i, step);
  const bool electron = pick < atom.excess * atom.electrons.collisions_above(least);
  const float q = (electron ? atom.electrons : atom.nuclei).draw_above(least, random.uniform());
  const float versine = 2 * q / atom.nuclei.largest;
  const float form = electron ? 1 : 1 / square(1 + atom.element.nuclear_size * q);
  const float place = lesser(sqrt(versine / 2), 0.9999F) * (mott_points - 1);
  const auto cell = static_cast<uint32_t>(place);
  const float mott =
      interpolate(tables.numbers + atom.element.mott, {cell, place - static_cast<float>(cell)});
  return atom.excess * random.uniform() <= form * mott ? versine : 0;
}

}  // namespace wentzel

/// Few steps are this fast, so the others do not pay for its registers.
TERCET_OUTLINE Scattered wentzel_scatter(const Tables& tables, const Couple& couple,
                                         WentzelStep step, Random random) {
  const float momentum2 = square(momentum_of(step.energy));
  float least = 1.25F * step.length * step.transport_rate * momentum2;
  float all = 0;
  float hard = 0;
  float soft = 0;
  for (uint32_t i = 0; i < couple.components.count; ++i) {
    const wentzel::Atom atom = wentzel::atom_of(tables, couple, i, step);
    all += atom.trials_above(0);
    hard += atom.trials_above(least);
    soft += atom.nuclei.sum_below(least) + atom.electrons.sum_below(least);
  }
  const bool one_by_one = all < 10;
  if (one_by_one) {
    least = 0;
    hard = all;
  }

  Scattered out;
  const auto turn = [&](float versine, float share_of_shift) {
    const Vec3f before = out.direction;
    out.direction =
        deflected(before, perpendicular(before, random.azimuth()), from_versine(versine));
    out.shift = out.shift + share_of_shift * (out.direction - before);
  };
  float used = random.exponential();
  while (used < hard) {
    turn(wentzel::hard_versine(tables, couple, step, least, hard * random.uniform(), random),
         1 - used / hard);
    used += random.exponential();
  }
  if (!one_by_one) {
    // Fermi's joint distribution of the angle and the shift.
    const float mean = soft / momentum2;
    turn(lesser(mean * random.exponential(), 2.F), 0.5F);
    const float spread = sqrt(mean * random.exponential() / 6);
    out.shift = out.shift + spread * perpendicular(out.direction, random.azimuth());
  }
  out.random = random;
  return out;
}

}  // namespace tercet::transport
