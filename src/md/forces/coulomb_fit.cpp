#include "md/forces/coulomb_fit.hpp"

#include <fmt/format.h>

#include <functional>
#include <vector>

#include "core/errors.hpp"

namespace tercet::md {
namespace {

using Wide = long double;

/// Beyond this value of αr, erfc is under 1e-16.
constexpr double screened_out = 5.9;

/// The monomial coefficients of the Chebyshev series of `f` on -1 to 1, without the terms that are
/// under `tolerance` times f(-1), its largest value.
std::vector<Wide> chebyshev_polynomial(const std::function<Wide(Wide)>& f, int most_terms,
                                       double tolerance) {
  const auto angle = [&](int node) {
    return std::numbers::pi_v<Wide> * (node + 0.5L) / most_terms;
  };
  std::vector<Wide> series(static_cast<std::size_t>(most_terms));
  for (int node = 0; node < most_terms; ++node) {
    const Wide value = f(std::cos(angle(node)));
    for (std::size_t k = 0; k < series.size(); ++k) {
      series[k] +=
          (k == 0 ? 1 : 2) * value * std::cos(static_cast<Wide>(k) * angle(node)) / most_terms;
    }
  }
  const Wide negligible = tolerance * abs(f(std::cos(angle(most_terms - 1))));
  while (series.size() > 2 && abs(series.back()) <= negligible) series.pop_back();

  // T(k+1) = 2 x T(k) - T(k-1), and T(-1) = T(1) = x.
  std::vector<Wide> sum(series.size());
  std::vector<Wide> current(series.size() + 1);
  std::vector<Wide> previous = current;
  current[0] = previous[1] = 1;
  for (const Wide weight : series) {
    for (std::size_t k = 0; k < sum.size(); ++k) sum[k] += weight * current[k];
    for (std::size_t k = 0; k < current.size(); ++k)
      previous[k] = (k > 0 ? 2 * current[k - 1] : 0) - previous[k];
    std::swap(current, previous);
  }
  return sum;
}

/// What screening adds to 1/r: -erf(αr) / r.
PairValue<Wide> screening(Wide alpha, Wide r) {
  const Wide energy = -std::erf(alpha * r) / r;
  return {energy,
          (energy + 2 * alpha * std::numbers::inv_sqrtpi_v<Wide> * std::exp(-square(alpha * r))) /
              (r * r)};
}

}  // namespace

template <class Real>
Coulomb<Real> fit_coulomb(const Interactions& interactions) {
  const auto& [method, dielectric, given_alpha, grid, order] = interactions.electrostatics;
  if (method == CoulombMethod::none) return {};
  const bool reaction = method == CoulombMethod::reaction_field;
  const bool shifts = reaction || method == CoulombMethod::force_shifted;
  const double alpha = shifts || method == CoulombMethod::spme ? given_alpha : 0;
  double range = interactions.cutoff;
  if (alpha * range > screened_out) {
    if (reaction) {
      throw InputError(fmt::format(
          "the reaction field's damping is {} per Å, expected at most {:.3g} with this cutoff",
          alpha, screened_out / range));
    }
    range = screened_out / alpha;
  }

  constexpr int most = Coulomb<Real>::most_terms;
  constexpr double tolerance = sizeof(Real) == 4 ? 6e-8 : 1e-14;
  const auto at = [&](Wide x) { return screening(alpha, range * std::sqrt((x + 1) / 2)); };
  auto energy = chebyshev_polynomial([&](Wide x) { return at(x).energy; }, most, tolerance);
  auto force = chebyshev_polynomial([&](Wide x) { return at(x).force; }, most, tolerance);

  Coulomb<Real> coulomb{.range_squared = Real(range * range), .scale = Real(2 / (range * range))};
  (method == CoulombMethod::distance_dependent ? coulomb.b : coulomb.a) = 1;
  if (shifts) {
    const PairValue<Wide> edge = screening(alpha, range);
    // The undamped reaction field shifts its energy alone.
    const Wide linear = reaction && alpha == 0 ? 0 : edge.force * range + 1 / square(range);
    coulomb.c = static_cast<Real>(linear);
    energy[0] -= edge.energy + 1 / range + linear * range;
  }
  if (reaction) {
    // B (r^2 - rc^2) / (2 rc^3), with r^2 = rc^2 (x + 1) / 2.
    const double b = 2 * (dielectric - 1) / (2 * dielectric + 1);
    energy[0] -= b / (4 * range);
    energy[1] += b / (4 * range);
    force[0] -= b / (range * range * range);
  }
  coulomb.terms = static_cast<unsigned>(std::max(energy.size(), force.size()));
  const auto narrow = [](Wide x) { return static_cast<Real>(x); };
  std::ranges::transform(energy, coulomb.energy.begin(), narrow);
  std::ranges::transform(force, coulomb.force.begin(), narrow);
  return coulomb;
}

template Coulomb<float> fit_coulomb(const Interactions&);
template Coulomb<double> fit_coulomb(const Interactions&);

}  // namespace tercet::md
