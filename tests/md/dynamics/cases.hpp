// Small systems with shells, PMF constraints and recoils.
#pragma once

#include "md/pattern.hpp"
#include "md/support.hpp"

namespace tercet::md {

/// Copies of a basis, in fractions of a cubic cell of edge `a`.
inline Case crystal(int cells, double a, const std::vector<Vec3d>& basis, double cutoff) {
  Case made = argon(4);
  made.system.configuration.cell = scalar_matrix(cells * a);
  made.set_cutoff(cutoff);
  made.positions().clear();
  for (int k = 0; k < cells * cells * cells; ++k) {
    const Vec3d corner = Vec3<int>{k % cells, k / cells % cells, k / cells / cells}.as<double>();
    for (const Vec3d point : basis) made.positions().push_back(a * (corner + point));
  }
  made.molecule().copies = count_of(made.positions());
  return made;
}

inline std::vector<Vec3d> face_centred() {
  return {{}, {0, 0.5, 0.5}, {0.5, 0, 0.5}, {0.5, 0.5, 0}};
}

inline void shake_up(Case& made, double size) {
  Draws draws(3);
  for (Vec3d& position : made.positions()) position = position + draws.vector(size);
}

/// MgO at 1500 K, as Mg, O and its shell.
inline Case oxide(double shell_mass, int cells = 2) {
  std::vector<Vec3d> basis;
  for (const Vec3d point : face_centred())
    basis.insert(basis.end(), {point + Vec3d{0.5, 0, 0}, point, point});
  Case made = crystal(cells, 4.223, basis, 4.1);
  made.system.field = {
      {"Mg", "O", "Os"},
      {{.name = "MgO",
        .copies = count_of(made.positions()) / 3,
        .sites = {{0, 24.305, 2}, {1, 16 - shell_mass, 0.15}, {2, shell_mass, -2.15}},
        .shells = {{1, 2, 15.74 * electron_volt}}}},
      {{{0, 2}, VdwForm::buckingham, {821.6 * electron_volt, 0.3242}},
       {{2, 2}, VdwForm::buckingham, {22764.4 * electron_volt, 0.149, 20.37 * electron_volt}}}};
  const auto points = static_cast<uint32_t>(8 * cells);
  made.electrostatics() = {CoulombMethod::spme, 1, 0.85, {points, points, points}, 6};
  made.settings.ensemble.temperature = 1500;
  made.settings.timestep = shell_mass > 0 ? 0.0002 : 0.001;
  shake_up(made, 0.002);
  return made;
}

/// With no mesh, whose energy depends a little on where the crystal lies.
inline Case smooth_oxide(double shell_mass) {
  Case made = oxide(shell_mass);
  made.electrostatics() = {CoulombMethod::force_shifted, 1, 0.3};
  return made;
}

/// With a shell on each oxygen.
inline Case polarisable_water(int per_edge, Held held, double shell_mass) {
  Case made = water(per_edge, held);
  Molecule& molecule = made.molecule();
  const uint32_t sites = count_of(molecule.sites);
  std::vector<Vec3d> positions;
  for (auto first = made.positions().begin(); first != made.positions().end(); first += sites) {
    positions.insert(positions.end(), first, first + sites);
    positions.push_back(*first);
  }
  made.positions() = positions;
  molecule.sites[0].charge += 0.5;
  molecule.sites.push_back({1, shell_mass, -0.5});
  molecule.shells = {{0, sites, 2e5}};
  made.settings.timestep = 0.0005;
  return made;
}

/// Water in groups, each with a PMF constraint between the two halves of its molecules. The weights
/// are not the masses.
inline Case tied_water(int per_edge, Held held, uint32_t in_group) {
  Case made = water(per_edge, held);
  const Molecule one = made.molecule();
  Molecule group{.name = "group", .copies = one.copies / in_group, .pmf = PmfConstraint{}};
  for (uint32_t k = 0; k < in_group; ++k) {
    group.sites.insert(group.sites.end(), one.sites.begin(), one.sites.end());
    for (const auto& [ends, length] : one.constraints)
      group.constraints.push_back({{3 * k + ends[0], 3 * k + ends[1]}, length});
    auto& unit = group.pmf->units.at(k % 2);
    unit.insert(unit.end(), {{3 * k, 1.2 / in_group}, {3 * k + 1, 0.8 / in_group}});
  }
  group.pmf->length = 3.6;
  made.molecule() = group;
  // A unit has to be smaller than half the cell.
  if (in_group > 2) made.system.configuration.cell = 2 * made.system.configuration.cell;
  return made;
}

/// Iron at 300 K, as Morse pairs with a ZBL wall.
inline Case iron(int cells) {
  Case made = crystal(cells, 2.83, {{}, {0.5, 0.5, 0.5}}, 5.2);
  made.molecule().sites = {{0, 55.845}};
  made.system.field.vdw = {
      {{0, 0}, VdwForm::zbl_morse, {26, 26, 1.2, 0.15, 0.4174 * electron_volt, 2.845, 1.3885}}};
  made.settings.ensemble.temperature = 300;
  made.settings.timestep = 0.002;
  return made;
}

inline void couple(Case& made, EnsembleKind kind, Coupling coupling) {
  made.settings.ensemble = {.kind = kind,
                            .coupling = coupling,
                            .temperature = made.settings.ensemble.temperature,
                            .thermostat_time = 0.05,
                            .barostat_time = 1,
                            .thermostat_friction = 20,
                            .softness = 0.5};
}

/// The largest departure of the conserved energy from its first value, every ten steps.
inline double energy_error(Simulation& simulation, uint64_t steps) {
  const double first = simulation.sample().conserved();
  double most = 0;
  for (const uint64_t last = simulation.step() + steps; simulation.step() < last;) {
    simulation.advance_to(simulation.step() + 10);
    most = std::max(most, abs(simulation.sample().conserved() - first));
  }
  return most;
}

inline double distance(const Frame& frame, std::size_t a, std::size_t b) {
  return norm(make_cell(frame.cell, Boundary::parallelepiped)
                  .wrapped(frame.positions[a] - frame.positions[b]));
}

/// Between the centres of one copy of the first molecule's PMF constraint.
inline double pmf_length(const Case& made, const Frame& frame, std::size_t copy) {
  const Molecule& molecule = made.system.field.molecules.front();
  const Cell cell = make_cell(frame.cell, Boundary::parallelepiped);
  const Vec3d* sites = &frame.positions[copy * molecule.sites.size()];
  const auto centre = [&](const std::vector<PmfConstraint::Member>& unit) {
    Vec3d sum = sites[unit[0].site];
    for (const auto& [site, weight] : unit)
      sum = sum + weight * cell.wrapped(sites[site] - sites[unit[0].site]);
    return sum;
  };
  return norm(cell.wrapped(centre(molecule.pmf->units[1]) - centre(molecule.pmf->units[0])));
}

inline Vec3d momentum_of(const Case& made, const Frame& frame) {
  Vec3d sum{};
  for_each_atom(made.system.field, [&](uint32_t atom, const Site& site) {
    sum = sum + site.mass * frame.velocities[atom];
  });
  return sum;
}

}  // namespace tercet::md
