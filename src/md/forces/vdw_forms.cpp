#include "md/forces/vdw_forms.hpp"

#include "md/forces/bonded_forms.hpp"
#include "md/units.hpp"

namespace tercet::md {
namespace {

Dual1 shifted_n_m(const Parameters& p, Dual1 r) {
  const double n = p[1];
  const double m = p[2];
  const double g = p[4] / p[3];
  const double beta =
      g * std::pow((std::pow(g, m + 1) - 1) / (std::pow(g, n + 1) - 1), 1 / (n - m));
  const auto depth = [&](double k) {
    return std::pow(beta, k) * (1 + (k / g - k - 1) / std::pow(g, k));
  };
  const auto term = [&](double k) {
    return pow(beta * p[3] / r, k) + std::pow(beta / g, k) * (k * (r / p[4] - 1) - 1);
  };
  return p[0] * (m * term(n) - n * term(m)) / (n * depth(m) - m * depth(n));
}

/// The universal screened repulsion of Ziegler, Biersack and Littmark.
Dual1 zbl(const Parameters& p, Dual1 r) {
  const Dual1 x = r * (std::pow(p[0], 0.23) + std::pow(p[1], 0.23)) / (0.88534 * 0.52917721067);
  return coulomb_constant * p[0] * p[1] / r *
         (0.18175 * exp(-3.1998 * x) + 0.50986 * exp(-0.94229 * x) + 0.28022 * exp(-0.40290 * x) +
          0.02817 * exp(-0.20162 * x));
}

Dual1 zbl_switched_to(Dual1 outer, const Parameters& p, Dual1 r) {
  const Dual1 x = (r - p[2]) / p[3];
  const Dual1 inner_share = x.value < 0 ? 1 - 0.5 * exp(x) : 0.5 * exp(-x);
  return mix(outer, zbl(p, r), inner_share);
}

Dual1 taper(double from, double to, Dual1 r) {
  if (r.value <= from) return 1;
  const Dual1 t = (r - from) / (to - from);
  return cube(1 - t) * polynomial(t, 1, 3, 6);
}

/// The cubic through the four nearest points. Below the first point, its value.
double interpolate(const std::vector<double>& values, double spacing, double r) {
  const double at = std::max(r / spacing - 1, 0.);
  const std::size_t first =
      std::min(static_cast<std::size_t>(std::max(at - 1, 0.)), values.size() - 4);
  const double t = at - static_cast<double>(first);
  const double* y = &values[first];
  return ((t - 2) * (t - 3) * (3 * t * y[1] - (t - 1) * y[0]) +
          t * (t - 1) * ((t - 2) * y[3] - 3 * (t - 3) * y[2])) /
         6;
}

/// A table's energy and force columns need not agree, and each is taken as it is.
Dual1 tabulated(const PairTable& table, Dual1 r) {
  return r.through(interpolate(table.energy, table.spacing, r.value),
                   -interpolate(table.virial, table.spacing, r.value) / r.value);
}

Dual1 tail_energy(const Vdw& vdw, double cutoff, Dual1 r) {
  const Parameters& p = vdw.parameters;
  switch (vdw.form) {
    case VdwForm::twelve_six:
    case VdwForm::lennard_jones:
    case VdwForm::cohesive_lennard_jones:
    case VdwForm::n_m:
    case VdwForm::hydrogen_bond:
    case VdwForm::morse:
    case VdwForm::morse_twelve:
    case VdwForm::buffered_14_7:
    case VdwForm::rydberg: return vdw_energy(vdw, cutoff, r.value);
    case VdwForm::buckingham: return buckingham(0, 0, p[2], r);
    case VdwForm::born_huggins_meyer: return buckingham(0, 0, p[3], r) - p[4] * pow(r, -8);
    case VdwForm::zbl_morse: return morse(p[4], p[5], p[6], r);
    case VdwForm::zbl_buckingham: return buckingham(p[4], p[5], p[6], r);
    default: return 0;
  }
}

}  // namespace

Dual1 vdw_energy(const Vdw& vdw, double cutoff, double distance) {
  const Parameters& p = vdw.parameters;
  const Dual1 r = Dual1::variable(distance);
  switch (vdw.form) {
    case VdwForm::twelve_six: return twelve_six(p[0], p[1], r);
    case VdwForm::lennard_jones: return p[1] == 0 ? 0 : lennard_jones(p[0], p[1], r);
    case VdwForm::cohesive_lennard_jones: return p[1] == 0 ? 0 : lennard_jones(p[0], p[1], r, p[2]);
    case VdwForm::n_m:
      return p[0] / (p[1] - p[2]) * (p[2] * pow(p[3] / r, p[1]) - p[1] * pow(p[3] / r, p[2]));
    case VdwForm::buckingham: return buckingham(p[0], p[1], p[2], r);
    case VdwForm::born_huggins_meyer:
      return p[0] * exp(p[1] * (p[2] - r)) - p[3] * pow(r, -6) - p[4] * pow(r, -8);
    case VdwForm::hydrogen_bond: return p[0] * pow(r, -12) - p[1] * pow(r, -10);
    case VdwForm::morse: return morse(p[0], p[1], p[2], r);
    case VdwForm::morse_twelve: return morse(p[0], p[1], p[2], r) + twelve_six(p[3], 0, r);
    case VdwForm::shifted_n_m: return shifted_n_m(p, r);
    case VdwForm::wca: return lennard_jones(p[0], p[1], r - p[2]) + p[0];
    case VdwForm::dpd: return 0.5 * p[0] * p[1] * square(1 - r / p[1]);
    case VdwForm::n_dpd: {
      const Dual1 t = 1 - r / p[3];
      return p[0] * p[3] * (p[1] * pow(t, p[2] + 1) / (p[2] + 1) - 0.5 * square(t));
    }
    case VdwForm::buffered_14_7:
      return p[0] * pow(1.07 / (r / p[1] + 0.07), 7) * (1.12 / (pow(r / p[1], 7) + 0.12) - 2);
    case VdwForm::rydberg: return (p[0] + p[1] * r) * exp(-r / p[2]);
    case VdwForm::zbl: return zbl(p, r);
    case VdwForm::zbl_morse: return zbl_switched_to(morse(p[4], p[5], p[6], r), p, r);
    case VdwForm::zbl_buckingham: return zbl_switched_to(buckingham(p[4], p[5], p[6], r), p, r);
    case VdwForm::tapered_lennard_jones:
      return lennard_jones(p[0], p[1], r) * taper(p[2], cutoff, r);
    case VdwForm::tapered_twelve_six: return twelve_six(p[0], p[1], r) * taper(p[2], cutoff, r);
    case VdwForm::tapered_buckingham:
      return buckingham(p[0], p[1], p[2], r) * taper(p[3], cutoff, r);
    case VdwForm::frenkel: {
      const double y = square(p[2] / p[1]);
      return p[0] * y / 4 * cube(3 / (y - 1)) * (square(p[1] / r) - 1) *
             square(square(p[2] / r) - 1);
    }
    case VdwForm::sanderson: return -p[0] * exp(-square((r - p[1]) / p[2]));
    case VdwForm::stillinger_weber:
      return p[0] * p[1] * (p[2] * pow(p[3] / r, p[4]) - pow(p[3] / r, p[5])) *
             exp(p[3] / (r - p[6] * p[3]));
    case VdwForm::table: return tabulated(vdw.table, r);
  }
  return 0;
}

double vdw_range(const Vdw& vdw, double cutoff) {
  const Parameters& p = vdw.parameters;
  switch (vdw.form) {
    case VdwForm::shifted_n_m: return std::min(cutoff, p[4]);
    case VdwForm::wca: return std::min(cutoff, std::pow(2, 1. / 6) * p[1] + p[2]);
    case VdwForm::dpd: return std::min(cutoff, p[1]);
    case VdwForm::n_dpd: return std::min(cutoff, p[3]);
    case VdwForm::frenkel: return std::min(cutoff, p[2]);
    case VdwForm::stillinger_weber: return std::min(cutoff, p[6] * p[3]);
    default: return cutoff;
  }
}

Contribution tail_integrals(const Vdw& vdw, double cutoff) {
  if (vdw.form == VdwForm::table) return {vdw.table.tail_energy, vdw.table.tail_virial};
  return integrals_beyond(cutoff, [&](Dual1 r) { return tail_energy(vdw, cutoff, r); });
}

Contribution integrals_beyond(double cutoff, const std::function<Dual1(Dual1)>& function) {
  // Three-point Gauss-Legendre panels in t = cutoff / r, in which inverse powers are polynomials.
  constexpr int panels = 128;
  const std::array<std::array<double, 2>, 3> rule{
      {{-sqrt(0.15), 5. / 18}, {0, 8. / 18}, {sqrt(0.15), 5. / 18}}};
  Contribution sum;
  for (int panel = 0; panel < panels; ++panel) {
    for (const auto [offset, weight] : rule) {
      const double r = cutoff * panels / (panel + 0.5 + offset);
      const Dual1 energy = function(Dual1::variable(r));
      const double measure = weight / panels * square(r * r) / cutoff;
      sum.energy += measure * energy.value;
      sum.virial += measure * r * energy.slope[0];
    }
  }
  return sum;
}

}  // namespace tercet::md
