// Miller's shapes X(s, t) fix the surface x = 1/2 and its first derivative. The Grad-Shafranov
// equation and dq/dr fix dF/dr and the second derivative, which s = x + bend(t) (x - 1/2)^2/2
// gives.
#include "plasma/equilibrium/miller.hpp"

#include <algorithm>

#include "core/math.hpp"
#include "plasma/equilibrium/equilibrium.hpp"

namespace tercet::plasma {
namespace {

constexpr double middle = 0.5;

double angle(std::size_t k) { return 2 * pi * static_cast<double>(k) / Contour::angles; }

template <class Function>
double derivative(Function function, double at) {
  constexpr double step = 1e-5;
  return (function(at + step) - function(at - step)) / (2 * step);
}

/// Zero with a slope of 1 at x = 1/2, and even in x as a function that is regular on the axis is.
double parabola(double x) { return x * x - middle * middle; }

/// The centre's offset from R0, and its slope. That grows in proportion to s, as it does near any
/// axis, but levels off before the outer surfaces could touch.
std::pair<double, double> centre_at(double shift, double s) {
  if (shift == 0) return {0, 0};
  const double most = (1 + abs(shift)) / 2;
  const double k = std::atanh(shift / most) / middle;
  return {most / k * log(std::cosh(k * s) / std::cosh(k * middle)), most * std::tanh(k * s)};
}

/// R = centre + s cos(t + asin(delta) sin t) and Z = kappa s sin t.
Mapped shape_at(const Case::Equilibrium& given, double s, double t) {
  const Case::Miller& miller = given.miller;
  const double kappa_slope = miller.elongation * miller.elongation_shear / middle;
  const double kappa = miller.elongation + kappa_slope * parabola(s);
  const double lean_slope =
      miller.triangularity_shear / (middle * sqrt(1 - square(miller.triangularity)));
  const double lean = std::asin(miller.triangularity) + lean_slope * (s - middle);
  const auto [offset, shift] = centre_at(miller.shift, s);
  const double turn = t + lean * std::sin(t);
  return {1 / given.aspect + offset + s * std::cos(turn),
          shift + std::cos(turn) - s * std::sin(turn) * lean_slope * std::sin(t),
          -s * std::sin(turn) * (1 + lean * std::cos(t)),
          kappa * s * std::sin(t),
          (kappa + 2 * s * s * kappa_slope) * std::sin(t),
          kappa * s * std::cos(t)};
}

/// At one angle on the surface s = 1/2.
struct Local {
  double major;
  double weight, weight_slope;  ///< area/R, and its derivative by s
  double gradient;              ///< |grad s|^2
  double shafranov;             ///< R^2 div(grad s/R^2)
};

Local local_at(const Case::Equilibrium& given, double t) {
  const auto weight = [&](double s) {
    const Mapped p = shape_at(given, s, t);
    return p.area() / p.major;
  };
  const auto radial = [&](double s) {
    const Mapped p = shape_at(given, s, t);
    return (square(p.major_theta) + square(p.height_theta)) / (p.major * p.area());
  };
  const auto poloidal = [&](double other) {
    const Mapped p = shape_at(given, middle, other);
    return (p.major_r * p.major_theta + p.height_r * p.height_theta) / (p.major * p.area());
  };
  return {shape_at(given, middle, t).major, weight(middle), derivative(weight, middle),
          radial(middle) / weight(middle),
          (derivative(radial, middle) - derivative(poloidal, t)) / weight(middle)};
}

struct Balance {
  double current_slope;
  std::vector<double> bend;
};

/// With u = psi''/psi' - bend, force balance is psi'^2 (|grad s|^2 u + R^2 div(grad s/R^2)) =
/// -R^2 p' - F F', and q'/q = F'/F + <weight'/weight - u>, averaged with the weight.
Balance balance_of(const Case::Equilibrium& given, double q, double q_slope) {
  std::vector<Local> locals;
  double total = 0;
  for (std::size_t k = 0; k < Contour::angles; ++k) {
    locals.push_back(local_at(given, angle(k)));
    total += locals.back().weight;
  }
  const double current = 1 / given.aspect;
  const double flux_slope = current * total / (Contour::angles * q);
  const auto u = [&](const Local& local, double current_slope) {
    const double force =
        square(local.major) * given.miller.beta_prime / 2 + current * current_slope;
    return -(force / square(flux_slope) + local.shafranov) / local.gradient;
  };
  const auto excess = [&](double current_slope) {
    double sum = 0;
    for (const Local& local : locals)
      sum += local.weight_slope - local.weight * u(local, current_slope);
    return current_slope / current + sum / total - q_slope / q;
  };
  Balance balance{excess(0) / (excess(0) - excess(1))};
  // psi'' is free, as it only relabels the surfaces. This one keeps r their half-width.
  const double shift = given.miller.shift;
  const double relabelling = ((1 + shift) * u(locals.front(), balance.current_slope) +
                              (1 - shift) * u(locals[locals.size() / 2], balance.current_slope)) /
                             2;
  for (const Local& local : locals)
    balance.bend.push_back(relabelling - u(local, balance.current_slope));
  return balance;
}

}  // namespace

FluxSurfaces miller_surfaces(const Case::Equilibrium& given) {
  const Equilibrium circles({.inverse_rho_star = 1, .aspect = given.aspect, .q = given.q});
  const Balance balance = balance_of(given, circles.q(middle), circles.q_slope(middle));
  double sharpest = 0;
  for (const double bend : balance.bend) sharpest = greater(sharpest, abs(bend));
  // (x - 1/2)^2/2, faded towards the axis, and before the bend could make surfaces cross.
  const auto reach = [&](double x) {
    return square((x - middle) * std::tanh(4 * x) / std::tanh(4 * middle)) / 2 *
           exp(-square((x - middle) * sharpest));
  };

  FluxSurfaces::Tracing tracing{.axis = {shape_at(given, 0, 0).major, 0},
                                .obstacle = "that is the boundary"};
  for (int i = 1; i <= FluxSurfaces::Tracing::wanted; ++i) {
    const double x = 1.0 * i / FluxSurfaces::Tracing::wanted;
    Contour contour{x, circles.q(x), 1 / given.aspect + balance.current_slope * parabola(x)};
    const double offset = reach(x);
    const double offset_slope = derivative(reach, x);
    for (std::size_t k = 0; k < Contour::angles; ++k) {
      const Mapped p = shape_at(given, x + balance.bend[k] * offset, angle(k));
      const double area = p.area() * (1 + balance.bend[k] * offset_slope);
      if (area > 0.05 * x && p.major > 0.05)
        contour.points.push_back({{p.major, p.height}, area / p.major});
    }
    if (!(contour.q > 0.02)) {
      tracing.obstacle = "q falls to zero";
    } else if (contour.points.size() < Contour::angles) {
      tracing.obstacle = "they cross, as the shape changes too fast with r";
    } else if (!(contour.current > 0)) {
      tracing.obstacle = "force balance reverses the toroidal field";
    } else {
      tracing.contours.push_back(std::move(contour));
      continue;
    }
    break;
  }
  return FluxSurfaces(tracing);
}

}  // namespace tercet::plasma
