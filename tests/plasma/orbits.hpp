// Gyrocentre motion from Hamilton's equations, with none of the grid's differences.
#pragma once

#include <array>
#include <functional>

#include "plasma/equilibrium/equilibrium.hpp"

namespace tercet::plasma {

/// r, theta, alpha and v.
using Point = std::array<double, 4>;
using Function = std::function<double(const Point&)>;

inline Point gradient(const Function& function, const Point& point) {
  constexpr Point steps{1e-4, 1e-5, 1e-6, 1e-5};
  Point slopes{};
  for (std::size_t k = 0; k < 4; ++k) {
    Point above = point;
    Point below = point;
    above[k] += steps[k];
    below[k] -= steps[k];
    slopes[k] = (function(above) - function(below)) / (above[k] - below[k]);
  }
  return slopes;
}

inline double dot(const Point& a, const Point& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

/// B*_par dX/dt = (dH/dv) B* + b x grad H and B*_par dv/dt = -B*.grad H, with B* = B + v curl b.
inline Point motion(const Equilibrium& equilibrium, const Function& hamiltonian,
                    const Point& point) {
  const auto slopes = [&](double Metric::* part) {
    return gradient([&](const Point& p) { return equilibrium.at(p[0], p[1]).*part; }, point);
  };
  const Metric m = equilibrium.at(point[0], point[1]);
  const double v = point[3];
  const Point b_alpha = slopes(&Metric::b_alpha);
  const Point star{v * b_alpha[1], equilibrium.flux_slope(point[0]) - v * b_alpha[0],
                   v * (slopes(&Metric::b_theta)[0] - slopes(&Metric::b_r)[1]), 0};
  const double jacobian = dot(star, {m.b_r, m.b_theta, m.b_alpha, 0});
  const Point h = gradient(hamiltonian, point);
  return {(h[3] * star[0] + m.b_theta * h[2] - m.b_alpha * h[1]) / jacobian,
          (h[3] * star[1] + m.b_alpha * h[0] - m.b_r * h[2]) / jacobian,
          (h[3] * star[2] + m.b_r * h[1] - m.b_theta * h[0]) / jacobian, -dot(star, h) / jacobian};
}

/// H0
inline Function kinetic_energy(const Equilibrium& equilibrium, double mu) {
  return [&equilibrium, mu](const Point& p) {
    return p[3] * p[3] / 2 + mu * equilibrium.at(p[0], p[1]).field;
  };
}

}  // namespace tercet::plasma
