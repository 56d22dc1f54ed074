// The energies of bonded terms. `p` holds a form's parameters in the order of a line of FIELD.
#pragma once

#include "md/forces/dual.hpp"
#include "md/system.hpp"

namespace tercet::md {

// Forms that bonds share with non-bonded pairs.

TERCET_INLINE Dual1 twelve_six(double a, double b, Dual1 r) {
  const Dual1 sixth = cube(square(1 / r));
  return (a * sixth - b) * sixth;
}

TERCET_INLINE Dual1 lennard_jones(double depth, double size, Dual1 r, double cohesion = 1) {
  return 4 * depth * twelve_six(1, cohesion, r / size);
}

TERCET_INLINE Dual1 morse(double depth, double length, double stiffness, Dual1 r) {
  const Dual1 decay = exp(stiffness * (length - r));
  return depth * decay * (decay - 2);
}

TERCET_INLINE Dual1 buckingham(double a, double range, double c, Dual1 r) {
  return (range > 0 ? a * exp(-r / range) : 0) - c / cube(square(r));
}

// And with tethers. `x` is the stretch.

/// Harmonic up to `limit`, and then with a constant force.
TERCET_INLINE Dual1 restrained(double k, double limit, Dual1 x) {
  if (abs(x.value) <= limit) return 0.5 * k * square(x);
  return k * limit * ((x.value < 0 ? -x : x) - limit / 2);
}

TERCET_INLINE Dual1 quartic(double k2, double k3, double k4, Dual1 x) {
  return square(x) * polynomial(x, k2 / 2, k3 / 3, k4 / 4);
}

TERCET_INLINE Dual1 bond_energy(BondForm form, const Parameters& p, Dual1 r) {
  const Dual1 x = r - p[1];
  switch (form) {
    case BondForm::harmonic: return 0.5 * p[0] * square(x);
    case BondForm::morse: return morse(p[0], p[1], p[2], r);
    case BondForm::twelve_six: return twelve_six(p[0], p[1], r);
    case BondForm::lennard_jones: return lennard_jones(p[0], p[1], r);
    case BondForm::restrained: return restrained(p[0], p[2], x);
    case BondForm::quartic: return quartic(p[0], p[2], p[3], x);
    case BondForm::buckingham: return buckingham(p[0], p[1], p[2], r);
    case BondForm::fene: {
      // Past its limit the energy has no value, and the force must say so too.
      const Dual1 room = 1 - square((r - p[2]) / p[1]);
      return -p[0] * square(p[1]) * log(sqrt(room));
    }
    case BondForm::mm3: return p[0] * square(x) * polynomial(2.55 * x, 1, -1, 7. / 12);
    case BondForm::coulomb:  // a special pair
    case BondForm::table: break;
  }
  return 0;
}

/// Of the angle, and the lengths of its first and second arm.
TERCET_INLINE Dual<3> angle_energy(AngleForm form, const Parameters& p, Dual<3> angle, Dual<3> r1,
                                   Dual<3> r2) {
  const Dual<3> d = angle - p[1];
  const auto truncation = [&](double range) {
    return exp(-square(square(square(r1 / range))) - square(square(square(r2 / range))));
  };
  const auto screening = [&] { return exp(-r1 / p[2] - r2 / p[3]); };
  switch (form) {
    case AngleForm::harmonic: return 0.5 * p[0] * square(d);
    case AngleForm::quartic: return square(d) * polynomial(d, p[0] / 2, p[2] / 3, p[3] / 4);
    case AngleForm::truncated: return 0.5 * p[0] * square(d) * truncation(p[2]);
    case AngleForm::screened: return 0.5 * p[0] * square(d) * screening();
    case AngleForm::screened_vessal: {
      const double bend = square(p[1] - pi);
      return p[0] / (8 * bend) * square(bend - square(angle - pi)) * screening();
    }
    case AngleForm::truncated_vessal:
      return p[0] * square(d) * truncation(p[3]) *
             (pow(angle, p[2]) * square(angle + p[1] - 2 * pi) +
              p[2] / 2 * std::pow(pi, p[2] - 1) * cube(p[1] - pi));
    case AngleForm::harmonic_cosine: return 0.5 * p[0] * square(cos(angle) - std::cos(p[1]));
    case AngleForm::cosine: return p[0] * (1 + cos(p[2] * angle - p[1]));
    case AngleForm::mm3_stretch_bend: return p[0] * d * (r1 - p[2]) * (r2 - p[3]);
    case AngleForm::stretch_stretch: return p[0] * (r1 - p[1]) * (r2 - p[2]);
    case AngleForm::stretch_bend: return p[0] * d * (r1 - p[2]);
    case AngleForm::compass:
      return p[0] * (r1 - p[4]) * (r2 - p[5]) +
             (angle - p[3]) * (p[1] * (r1 - p[4]) + p[2] * (r2 - p[5]));
    case AngleForm::mm3: return p[0] * square(d) * polynomial(d, 1, -0.014, 5.6e-5, -7e-7, 2.2e-8);
    case AngleForm::kky:
      return p[0] * (1 - cos(2 * d)) *
             sqrt((exp(p[2] * (r1 - p[3])) + 1) * (exp(p[2] * (r2 - p[3])) + 1));
    case AngleForm::table: break;
  }
  return 0;
}

/// The same angle, between -π and π.
TERCET_INLINE Dual1 principal(Dual1 angle) {
  return angle - 2 * pi * std::rint(angle.value / (2 * pi));
}

TERCET_INLINE Dual1 triple_cosine(double a1, double a2, double a3, Dual1 angle) {
  // cos 2φ and cos 3φ as polynomials in cos φ.
  return 0.5 * polynomial(cos(angle), a1 + 2 * a2 + a3, a1 - 3 * a3, -2 * a2, 4 * a3);
}

/// Cis is 0 and trans is π.
TERCET_INLINE Dual1 dihedral_energy(DihedralForm form, const Parameters& p, Dual1 angle) {
  switch (form) {
    case DihedralForm::cosine: return p[0] * (1 + cos(p[2] * angle - p[1]));
    case DihedralForm::harmonic: return 0.5 * p[0] * square(principal(angle - p[1]));
    case DihedralForm::harmonic_cosine: return 0.5 * p[0] * square(cos(angle) - std::cos(p[1]));
    case DihedralForm::triple_cosine: return triple_cosine(p[0], p[1], p[2], angle);
    case DihedralForm::ryckaert:
      return p[0] * polynomial(cos(angle), 1.116, -1.462, -1.578, 0.368, 3.156, 3.788);
    case DihedralForm::fluorinated_ryckaert:
      return p[0] * (polynomial(cos(angle), 3.55, -2.78, -3.56, -1.64, 7.13, 12.84) +
                     9.67 * exp(-56 * square(principal(angle - pi))));
    case DihedralForm::opls: return p[0] + triple_cosine(p[1], p[2], p[3], angle - p[4]);
    case DihedralForm::table: break;
  }
  return 0;
}

/// Of a bond's angle to the plane of the other two, or for calcite the centre's height.
TERCET_INLINE Dual1 inversion_energy(InversionForm form, const Parameters& p, Dual1 x) {
  switch (form) {
    case InversionForm::harmonic: return 0.5 * p[0] * square(x - p[1]);
    case InversionForm::harmonic_cosine: return 0.5 * p[0] * square(cos(x) - std::cos(p[1]));
    case InversionForm::planar: return p[0] * (1 - cos(x));
    case InversionForm::extended_planar: return 0.5 * p[0] * (1 - cos(p[2] * x - p[1]));
    case InversionForm::calcite: return square(x) * polynomial(square(x), p[0], p[1]);
    case InversionForm::table: break;
  }
  return 0;
}

}  // namespace tercet::md
