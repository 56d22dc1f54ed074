#include "plasma/equilibrium/reference.hpp"

#include "plasma/grid.hpp"

namespace tercet::plasma {
namespace {

constexpr int flux_steps = 4096;

}  // namespace

Reference::Reference(const Case& given, Species species)
    : equilibrium_(given.equilibrium),
      density_(Profile::density(given)),
      temperature_(species.is_ion() ? Profile::temperature(given)
                                    : Profile::electron_temperature(given)),
      orbit_width_(species.orbit_width()),
      wall_(given.domain.r.high * equilibrium_.minor_radius()) {
  step_ = wall_ * wall_ / flux_steps;
  for (int k = 0; k < flux_steps; ++k) {
    const double r = sqrt((k + 0.5) * step_);
    fluxes_.push_back(fluxes_.back() + step_ * equilibrium_.flux_slope(r) / (2 * r));
  }
}

double Reference::maxwellian(double r, const Orbit& orbit) const {
  const double x = r / equilibrium_.minor_radius();
  const double temperature = temperature_.at(x);
  return density_.at(x) * std::pow(2 * pi * temperature, -1.5) * exp(-orbit.energy() / temperature);
}

double Reference::local_log_slope(const Orbit& orbit) const {
  const double x = orbit.r / equilibrium_.minor_radius();
  return (density_.log_slope(x) +
          (orbit.energy() / temperature_.at(x) - 1.5) * temperature_.log_slope(x)) /
         equilibrium_.minor_radius();
}

double Reference::flux_at(double r) const {
  const double place = r * r / step_;
  const int k = lesser(static_cast<int>(place), flux_steps - 1);
  return mix(at(fluxes_, k), at(fluxes_, k + 1), place - k);
}

double Reference::radius_at(double flux) const {
  const auto above = std::upper_bound(fluxes_.begin() + 1, fluxes_.end() - 1, flux);
  const double place =
      static_cast<double>(above - fluxes_.begin()) - (*above - flux) / (*above - above[-1]);
  return sqrt(greater(place, 0.) * step_);
}

// psi - v F/B is the toroidal momentum. Adding back most of its mean over a passing orbit keeps the
// real profiles near the nominal ones. That term must vanish for every trapped particle, whose v
// changes sign, so it is cut off by the strongest field of the surface where it would turn.
double Reference::canonical(const Orbit& orbit) const {
  const double momentum =
      flux_at(orbit.r) - orbit_width_ * orbit.v * equilibrium_.current(orbit.r) / orbit.field;
  const double strongest =
      equilibrium_.strongest_field(clamped(radius_at(momentum), 1e-6 * wall_, wall_));
  const double least_speed = sqrt(2 * greater(orbit.energy() - orbit.mu * strongest, 0.));
  const double shift = orbit_width_ * equilibrium_.current() * std::copysign(least_speed, orbit.v);
  return maxwellian(radius_at(momentum + shift), orbit);
}

}  // namespace tercet::plasma
