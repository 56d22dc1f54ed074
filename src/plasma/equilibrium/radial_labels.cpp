#include "plasma/equilibrium/radial_labels.hpp"

#include <fmt/format.h>

#include "core/errors.hpp"
#include "core/math.hpp"
#include "plasma/equilibrium/equilibrium.hpp"
#include "plasma/equilibrium/surfaces.hpp"

namespace tercet::plasma {
namespace {

constexpr int steps = 200;

const Provenance* provenance_of(const Case& given) {
  const auto& surfaces = given.equilibrium.surfaces;
  return surfaces && surfaces->provenance() ? &*surfaces->provenance() : nullptr;
}

/// With lengths in a.
Equilibrium unit_equilibrium(const Case& given) {
  Case::Equilibrium shape = given.equilibrium;
  shape.inverse_rho_star = 1;
  return Equilibrium(shape);
}

std::vector<Label> flux_labels(const Case& given) {
  if (const Provenance* facts = provenance_of(given)) return facts->labels;
  const Equilibrium equilibrium = unit_equilibrium(given);
  std::vector<Label> labels{{0, 0, 0}};
  for (int k = 0; k < steps; ++k) {
    const double x = (k + 0.5) / steps;
    const double slope = equilibrium.flux_slope(x);
    if (!(equilibrium.q(x) > 0 && slope > 0))
      throw InputError(
          fmt::format("its flux coordinate needs q > 0 out to r = a; q is {:.3g} at r/a = {:.3g}",
                      equilibrium.q(x), x));
    const Label last = labels.back();
    labels.push_back({(k + 1.0) / steps, last.poloidal_flux + slope,
                      last.toroidal_flux + slope * equilibrium.q(x)});
  }
  const Label whole = labels.back();
  for (Label& label : labels)
    label = {label.x, label.poloidal_flux / whole.poloidal_flux,
             label.toroidal_flux / whole.toroidal_flux};
  return labels;
}

double minor_radius_of(const Case& given) {
  if (const Provenance* facts = provenance_of(given)) return facts->minor_radius;
  if (given.stated.minor_radius) return *given.stated.minor_radius;
  throw InputError("found a radius in metres, expected it only with units.a_m or equilibrium.file");
}

}  // namespace

RadialLabels::RadialLabels(const Case& given, Meaning coordinate, Range places)
    : coordinate_(coordinate) {
  std::vector<double> from;
  std::vector<double> to;
  if (coordinate < Meaning::minor_fraction) {
    for (const Label& label : flux_labels(given)) {
      from.push_back(
          sqrt(coordinate <= Meaning::poloidal_rho ? label.poloidal_flux : label.toroidal_flux));
      to.push_back(label.x);
    }
  } else {
    const Equilibrium equilibrium = unit_equilibrium(given);
    const double a = coordinate == Meaning::radius ? minor_radius_of(given) : 1;
    const bool is_major = coordinate == Meaning::radius &&
                          places.high > a * equilibrium.major_radius() && places.low > a / 5;
    for (int k = 0; k <= steps; ++k) {
      to.push_back(greater(1.0 * k / steps, 1e-9));
      from.push_back(a * (is_major ? equilibrium.at(to.back(), 0).major_radius : to.back()));
    }
  }
  const Knots knots{{from.front(), from.back()}, 30};
  x_ = Spline(knots, from, to, {4, 0.1 * knots.spacing()});
}

std::optional<double> RadialLabels::x_at(double place) const {
  const bool is_flux =
      coordinate_ == Meaning::poloidal_flux || coordinate_ == Meaning::toroidal_flux;
  const double x = x_.value(is_flux ? sqrt(greater(place, 0.)) : place);
  return x > -1e-3 ? std::optional(greater(x, 0.)) : std::nullopt;
}

}  // namespace tercet::plasma
