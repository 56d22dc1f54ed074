// Small alloys, with each kind of many-body term.
#pragma once

#include <functional>

#include "md/support.hpp"

namespace tercet::md {

inline constexpr double ev = electron_volt;

/// Two types of atom, well shaken, in a skewed cell.
inline Case alloy(int per_edge, double spacing = 2.3, double cutoff = 4.6) {
  Case made = ions(per_edge);
  made.system.configuration.cell = skewed_cell(spacing * per_edge);
  made.positions() = lattice(made.system.configuration.cell, per_edge, {{}});
  Draws draws(5);
  for (Vec3d& position : made.positions()) position = position + draws.vector(0.2);
  made.set_cutoff(cutoff);
  return made;
}

inline Curve curve_of(double first, double last, const std::function<double(double)>& function) {
  Curve curve{first, last, std::vector<double>(2000)};
  for (std::size_t k = 0; k < curve.values.size(); ++k)
    curve.values[k] = function(first + static_cast<double>(k) * curve.spacing());
  return curve;
}

/// The functions behind the tables. Densities are tiny, as in some published files.
struct Tabulated {
  static constexpr double unit = 1e-25;

  static double ending(double r, double end) { return r < end ? std::pow(1 - r / end, 4) : 0; }
  static double energy(uint32_t a, uint32_t b, double r) {
    return (20 + 3 * (a + b)) * ev * (2.7 - r) * ending(r, 4.5);
  }
  static double density(uint32_t band, uint32_t at, uint32_t from, double r) {
    return unit * (1 + 0.4 * at + 0.9 * from + band) * ending(r, 4.4 - 0.3 * from - 0.5 * band);
  }
  static double embedding(uint32_t band, uint32_t type, double density) {
    const double x = density / unit;
    return ev * (0.1 * x * x - (2 + type + band) * sqrt(x + 0.1));
  }
};

inline Metal tabulated_metal(uint32_t bands, bool by_root) {
  Metal metal{.form = MetalForm::table, .by_root = by_root};
  for (const std::array<uint32_t, 2> types : {std::array{0U, 0U}, {0, 1}, {1, 1}}) {
    MetalPair& pair = metal.pairs.emplace_back(types);
    pair.energy = curve_of(0.5, 4.5, std::bind_front(Tabulated::energy, types[0], types[1]));
    for (uint32_t k = 0; k < 2 * bands; ++k) {
      pair.densities.at(k / 2).at(k % 2) = curve_of(
          0.5, 4.4,
          std::bind_front(Tabulated::density, k / 2, types.at(k % 2), types.at(1 - k % 2)));
    }
  }
  const double most = 10 * Tabulated::unit;
  for (uint32_t k = 0; k < 2 * bands; ++k) {
    const auto energy = [&](double x) {
      return Tabulated::embedding(k / 2, k % 2, by_root ? x * x : x);
    };
    metal.embeddings.push_back({k % 2, k / 2, curve_of(0, by_root ? sqrt(most) : most, energy)});
  }
  return metal;
}

inline Metal analytic_metal(MetalForm form) {
  using Row = std::array<double, 9>;
  const auto rows = [&](Row like, Row cross, Row other) {
    return Metal{form, {{{0, 0}, like}, {{0, 1}, cross}, {{1, 1}, other}}};
  };
  switch (form) {
    case MetalForm::sutton_chen:
      return rows({0.012 * ev, 3.6, 9, 6, 39}, {0.013 * ev, 3.5, 10, 7, 1},
                  {0.015 * ev, 3.4, 10, 8, 34});
    case MetalForm::gupta:
      return rows({0.085 * ev, 2.55, 11, 1.2 * ev, 2.3}, {0.06 * ev, 2.5, 14, 1.1 * ev, 1.7},
                  {0.04 * ev, 2.45, 17, ev, 1.2});
    case MetalForm::finnis_sinclair:
      return rows({1.2 * ev, -0.35 * ev, 0.02 * ev, 3.4, 1.8 * ev, 3.6, 1.1},
                  {1.1 * ev, -0.3 * ev, 0.01 * ev, 3.3, ev, 3.5, 0.5},
                  {ev, -0.3 * ev, 0.03 * ev, 3.7, 1.6 * ev, 3.4, 0});
    case MetalForm::extended_finnis_sinclair:
      return rows({10 * ev, -12.8 * ev, 6.2 * ev, -1.34 * ev, 0.11 * ev, 4.3, 0.4 * ev, 4.3, -0.27},
                  {10 * ev, -12.7 * ev, 6.2 * ev, -1.34 * ev, 0.11 * ev, 4.2, ev, 4.2, 0.2},
                  {10 * ev, -12.6 * ev, 6.2 * ev, -1.34 * ev, 0.11 * ev, 4.1, 0.5 * ev, 4, 0.1});
    default: return rows({0.7 * ev, 100, 8, 4, 2}, {ev, 200, 8, 4, 2}, {1.8 * ev, 3400, 9, 4, 2});
  }
}

/// Like silicon and carbon, with longer ranges, so that many bonds are in their tapers.
inline Tersoff tersoff_of(TersoffForm form) {
  TersoffType a{0, 1830 * ev, 2.48, 471 * ev, 1.73, 2.5, 3.3};
  TersoffType b{1, 1393 * ev, 3.49, 347 * ev, 2.21, 2.2, 3};
  if (form == TersoffForm::kumagai) {
    a.bond_order = {1, 0.53, 0.2, 730418, 1e6, 1, 26, -0.365, 2.39, 1};
    b.bond_order = {1.3, 0.4, 0.1, 30, 20, 0.5, 3, -0.5, 1.5, 3};
    return {form, {a, b}};
  }
  a.bond_order = {1.1e-6, 0.787, 100390, 16.2, -0.598, 0};
  b.bond_order = {0.337, 22.96, 4.84, 2.04, 0, 1.33};
  return {form, {b, a}, {{{0, 1}, 0.9, 1.2}}};
}

inline ThreeBody three_body_of(ThreeBodyForm form) {
  if (form == ThreeBodyForm::hydrogen_bond) return {{0, 1, 0}, form, {ev, 2.7}, 3.9};
  if (form == ThreeBodyForm::stillinger_weber)
    return {{1, 0, 0}, form, {2 * ev, 21, -0.33, 1.2, 2.1, 1.8, 1, 2, 1.7}, 3.8};
  return {{1, 0, 0}, form, {0.1 * ev, 1.9, 2.6, 2.9}, 3.1};
}

inline Case with_terms(Case made, ManyBody terms) {
  made.system.field.many_body = std::move(terms);
  return made;
}

inline std::vector<ManyBody> every_metal() {
  using enum MetalForm;
  std::vector<ManyBody> all{{tabulated_metal(1, false)}, {tabulated_metal(2, true)}};
  for (const MetalForm form :
       {sutton_chen, gupta, finnis_sinclair, extended_finnis_sinclair, perturbation})
    all.push_back({analytic_metal(form)});
  return all;
}

/// All kinds at once, beside pairs, a bond that excludes, and frozen atoms.
inline Case mixture(int per_edge) {
  Case made = with_terms(alloy(per_edge), {tabulated_metal(2, false),
                                           tersoff_of(TersoffForm::tersoff),
                                           {three_body_of(ThreeBodyForm::screened)},
                                           {{{1, 0, 1, 0}, InversionForm::planar, {50}, 2.8}}});
  made.system.field.vdw = {{{0, 1}, VdwForm::lennard_jones, {50, 2}}};
  Molecule& molecule = made.molecule();
  molecule.copies /= 2;
  molecule.sites = {{0, 23}, {1, 35}, {0, 23, 0, true}, {1, 35, 0, true}};
  molecule.bonds = {{BondForm::harmonic, {0, 1}, {0, 2}}};
  return made;
}

}  // namespace tercet::md
