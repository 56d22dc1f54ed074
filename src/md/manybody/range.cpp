#include "md/manybody/range.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/errors.hpp"

namespace tercet::md {
namespace {

double end_of(MetalForm form, const MetalPair& pair, double cutoff) {
  const auto& p = pair.parameters;
  if (form == MetalForm::finnis_sinclair) return std::max(p[3], p[5]);
  if (form == MetalForm::extended_finnis_sinclair) return std::max(p[5], p[7]);
  if (form != MetalForm::table) return cutoff;
  const auto end = [](const Curve& curve) { return curve.values.empty() ? 0 : curve.last; };
  double most = end(pair.energy);
  for (const auto& band : pair.densities) most = std::max({most, end(band[0]), end(band[1])});
  return most;
}

}  // namespace

double range_of(const Metal& metal, double cutoff) {
  double most = 0;
  for (const MetalPair& pair : metal.pairs) most = std::max(most, end_of(metal.form, pair, cutoff));
  return metal.pairs.empty() || most > 0 ? std::min(most, cutoff) : cutoff;
}

double range_of(const Tersoff& tersoff) {
  double most = 0;
  for (const TersoffType& type : tersoff.types) most = std::max(most, type.outer);
  return most;
}

double range_of(const ManyBody& terms, double cutoff) {
  double most = std::max(range_of(terms.metal, cutoff), range_of(terms.tersoff));
  for (const ThreeBody& term : terms.three_body) most = std::max(most, term.cutoff);
  for (const FourBody& term : terms.four_body) most = std::max(most, term.cutoff);
  if (most > cutoff) {
    throw InputError(
        fmt::format("a many-body term has a range of {:g} Å, expected at most the cutoff of {:g} Å",
                    most, cutoff));
  }
  return most;
}

}  // namespace tercet::md
