// Systems with tables, tethers and fields.
#pragma once

#include "md/restraints/anchors.hpp"
#include "md/support.hpp"

namespace tercet::md {

/// Of `energy(x)`, whose slope is taken by central differences.
template <class Energy>
BondedTable table_of(double first, double last, int intervals, Energy energy) {
  BondedTable table{{first, last}, {first, last}};
  for (int k = 0; k <= intervals; ++k) {
    const double x = first + (last - first) * k / intervals;
    table.energy.values.push_back(energy(x));
    table.slope.values.push_back((energy(x + 1e-5) - energy(x - 1e-5)) / 2e-5);
  }
  return table;
}

/// Twisted molecules of four charged sites, with no terms yet.
inline Case quartets(int per_edge) {
  Case made = ions(per_edge);
  Mat3d& cell = made.system.configuration.cell;
  cell = 1.5 * cell;
  made.molecule().copies = static_cast<uint32_t>(per_edge * per_edge * per_edge);
  made.molecule().sites = {{0, 12, 0.3}, {1, 14, -0.5}, {0, 12, 0.6}, {1, 16, -0.4}};
  made.positions() =
      lattice(cell, per_edge, {{-1, 0.9, 0}, {-0.6, -0.3, 0}, {0.6, -0.3, 0}, {0.9, 0.3, 0.9}});
  Draws draws(3);
  for (Vec3d& position : made.positions()) position = position + draws.vector(0.15);
  return made;
}

inline Case analytic_terms(int per_edge) {
  Case made = quartets(per_edge);
  Molecule& molecule = made.molecule();
  for (uint32_t k = 0; k < 3; ++k)
    molecule.bonds.push_back({BondForm::morse, {k, k + 1}, {2e5, 1.2, 1}});
  molecule.angles = {{AngleForm::harmonic_cosine, {0, 1, 2}, {3e4, 1.9}}};
  molecule.dihedrals = {{{DihedralForm::cosine, {0, 1, 2, 3}, {900, 0.4, 3}}}};
  molecule.inversions = {{InversionForm::planar, {1, 0, 2, 3}, {6000}}};
  return made;
}

/// The same potentials.
inline Case tabulated_terms(int per_edge) {
  Case made = analytic_terms(per_edge);
  made.system.field.bonded_tables = {
      table_of(0, pi, 720, [](double x) { return 2000 * (1 - std::cos(x)); }),
      table_of(0.005, 3, 599, [](double r) { return 2e5 * (square(1 - exp(1.2 - r)) - 1); }),
      table_of(0, pi, 720, [](double x) { return 1.5e4 * square(std::cos(x) - std::cos(1.9)); }),
      table_of(-pi, pi, 720, [](double x) { return 900 * (1 + std::cos(3 * x - 0.4)); })};
  const auto tabulate = [](auto& terms, double index) {
    for (auto& term : terms) {
      term.form = decltype(term.form)::table;
      term.parameters = {index};
    }
  };
  tabulate(made.molecule().inversions, 0);
  tabulate(made.molecule().bonds, 1);
  tabulate(made.molecule().angles, 2);
  tabulate(made.molecule().dihedrals, 3);
  return made;
}

/// All three forms, on atoms that have left their anchors.
inline Case tethered(int per_edge) {
  Case made = quartets(per_edge);
  made.molecule().tethers = {{TetherForm::quartic, 3, {900, -300, 500}},
                             {TetherForm::harmonic, 0, {700}},
                             {TetherForm::restrained, 3, {800, 0.3}}};
  made.settings.start.tether_anchors = tether_anchors(made.system, {});
  Draws draws(5);
  for (Vec3d& position : made.positions()) position = position + draws.vector(0.3);
  return made;
}

inline Case in_field(Case made, FieldForm form, const std::array<double, 6>& parameters) {
  made.system.field.external = {form, parameters};
  made.settings.ensemble.fixed_centre_of_mass = false;
  return made;
}

inline Case within(Boundary boundary, Case made) {
  made.system.configuration.boundary = boundary;
  if (boundary == Boundary::slab) made.system.configuration.cell.z.z = 60;
  return made;
}

/// Starts from the same random velocities on any ranks.
inline Case moving(Case made) {
  Draws draws(11);
  auto& velocities = made.system.configuration.velocities;
  while (velocities.size() < made.positions().size()) velocities.push_back(draws.vector(4));
  made.settings.start.velocities = Velocities::keep;
  return made;
}

}  // namespace tercet::md
