#include "plasma/io/facts.hpp"

#include <algorithm>

#include "core/math.hpp"
#include "plasma/equilibrium/equilibrium.hpp"
#include "plasma/equilibrium/measured.hpp"
#include "plasma/equilibrium/surfaces.hpp"
#include "plasma/io/keys.hpp"
#include "plasma/io/scales.hpp"

namespace tercet::plasma::io {
namespace {

/// From a surface's outermost, innermost, highest and lowest points.
struct Outline {
  double centre, elongation, triangularity;
};

Outline outline_at(const Equilibrium& equilibrium, double x) {
  const double r = x * equilibrium.minor_radius();
  const auto furthest = [&](double direction) {
    const auto reach = [&](double theta) {
      const Metric m = equilibrium.at(r, theta);
      return m.major_radius * std::cos(direction) + m.height * std::sin(direction);
    };
    Range bracket{direction - 1.5, direction + 1.5};
    for (int pass = 0; pass < 32; ++pass) {
      const double theta = bracket.middle();
      (reach(theta + 1e-4) > reach(theta - 1e-4) ? bracket.low : bracket.high) = theta;
    }
    return equilibrium.at(r, bracket.middle());
  };
  const Range width{furthest(pi).major_radius, furthest(0).major_radius};
  const Metric top = furthest(pi / 2);
  const Metric bottom = furthest(-pi / 2);
  return {width.middle() / equilibrium.minor_radius(), (top.height - bottom.height) / width.width(),
          (2 * width.middle() - top.major_radius - bottom.major_radius) / width.width()};
}

Json local_parameters(const Case& given) {
  constexpr double step = 0.002;
  const Equilibrium equilibrium(given.equilibrium);
  const Scales scales(given);
  const Outline own = outline_at(equilibrium, 0.5);
  const Outline inner = outline_at(equilibrium, 0.5 - step);
  const Outline outer = outline_at(equilibrium, 0.5 + step);
  const auto slope = [&](double Outline::* part) {
    return (outer.*part - inner.*part) / (2 * step);
  };
  // The differences leave about six digits. Adding zero turns -0 into 0.
  const auto tidy = [](double value) { return std::round(1e5 * value) / 1e5 + 0.0; };
  const double r = equilibrium.minor_radius() / 2;
  const Case::Profiles& profiles = given.profiles;
  const bool is_eqdsk = given.equilibrium.shape == Shape::eqdsk;
  return {{"q", scales.q()},
          {"shear", scales.shear()},
          {"epsilon", given.equilibrium.aspect / 2},
          {"elongation", tidy(own.elongation)},
          {"elongation_shear", tidy(slope(&Outline::elongation) / (2 * own.elongation))},
          {"triangularity", tidy(own.triangularity)},
          {"triangularity_shear", tidy(slope(&Outline::triangularity) / 2)},
          {"shift", tidy(slope(&Outline::centre))},
          {"beta_prime", is_eqdsk ? given.equilibrium.surfaces->provenance()->beta_prime
                                  : given.equilibrium.miller.beta_prime},
          {"B_unit_over_B0", scales.q() * equilibrium.flux_slope(r) / r},
          {"R_over_LT", profiles.temperature_gradient},
          {"R_over_LTe",
           profiles.electron_temperature_gradient.value_or(profiles.temperature_gradient)},
          {"R_over_Ln", profiles.density_gradient},
          {"Te_over_Ti", profiles.te_over_ti}};
}

Json sign_of(double value) {
  if (std::isnan(value) || value == 0) return {};
  return value > 0 ? 1 : -1;
}

Json eqdsk_facts(const Case::Equilibrium& given) {
  const FluxSurfaces& surfaces = *given.surfaces;
  const Provenance& facts = *surfaces.provenance();
  Json q;
  for (const Provenance::SafetyFactor& row : facts.safety_factors) {
    q["psi_N"].push_back(row.poloidal_flux);
    q["r_over_a"].push_back(row.x);
    q["mapped"].push_back(surfaces.q(row.x));
    q["file"].push_back(std::abs(row.stated));
  }
  const auto middle = std::ranges::lower_bound(facts.labels, 0.5, {}, &Label::x);
  const double share = (0.5 - middle[-1].x) / (middle->x - middle[-1].x);
  const auto root = [&](double Label::* flux) {
    return mix(sqrt(middle[-1].*flux), sqrt((*middle).*flux), share);
  };
  return {
      {"file", given.file.path},
      {"axis_m", {{"R", facts.axis.major}, {"Z", facts.axis.height}}},
      {"file_axis_m", {{"R", facts.stated_axis.major}, {"Z", facts.stated_axis.height}}},
      {"a_m", facts.minor_radius},
      {"R0_m", facts.major_radius},
      {"B0_T", facts.field},
      {"psi",
       {{"axis", facts.axis_flux},
        {"boundary", facts.boundary_flux},
        {"unit", facts.is_per_radian ? "Wb/rad" : "Wb"}}},
      {"file_signs",
       {{"current", sign_of(facts.stated_current)},
        {"bcentr", sign_of(facts.stated_field)},
        {"fpol", sign_of(facts.edge_current_function)},
        {"psi_slope", sign_of(facts.boundary_flux - facts.axis_flux)},
        {"q", sign_of(facts.safety_factors.empty() ? 0 : facts.safety_factors.front().stated)}}},
      {"q", q},
      {"middle",
       {{"psi_N", square(root(&Label::poloidal_flux))}, {"rho_tor", root(&Label::toroidal_flux)}}}};
}

Json profile_facts(const Case::Profiles& given) {
  const MeasuredProfiles& measured = *given.measured;
  const auto of = [&](Quantity quantity, const char* name) {
    return Json{{name, measured.at_middle(quantity)},
                {"smoothing", measured.fit(quantity).length},
                {"scatter", measured.fit(quantity).scatter}};
  };
  return {{"file", given.file.path},
          {"n", of(Quantity::density, "per_m3")},
          {"Ti", of(Quantity::temperature, "eV")},
          {"Te", of(Quantity::electron_temperature, "eV")}};
}

}  // namespace

Json equilibrium_facts(const Case& given) {
  const Case::Equilibrium& equilibrium = given.equilibrium;
  Json facts{{"shape", name_of(equilibrium.shape)}, {"a_over_R", equilibrium.aspect}};
  if (equilibrium.shape == Shape::eqdsk) facts.update(eqdsk_facts(equilibrium));
  if (equilibrium.surfaces) facts["mapped_to_r_over_a"] = equilibrium.surfaces->edge();
  facts["local"] = local_parameters(given);
  if (given.profiles.measured) facts["profiles"] = profile_facts(given.profiles);
  return facts;
}

}  // namespace tercet::plasma::io
