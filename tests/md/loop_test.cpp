// The loops that each device has of its own, over pairs and over the mesh, against plain sums.
#include <set>

#include "md/forces/coulomb_fit.hpp"
#include "md/support.hpp"

namespace tercet::md {
namespace {

using Loops = MdTest;
TERCET_ON_EACH_DEVICE(Loops);

constexpr std::array precisions{std::pair{Precision::full, 1e-10},
                                std::pair{Precision::mixed, 2e-5}};

double depth_of(uint32_t a, uint32_t b) { return a % 3 == 2 || b % 3 == 2 ? 0 : 50. + 7 * (a + b); }

/// One molecule, of which every third type has only a charge. Bonds of no strength exclude pairs.
Case mixture(uint32_t types) {
  Case made = ions(11);
  made.set_cutoff(7);
  made.settings.interactions.vdw_cutoff = 6;
  made.electrostatics().method = CoulombMethod::direct;
  ForceField& field = made.system.field;
  field.types.clear();
  for (uint32_t a = 0; a < types; ++a) {
    field.types.push_back("T" + std::to_string(a));
    for (uint32_t b = 0; b <= a; ++b) {
      if (depth_of(a, b) > 0)
        field.vdw.push_back({{b, a}, VdwForm::lennard_jones, {depth_of(a, b), 3}});
    }
  }
  Molecule& molecule = made.molecule() = {.name = "all", .copies = 1};
  for (uint32_t atom = 0; atom < made.positions().size(); ++atom) {
    molecule.sites.push_back({atom % types, 20, atom % 2 == 0 ? 0.05 : -0.05});
    if (atom % 5 == 1) molecule.bonds.push_back({BondForm::harmonic, {atom - 1, atom}, {0, 1}});
  }
  return made;
}

std::vector<Vec3d> plain_forces(const Case& given, const std::vector<Vec3d>& positions) {
  const Cell cell = make_cell(given.system.configuration.cell, Boundary::parallelepiped);
  const std::vector<Site> sites = sites_by_atom(given.system.field);
  std::vector<Vec3d> forces(positions.size());
  for (std::size_t i = 0; i < positions.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const Vec3d d = cell.wrapped(positions[i] - positions[j]);
      const double r = norm(d);
      if (r >= 7 || (i % 5 == 1 && j == i - 1)) continue;
      const double sixth = std::pow(3 / r, 6);
      const double depth = r < 6 ? depth_of(sites[i].type, sites[j].type) : 0;
      const double virial = 24 * depth * sixth * (2 * sixth - 1) +
                            coulomb_constant * sites[i].charge * sites[j].charge / r;
      forces[i] = forces[i] + virial / (r * r) * d;
      forces[j] = forces[j] - virial / (r * r) * d;
    }
  }
  return forces;
}

// The counts of types lie on both sides of the widths of the CPU's vectors.
TEST_P(Loops, PairForcesAreThePlainSumWhileAtomsCrossTheSkin) {
  for (const uint32_t types : {1U, 3U, 6U, 11U}) {
    for (const auto& [precision, tolerance] : precisions) {
      Case made = mixture(types);
      made.settings.precision = precision;
      made.settings.skin = 3;
      Simulation simulation = start(made, types == 3 ? 2 : 1);
      const uint64_t builds = simulation.list_builds();
      simulation.advance_to(40, types == 6);
      ASSERT_EQ(simulation.list_builds(), builds);
      const Frame frame = simulation.frame()();
      const std::vector<Vec3d> expected = plain_forces(made, frame.positions);
      EXPECT_LT(rms_difference(frame.forces, expected), tolerance * rms(expected)) << types;
    }
  }
}

// Such a move changes only which atoms' splines wrap round the mesh.
TEST_P(Loops, MeshForcesAreTheSameAfterAMoveByWholePlanes) {
  for (const auto& [order, planes] :
       {std::pair{3, 3U}, {4, 4U}, {4, 9U}, {5, 12U}, {6, 6U}, {6, 10U}, {8, 8U}, {8, 15U}}) {
    for (const auto& [precision, tolerance] : precisions) {
      Case made = ions(4);
      made.settings.precision = precision;
      made.electrostatics() = {CoulombMethod::spme, 1, 0.5, {10, 12, planes}, order};
      const std::vector<Vec3d> before = start(made).frame()().forces;
      for (Vec3d& position : made.positions())
        position = position + Vec3d{3. / 10, 5. / 12, 2. / planes} * made.system.configuration.cell;
      EXPECT_LT(rms_difference(start(made, 2).frame()().forces, before), tolerance * rms(before))
          << "order " << order << " on " << planes;
    }
  }
}

// A GPU spreads runs of atoms on patches of the mesh. A gas's are too large for that, and those
// of a small mesh wrap round it.
TEST_P(Loops, MeshForcesInMixedPrecisionAreThoseInDouble) {
  for (const uint32_t order : {4U, 6U, 8U, 10U}) {
    const Case liquid = water(7, Held::by_springs);
    Case gas = ions(6);
    gas.system.configuration.cell = skewed_cell(70);
    gas.positions() = lattice(gas.system.configuration.cell, 6, {{}});
    for (auto [made, alpha, grid] : {std::tuple{liquid, 0.4, std::array{24U, 25U, 27U}},
                                     {gas, 0.3, {72, 64, 80}},
                                     {liquid, 0.1, {order, order, order}}}) {
      made.set_cutoff(0.3);  // so that there is no force but the mesh's
      made.system.field.vdw.clear();
      made.molecule().bonds.clear();
      made.molecule().angles.clear();
      made.electrostatics() = {CoulombMethod::spme, 1, alpha, grid, static_cast<int>(order)};
      const std::vector<Vec3d> expected = start(made).frame()().forces;
      made.settings.precision = Precision::mixed;
      EXPECT_LT(rms_difference(start(made).frame()().forces, expected), 2e-5 * rms(expected))
          << "order " << order << " on " << grid[0];
    }
  }
}

/// The forces of charges that are screened by erfc(αr).
std::vector<Vec3d> screened_forces(const Case& given, const std::vector<Vec3d>& positions) {
  const Cell cell = make_cell(given.system.configuration.cell, Boundary::parallelepiped);
  const std::vector<Site> sites = sites_by_atom(given.system.field);
  const Interactions& interactions = given.settings.interactions;
  std::vector<Vec3d> forces(positions.size());
  for (std::size_t i = 0; i < positions.size(); ++i) {
    for (std::size_t j = 0; j < positions.size(); ++j) {
      const Vec3d d = cell.wrapped(positions[i] - positions[j]);
      if (i == j || norm(d) >= interactions.cutoff) continue;
      const double x = interactions.electrostatics.alpha * norm(d);
      forces[i] = forces[i] + coulomb_constant * sites[i].charge * sites[j].charge /
                                  std::pow(norm(d), 3) *
                                  (std::erfc(x) + 2 / sqrt(pi) * x * exp(-x * x)) * d;
    }
  }
  return forces;
}

// α times the cutoff is 3.2 at DL_POLY's default precision.
TEST_P(Loops, EachKernelOfEwaldsSumHasThePlainSumOfPairs) {
  std::set<CoulombKernel> in_mixed;
  std::set<CoulombKernel> in_double;
  for (const double alpha : {0.3, 0.4, 0.48, 0.65}) {
    Case made = ions(6);
    made.set_cutoff(8);
    made.electrostatics() = {CoulombMethod::spme, 1, alpha, {20, 20, 20}, 4};
    in_mixed.insert(kernel_for(fit_coulomb<float>(made.settings.interactions)));
    in_double.insert(kernel_for(fit_coulomb<double>(made.settings.interactions)));
    for (const auto& [precision, tolerance] : precisions) {
      made.settings.precision = precision;
      Simulation simulation = start(made);
      for (const bool measure : {false, true}) {
        simulation.advance_to(simulation.step() + 1, measure);
        const Frame frame = simulation.frame()();
        Case mesh_alone = made;
        mesh_alone.positions() = frame.positions;
        mesh_alone.set_cutoff(2);
        std::vector<Vec3d> expected = screened_forces(made, frame.positions);
        std::ranges::transform(expected, start(mesh_alone).frame()().forces, expected.begin(),
                               std::plus{});
        EXPECT_LT(rms_difference(frame.forces, expected), tolerance * rms(expected)) << alpha;
      }
    }
  }
  using enum CoulombKernel;
  EXPECT_EQ(in_mixed, (std::set{screened, long_screened, any}));
  EXPECT_EQ(in_double, in_mixed);
}

TEST_P(Loops, MeshForcesAreTheSameWhetherOrNotEnergiesAreSummed) {
  Case made = ions(4);
  made.electrostatics() = {CoulombMethod::spme, 1, 0.5, {10, 12, 15}, 4};
  Simulation quiet = start(made);
  Simulation measured = start(made);
  quiet.advance_to(5, false);
  for (uint64_t step = 1; step <= 5; ++step) measured.advance_to(step, true);
  const std::vector<Vec3d> expected = measured.frame()().forces;
  EXPECT_LT(rms_difference(quiet.frame()().forces, expected), 1e-10 * rms(expected));
}

}  // namespace
}  // namespace tercet::md
