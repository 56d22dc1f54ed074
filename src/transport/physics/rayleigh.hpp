#pragma once

#include "core/random.hpp"
#include "transport/math.hpp"
#include "transport/physics/materials.hpp"
#include "transport/physics/particle.hpp"

namespace tercet::transport {

/// Coherent scattering, with density (1 + cos^2 theta) F^2. Each term of the form factor can be
/// inverted in w = 1 - cos theta, and the Thomson factor is left to rejection.
TERCET_INLINE Collision rayleigh(const Element& atom, double energy, Random& random) {
  const float energy2 = square(static_cast<float>(energy));
  // A term's integral from 0 to w is proportional to 1 - (1 + scale E^2 w)^(1 - power).
  const auto reached = [&](const FormFactorTerm& term) {
    return -exp_minus_1((1 - term.power) * log_1_plus(2 * term.scale * energy2));
  };
  const auto area = [&](const FormFactorTerm& term) {
    return term.weight * reached(term) / (term.scale * (term.power - 1));
  };
  const float up_to_first = area(atom.form_factor[0]);
  const float up_to_second = up_to_first + area(atom.form_factor[1]);
  const float total = up_to_second + area(atom.form_factor[2]);
  for (;;) {
    const float pick = total * random.uniform();
    const FormFactorTerm& term =
        atom.form_factor[(pick > up_to_first ? 1U : 0U) + (pick > up_to_second ? 1U : 0U)];
    const float q = exp_minus_1(log_1_plus(-reached(term) * random.uniform()) / (1 - term.power));
    const SinCos angle = from_versine(lesser(q / (term.scale * energy2), 2.F));
    if (2 * random.uniform() < 1 + angle.cos * angle.cos) return {{energy, angle}, {}};
  }
}

}  // namespace tercet::transport
