#include "md/dlpoly/mixing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/errors.hpp"

namespace tercet::md::dlpoly {
namespace {

using std::pow;
using std::sqrt;

struct Well {
  double epsilon = 0, sigma = 0;
};

Well tang_toennies(Well a, Well b) {
  const double dispersion = sqrt(a.epsilon * pow(a.sigma, 6) * b.epsilon * pow(b.sigma, 6));
  const auto root = [](Well well) { return pow(well.epsilon * pow(well.sigma, 12), 1.0 / 13); };
  const double repulsion = pow((root(a) + root(b)) / 2, 13);
  return {dispersion * dispersion / repulsion, pow(repulsion / dispersion, 1.0 / 6)};
}

Well functional(Well a, Well b) {
  double lengths = 0;
  double sixth_powers = 0;
  for (int l = 0; l < 3; ++l) {
    const double term = pow((pow(a.sigma, 3) + pow(b.sigma, 3)) / 2, 2) / pow(a.sigma * b.sigma, l);
    const double length = pow(term, 1.0 / (6 - 2 * l));
    lengths += length;
    sixth_powers += pow(length, 6);
  }
  return {3 * sqrt(a.epsilon * b.epsilon) * pow(a.sigma * b.sigma, 3) / sixth_powers, lengths / 3};
}

Well mix(Well a, Well b, MixingRule rule) {
  const double product = a.epsilon * b.epsilon;
  const auto mean_sigma = [&](int power) {
    return (pow(a.sigma, power) + pow(b.sigma, power)) / 2;
  };
  switch (rule) {
    case MixingRule::none: break;
    case MixingRule::lorentz_berthelot: return {sqrt(product), mean_sigma(1)};
    case MixingRule::fender_halsey: return {2 * product / (a.epsilon + b.epsilon), mean_sigma(1)};
    case MixingRule::hogervorst: return {sqrt(product), sqrt(a.sigma * b.sigma)};
    case MixingRule::halgren:
      return {4 * product / pow(sqrt(a.epsilon) + sqrt(b.epsilon), 2),
              mean_sigma(3) / mean_sigma(2)};
    case MixingRule::waldman_hagler:
      return {sqrt(product) * pow(a.sigma * b.sigma, 3) / mean_sigma(6),
              pow(mean_sigma(6), 1.0 / 6)};
    case MixingRule::tang_toennies: return tang_toennies(a, b);
    case MixingRule::functional: return functional(a, b);
  }
  return {};
}

/// Whether the parameters are A = 4εσ¹² and B = 4εσ⁶.
bool has_coefficients(VdwForm form) {
  return form == VdwForm::twelve_six || form == VdwForm::tapered_twelve_six;
}

bool can_be_mixed(VdwForm form) {
  using enum VdwForm;
  return has_coefficients(form) || form == lennard_jones || form == cohesive_lennard_jones ||
         form == buffered_14_7 || form == wca || form == dpd || form == tapered_lennard_jones;
}

Well well_of(const Vdw& pair) {
  const double a = pair.parameters[0];
  const double b = pair.parameters[1];
  if (!has_coefficients(pair.form)) return {a, b};
  return {b * b / (4 * a), pow(a / b, 1.0 / 6)};
}

bool interacts(const Vdw& pair) {
  return pair.parameters[0] != 0 || (has_coefficients(pair.form) && pair.parameters[1] != 0);
}

Vdw mixed_pair(const Vdw& a, const Vdw& b, MixingRule rule) {
  const auto [epsilon, sigma] = mix(well_of(a), well_of(b), rule);
  Parameters parameters{epsilon, sigma, (a.parameters[2] + b.parameters[2]) / 2};
  if (has_coefficients(a.form)) {
    parameters[0] = 4 * epsilon * pow(sigma, 12);
    parameters[1] = 4 * epsilon * pow(sigma, 6);
  }
  if (a.form == VdwForm::wca) parameters[2] = std::min(parameters[2], sigma / 2);
  return {{a.types[0], b.types[0]}, a.form, parameters, {}};
}

}  // namespace

void add_mixed_pairs(ForceField& field, MixingRule rule) {
  if (rule == MixingRule::none) return;
  const std::size_t types = field.types.size();
  std::vector<bool> listed(types * types);
  std::vector<Vdw> like;
  for (const Vdw& pair : field.vdw) {
    const auto [a, b] = pair.types;
    listed[a * types + b] = listed[b * types + a] = true;
    if (a == b && can_be_mixed(pair.form) && interacts(pair)) like.push_back(pair);
  }
  for (const Vdw& first : like) {
    for (const Vdw& second : like) {
      const uint32_t a = first.types[0];
      const uint32_t b = second.types[0];
      if (a >= b || first.form != second.form || listed[a * types + b]) continue;
      const Vdw& pair = field.vdw.emplace_back(mixed_pair(first, second, rule));
      if (std::isfinite(pair.parameters[0] + pair.parameters[1])) continue;
      throw InputError(fmt::format(
          "vdw: the mixing rule gives no finite parameters for {} and {}; expected like pairs with "
          "an epsilon and a sigma above 0, or a line of its own for this pair",
          field.types[a], field.types[b]));
    }
  }
}

}  // namespace tercet::md::dlpoly
