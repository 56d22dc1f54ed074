// G-EQDSK files of equilibria that are known exactly.
#pragma once

#include <fmt/format.h>

#include <functional>

#include "core/math.hpp"
#include "plasma/io/cases.hpp"

namespace tercet::plasma::io {

struct Eqdsk {
  std::function<double(double, double)> flux;  ///< of R and Z; zero on the axis
  std::function<double(double)> q;             ///< of psi_N
  double boundary_flux, fpol, axis_major, axis_height = 0;
  double current = 0;
  Range major, height;
  int columns = 33, rows = 45;
  double flux_factor = 1, flux_offset = 0;
  std::string title = "  TEST  2024  3  14  # 1234 500ms                  3";
  std::function<std::string(double)> field = [](double x) { return fmt::format("{:16.9E}", x); };
  std::function<void(std::vector<double>&)> alter_header = [](auto&) {};
  std::vector<double> outline;

  [[nodiscard]] std::string text() const {
    std::string text = fmt::format("{}{:4}{:4}\n", title, columns, rows);
    const auto put = [&](const std::vector<double>& values) {
      for (std::size_t k = 0; k < values.size(); ++k)
        text += field(values[k]) + (k % 5 == 4 || k + 1 == values.size() ? "\n" : "");
    };
    const auto by_flux = [&](const std::function<double(double)>& value) {
      std::vector<double> values;
      values.reserve(static_cast<std::size_t>(columns));
      for (int i = 0; i < columns; ++i) values.push_back(value(i / (columns - 1.0)));
      put(values);
    };
    const double edge = flux_offset + flux_factor * boundary_flux;
    std::vector<double> header{major.width(),
                               height.width(),
                               1,
                               major.low,
                               height.middle(),
                               axis_major,
                               axis_height,
                               flux_offset,
                               edge,
                               fpol,
                               current,
                               flux_offset,
                               0,
                               axis_major,
                               0,
                               axis_height,
                               0,
                               edge,
                               0,
                               0};
    alter_header(header);
    put(header);
    for (const double value : {fpol, 0., 0., 0.}) by_flux([=](double) { return value; });
    std::vector<double> psi;
    for (int j = 0; j < rows; ++j) {
      for (int i = 0; i < columns; ++i) {
        psi.push_back(flux_offset +
                      flux_factor * flux(mix(major.low, major.high, i / (columns - 1.0)),
                                         mix(height.low, height.high, j / (rows - 1.0))));
      }
    }
    put(psi);
    by_flux(q);
    text += fmt::format("{:5}{:5}\n", outline.size() / 2, 0);
    put(outline);
    return text;
  }
};

/// Solov'ev's psi = c (u^2 + v^2), with u = (R^2 - 4)/2 and v = R Z/kappa. Bending it by
/// Z -> Z - bend (R - 2)^2 breaks its up-down symmetry, and keeps every area and so q.
inline Eqdsk solovev(double bend = 0) {
  constexpr double c = 0.25;
  constexpr double kappa = 1.7;
  constexpr double fpol = 4;
  return {.flux =
              [=](double major, double height) {
                const double bent = height - 0.05 - bend * square(major - 2);
                return c * (square((major * major - 4) / 2) + square(major * bent / kappa));
              },
          .q =
              [](double level) {
                double mean = 0;
                for (int k = 0; k < 64; ++k)
                  mean +=
                      std::pow(4 + 2 * 1.2 * sqrt(level) * std::cos(2 * pi * k / 64), -1.5) / 64;
                return fpol * kappa / (2 * c) * mean;
              },
          .boundary_flux = c * square(1.2),
          .fpol = fpol,
          .axis_major = 2,
          .axis_height = 0.05,
          .major = {1.1, 2.7},
          .height = {-1.4, 1.5}};
}

/// Concentric circles with a = 0.36 m, R0 = 1 m, B0 = 2 T and q = 0.86 - 0.16 x + 2.52 x^2.
inline Eqdsk circles() {
  const auto q = [](double r) { return 0.86 - 0.16 * r / 0.36 + 2.52 * square(r / 0.36); };
  const auto flux = [=](double r) {
    constexpr int steps = 100;
    const auto slope = [&](double s) { return 2 * s / (q(s) * sqrt(1 - s * s)); };
    double sum = 0;
    for (int k = 0; k < steps; ++k)
      sum += slope(r * k / steps) + 4 * slope(r * (k + 0.5) / steps) + slope(r * (k + 1) / steps);
    return sum * r / (6 * steps);
  };
  return {.flux = [=](double major, double height) { return flux(std::hypot(major - 1, height)); },
          .q =
              [=](double level) {
                Range r{0, 0.4};
                while (r.width() > 1e-9)
                  (flux(r.middle()) < level * flux(0.36) ? r.low : r.high) = r.middle();
                return q(r.middle());
              },
          .boundary_flux = flux(0.36),
          .fpol = 2,
          .axis_major = 1,
          .major = {0.55, 1.45},
          .height = {-0.45, 0.45},
          .columns = 65,
          .rows = 65};
}

/// The linear Cyclone case, with this file for its equilibrium.
inline Case case_on(const std::string& eqdsk, Settings settings = {}) {
  const Scratch scratch;
  settings.push_back("equilibrium.file=" + scratch.write("g", eqdsk).string());
  return case_of(linear, settings);
}

}  // namespace tercet::plasma::io
