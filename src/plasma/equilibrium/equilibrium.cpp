#include "plasma/equilibrium/equilibrium.hpp"

#include <ranges>

#include "core/math.hpp"
#include "plasma/equilibrium/surfaces.hpp"

namespace tercet::plasma {
namespace {

/// R = R0 (1 - e^2)/(1 - e cos theta) and Z = r sqrt(1 - e^2) sin theta/(1 - e cos theta).
Mapped on_circle(double major_radius, double r, double theta) {
  const double e = r / major_radius;
  const double root = sqrt(1 - e * e);
  const double c = std::cos(theta);
  const double s = std::sin(theta);
  const double d = 1 - e * c;
  const double major = major_radius * root * root / d;
  return {major,
          (c * (1 + e * e) - 2 * e) / (d * d),
          -major * e * s / d,
          r * root * s / d,
          s * (root / d - e * e / root) / d,
          r * root * (c - e) / (d * d)};
}

Mapped on_surface(const FluxSurfaces& surfaces, double a, double r, double theta) {
  const Mapped p = surfaces.at(r / a, theta);
  return {a * p.major, p.major_r, a * p.major_theta, a * p.height, p.height_r, a * p.height_theta};
}

}  // namespace

Equilibrium::Equilibrium(const Case::Equilibrium& given)
    : minor_radius_(given.inverse_rho_star),
      major_radius_(given.inverse_rho_star / given.aspect),
      q_(given.q),
      surfaces_(given.surfaces) {}

double Equilibrium::current(double r) const {
  return surfaces_ ? minor_radius_ * surfaces_->current(r / minor_radius_) : major_radius_;
}

double Equilibrium::q(double r) const {
  if (q_.empty()) return surfaces_->q(r / minor_radius_);
  double sum = 0;
  for (const double coefficient : std::views::reverse(q_)) {
    sum = sum * r / minor_radius_ + coefficient;
  }
  return sum;
}

double Equilibrium::q_slope(double r) const {
  if (q_.empty()) return surfaces_->q_slope(r / minor_radius_) / minor_radius_;
  double sum = 0;
  for (std::size_t power = q_.size() - 1; power > 0; --power) {
    sum = sum * r / minor_radius_ + static_cast<double>(power) * q_[power];
  }
  return sum / minor_radius_;
}

double Equilibrium::flux_slope(double r) const {
  if (surfaces_) return minor_radius_ * surfaces_->toroidal_flux_slope(r / minor_radius_) / q(r);
  return r / (q(r) * sqrt(1 - square(r / major_radius_)));
}

Metric Equilibrium::at(double r, double theta) const {
  const Mapped p = surfaces_ ? on_surface(*surfaces_, minor_radius_, r, theta)
                             : on_circle(major_radius_, r, theta);
  const double area = p.area();
  const double skew = p.major_r * p.major_theta + p.height_r * p.height_theta;
  const double arc_squared = square(p.major_theta) + square(p.height_theta);
  const double slope = flux_slope(r);
  const double toroidal = current(r);
  const double twist = q_slope(r) * theta;

  Metric m{.major_radius = p.major, .height = p.height, .root_g = p.major * area};
  m.g_rr = arc_squared / square(area);
  m.field = sqrt(square(toroidal) + square(slope) * m.g_rr) / p.major;
  m.b_r = (slope * skew / m.root_g + twist * toroidal) / m.field;
  m.b_theta = m.field * m.root_g / slope;
  m.b_alpha = toroidal / m.field;
  m.tilt = q(r) * skew / arc_squared - twist;
  // B = grad alpha x grad psi
  m.binormal = m.field / (slope * sqrt(m.g_rr));
  return m;
}

double Equilibrium::strongest_field(double r) const {
  return surfaces_ ? surfaces_->strongest_field(r / minor_radius_) : at(r, pi).field;
}

}  // namespace tercet::plasma
