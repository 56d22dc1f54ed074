#include "plasma/io/neoclassical.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/math.hpp"
#include "plasma/collisions/frequency.hpp"
#include "plasma/io/history.hpp"

namespace tercet::plasma::io {
namespace {

/// One surface at one time. The frequency is in v_ti/R0.
struct Local {
  double epsilon, q, temperature, frequency, chi;

  [[nodiscard]] double nu_star() const {
    return frequency * q / (std::pow(epsilon, 1.5) * std::sqrt(temperature));
  }
  /// chi is in rho_i^2 v_ti/a, and the square of the gyroradius goes as T.
  [[nodiscard]] double heat_coefficient(double aspect) const {
    return chi / aspect * std::pow(epsilon, 1.5) / (2 * q * q * temperature * frequency);
  }
};

class Surfaces {
 public:
  Surfaces(const Case& given, const Axes& axes)
      : equilibrium_(given.equilibrium), r_(axes.r), frequency_(collision_frequency(given)) {}

  [[nodiscard]] Local at(const Sample& sample, std::size_t i) const {
    const double r = r_[i] * equilibrium_.minor_radius();
    const double temperature = sample.temperature[i];
    return {r / equilibrium_.major_radius(), equilibrium_.q(r), temperature,
            frequency_ * sample.density[i] / std::pow(temperature, 1.5),
            sample.chi[i] + sample.neoclassical_chi[i]};
  }

 private:
  Equilibrium equilibrium_;
  const std::vector<double>& r_;
  double frequency_;
};

}  // namespace

std::vector<double> heat_coefficients(const Case& given, const Axes& axes, const Sample& sample) {
  const Surfaces surfaces(given, axes);
  std::vector<double> coefficients(axes.r.size());
  for (std::size_t i = 0; i < coefficients.size(); ++i)
    coefficients[i] = surfaces.at(sample, i).heat_coefficient(given.equilibrium.aspect);
  return coefficients;
}

double chang_hinton(double nu_star, double epsilon) {
  const double root = std::sqrt(epsilon);
  const double inverse_square_field = 1 + 1.5 * square(epsilon);
  const double banana = (0.66 + 1.88 * root - 1.54 * epsilon) * inverse_square_field /
                        (1 + 1.03 * std::sqrt(nu_star) + 0.31 * nu_star);
  const double collisions = nu_star * epsilon * root;
  const double variation = (inverse_square_field - std::sqrt(1 - square(epsilon))) / (2 * root);
  return banana + 1.166 * collisions * variation / (1 + 0.74 * collisions);
}

Neoclassical neoclassical_of(const Case& given, const History& history) {
  const Window window{given, history};
  const Surfaces surfaces(given, history.axes);
  const auto of_surfaces = [&](auto value) {
    return window.over_radius(
        [&](const Sample& sample, std::size_t i) { return value(surfaces.at(sample, i)); });
  };
  return {.chi = window.of([](const Sample& s) { return s.mean_chi + s.mean_neoclassical_chi; }),
          .heat_flux = window.of(
              [](const Sample& s) { return s.mean_heat_flux + s.mean_neoclassical_heat_flux; }),
          .heat_coefficient = of_surfaces(
              [&](const Local& here) { return here.heat_coefficient(given.equilibrium.aspect); }),
          .chang_hinton = of_surfaces(
              [](const Local& here) { return chang_hinton(here.nu_star(), here.epsilon); }),
          .nu_star = of_surfaces([](const Local& here) { return here.nu_star(); }),
          .flow_coefficient = window.of(&Sample::mean_flow_coefficient),
          .radial_field = window.over_radius(&Sample::radial_field)};
}

std::vector<std::string> doubts_about(const Case& given, const Neoclassical& found) {
  std::vector<std::string> doubts;
  const auto require_settled = [&](const char* name, const Average& average, double allowed) {
    if (std::abs(average.first_half - average.second_half) > allowed)
      doubts.push_back(unsettled(name, average));
  };
  if (std::isnan(found.chi.mean))
    doubts.emplace_back("chi, K2 and the flow coefficient need a gradient of the temperature");
  require_settled("chi", found.chi, 0.1 * std::abs(found.chi.mean));
  require_settled("the flow coefficient", found.flow_coefficient, 0.05);
  // A window that is short against the collision time has like halves, settled or not.
  constexpr double least_collision_times = 2;
  const double collision_time = 1 / collision_frequency(given);
  if (given.time.window.high < least_collision_times * collision_time) {
    doubts.push_back(fmt::format(
        "the flows may not have settled: time.window closes after {:.2g} collision times of "
        "{:.3g} R0/v_ti; they take {:g} or more",
        given.time.window.high / collision_time, collision_time, least_collision_times));
  }
  return doubts;
}

}  // namespace tercet::plasma::io
