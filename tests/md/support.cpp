#include "md/support.hpp"

namespace tercet::md {
namespace {

Case begin(const Mat3d& cell, double cutoff, double temperature, double timestep) {
  Case made;
  made.system.configuration = {.boundary = Boundary::parallelepiped, .cell = cell};
  made.set_cutoff(cutoff);
  made.settings.ensemble.temperature = temperature;
  made.settings.timestep = timestep;
  return made;
}

uint32_t cubed(int count) { return static_cast<uint32_t>(count * count * count); }

}  // namespace

Mat3d Draws::rotation() {
  const Vec3d x = normalized(vector(1));
  const Vec3d y = normalized(cross(x, vector(1)));
  return {x, y, cross(x, y)};
}

std::vector<Vec3d> lattice(const Mat3d& cell, int per_edge, const std::vector<Vec3d>& shape,
                           uint64_t seed) {
  Draws draws(seed);
  std::vector<Vec3d> positions;
  for (int k = 0; k < per_edge * per_edge * per_edge; ++k) {
    const Vec3d point =
        Vec3<int>{k % per_edge, k / per_edge % per_edge, k / per_edge / per_edge}.as<double>();
    const Vec3d centre = (1. / per_edge * (point + Vec3d{0.5, 0.5, 0.5} + draws.vector(0.06)) -
                          Vec3d{0.5, 0.5, 0.5}) *
                         cell;
    const Mat3d turn = draws.rotation();
    for (const Vec3d offset : shape) positions.push_back(centre + offset * turn);
  }
  return positions;
}

Mat3d skewed_cell(double edge, uint64_t seed) {
  Draws draws(seed);
  const auto lean = [&] { return draws.between(-0.4, 0.4); };
  const auto length = [&] { return draws.between(1, 1.2); };
  const Mat3d shear{{length(), 0, 0}, {lean(), length(), 0}, {lean(), lean(), length()}};
  return edge * shear * draws.rotation();
}

Case argon(int per_edge) {
  const Mat3d cell = scalar_matrix(3.9 * per_edge);
  Case made = begin(cell, std::min(7., 1.6 * per_edge), 120, 0.01);
  made.system.field = {{"Ar"},
                       {{.name = "argon", .copies = cubed(per_edge), .sites = {{0, 39.948}}}},
                       {{{0, 0}, VdwForm::lennard_jones, {argon_depth, argon_size}}}};
  made.positions() = lattice(cell, per_edge, {{}});
  made.settings.interactions.vdw_force_shift = true;
  return made;
}

Case ions(int per_edge) {
  const Mat3d cell = skewed_cell(3.6 * per_edge);
  Case made = begin(cell, 1.5 * per_edge, 300, 0.001);
  made.system.field = {
      {"A", "B"},
      {{.name = "pair", .copies = cubed(per_edge) / 2, .sites = {{0, 23, 0.8}, {1, 35, -0.8}}}},
      {}};
  made.positions() = lattice(cell, per_edge, {{}});
  return made;
}

Case water(int per_edge, Held held) {
  const Mat3d cell = scalar_matrix(3.6 * per_edge);
  Case made = begin(cell, std::min(7., 1.6 * per_edge), 300, 0.001);
  std::vector<Vec3d> shape{{0, 0, 0}, {0.8, 0.6, 0}, {-0.8, 0.6, 0}};
  Molecule molecule{.name = "water",
                    .copies = cubed(per_edge),
                    .sites = {{0, 16, -0.8}, {1, 1, 0.4}, {1, 1, 0.4}}};
  if (held == Held::by_springs) {
    molecule.bonds = {{BondForm::harmonic, {0, 1}, {2e5, 1}},
                      {BondForm::harmonic, {0, 2}, {2e5, 1}}};
    molecule.angles = {{AngleForm::harmonic, {1, 0, 2}, {3e4, 1.85}}};
  } else if (held == Held::as_body) {
    shape.push_back({0, 0.1, 0});
    molecule.sites[0].charge = 0;
    molecule.sites.push_back({1, 0, -0.8});
    molecule.rigid_bodies = {{0, 1, 2, 3}};
  } else {
    // Sides that differ at all make it no case for SETTLE.
    molecule.constraints = {
        {{0, 1}, 1}, {{2, 0}, held == Held::by_triangle ? 1 : 1 + 1e-15}, {{1, 2}, 1.6}};
  }
  made.system.field = {{"O", "H"}, {molecule}, {{{0, 0}, VdwForm::lennard_jones, {65, 3.166}}}};
  made.positions() = lattice(cell, per_edge, shape);
  made.settings.interactions.vdw_force_shift = true;
  made.electrostatics().method = CoulombMethod::force_shifted;
  made.settings.constraint_tolerance = 1e-11;
  made.settings.constraint_iterations = 1000;
  return made;
}

Case endless_chains(int per_edge, uint32_t length) {
  Case made = argon(4);
  made.system.configuration.cell = diagonal(7. * per_edge, 7. * per_edge, 3. * length);
  made.molecule().copies = static_cast<uint32_t>(per_edge * per_edge);
  made.molecule().sites.resize(length, {0, 14});
  for (uint32_t k = 0; k < length; ++k)
    made.molecule().constraints.push_back({{k, (k + 1) % length}, sqrt(13.)});
  made.positions().clear();
  for (int row = 0; row < per_edge * per_edge; ++row) {
    const Vec3d foot = 7. * Vec3<int>{row % per_edge, row / per_edge, 0}.as<double>();
    for (uint32_t k = 0; k < length; ++k)
      made.positions().push_back(foot + Vec3d{2. * (k % 2), 0, 3. * k});
  }
  made.settings.constraint_tolerance = 1e-11;
  made.settings.constraint_iterations = 5000;
  return made;
}

double nearest_distance(const Cell& cell, Vec3d apart) {
  const Vec3d wrapped = cell.wrapped(apart);
  double least = infinity;
  for (int k = 0; k < 27; ++k) {
    const Vec3d n = Vec3<int>{k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1}.as<double>();
    const Vec3d d =
        wrapped +
        Vec3d{n.x * cell.periodic.x, n.y * cell.periodic.y, n.z * cell.periodic.z} * cell.edges;
    least = std::min(least, dot(d, d));
  }
  return sqrt(least);
}

std::vector<Site> sites_by_atom(const ForceField& field) {
  std::vector<Site> sites;
  for_each_atom(field, [&](uint32_t /*atom*/, const Site& site) { sites.push_back(site); });
  return sites;
}

double rms_difference(const std::vector<Vec3d>& a, const std::vector<Vec3d>& b) {
  double sum = 0;
  for (std::size_t k = 0; k < a.size(); ++k) sum += square(norm(a[k] - b.at(k)));
  return sqrt(sum / static_cast<double>(a.size()));
}

double rms(const std::vector<Vec3d>& a) { return rms_difference(a, std::vector<Vec3d>(a.size())); }

}  // namespace tercet::md
