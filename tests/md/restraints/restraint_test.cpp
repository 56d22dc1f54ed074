#include "cases.hpp"
#include "md/gradient.hpp"

namespace tercet::md {
namespace {

using enum FieldForm;

class Restraint : public GradientTest {
 protected:
  /// Holds the forces to finite differences of the energy, which it returns.
  double checked_energy(const Case& made) {
    Simulation simulation = start(made);
    const std::vector<Vec3d> forces = simulation.frame()().forces;
    Draws draws(2);
    std::array<Case, 2> moved{made, made};
    double work = 0;
    for (std::size_t k = 0; k < forces.size(); ++k) {
      const Vec3d move = draws.vector(1e-6);
      moved[0].positions()[k] = moved[0].positions()[k] - move;
      moved[1].positions()[k] = moved[1].positions()[k] + move;
      work += 2 * dot(move, forces[k]);
    }
    EXPECT_NEAR(
        (start(moved[0]).sample().potential() - start(moved[1]).sample().potential()) / work, 1,
        1e-6);
    return simulation.sample().external.energy;
  }

  /// Compares each atom's force with `expected(site, position, velocity)`.
  template <class Expected>
  void expect_forces(const Case& made, Expected expected, uint64_t step = 0) {
    Simulation simulation = start(made);
    simulation.advance_to(step);
    const Frame frame = simulation.frame()();
    std::vector<Vec3d> forces;
    for_each_atom(made.system.field, [&](uint32_t atom, const Site& site) {
      forces.push_back(expected(site, frame.positions[atom], frame.velocities[atom]));
    });
    EXPECT_LT(rms_difference(frame.forces, forces), 1e-10 * rms(forces));
    EXPECT_EQ(simulation.sample().potential(), 0);
  }
};
TERCET_ON_EACH_DEVICE(Restraint);

/// Four atoms, of which the second lies a whole cell away from its place among the others.
Case four_atoms() {
  Case made = argon(5);
  made.system.field.vdw.clear();
  made.system.configuration.cell = scalar_matrix(20);
  made.molecule().copies = 2;
  made.molecule().sites = {{0, 10}, {0, 30}};
  made.positions() = {{0, 0, 8}, {0, 0, -16}, {0, 3, 1}, {0, 3, 1}};
  return made;
}

TEST_P(Restraint, TethersHaveTheirEnergiesAndGradients) {
  Case made = tethered(4);
  const std::vector<Vec3d>& anchors = made.settings.start.tether_anchors;
  double energy = 0;
  for (std::size_t k = 0; k < anchors.size(); ++k) {
    const double r =
        norm(made.positions()[2 * k + k % 2] - anchors[k] * made.system.configuration.cell);
    energy += k % 2 == 0 ? 350 * r * r
                         : r * r * (450 - 100 * r + 125 * r * r) +
                               (r < 0.3 ? 400 * r * r : 240 * (r - 0.15));
  }
  made.positions()[0] = made.positions()[0] + made.system.configuration.cell.y;
  EXPECT_NEAR(start(made).sample().tethers.energy / energy, 1, 1e-12);
  expect_gradient(made);
}

TEST_P(Restraint, ATetheredAtomOscillatesAboutItsStart) {
  Case made = moving(four_atoms());
  made.molecule().tethers = {{TetherForm::harmonic, 0, {1000}}};
  made.settings.timestep = 1e-4;
  made.settings.ensemble.fixed_centre_of_mass = false;
  Simulation simulation = start(made);
  simulation.advance_to(1000);
  // ω = 10/ps, for 0.1 ps.
  const Vec3d swing = std::sin(1.) / 10 * made.system.configuration.velocities[2];
  EXPECT_LT(norm(simulation.frame()().positions[2] - made.positions()[2] - swing), 1e-6);
}

TEST_P(Restraint, AnchorsFollowABarostat) {
  Case made = argon(5);
  made.molecule().tethers = {{TetherForm::harmonic, 0, {100}}};
  made.settings.ensemble = {.kind = EnsembleKind::nst,
                            .coupling = Coupling::berendsen,
                            .temperature = 120,
                            .pressure = scalar_matrix(5 * katm),
                            .thermostat_time = 1,
                            .barostat_time = 1};
  Simulation simulation = start(made);
  simulation.advance_to(30);
  const Frame frame = simulation.frame()();
  const Mat3d stretch = inverted(made.system.configuration.cell) * frame.cell;
  ASSERT_LT(determinant(stretch), 0.97);
  const Cell cell = make_cell(frame.cell, Boundary::parallelepiped);
  double energy = 0;
  for (std::size_t k = 0; k < frame.positions.size(); ++k) {
    energy +=
        50 * square(nearest_distance(cell, frame.positions[k] - made.positions()[k] * stretch));
  }
  EXPECT_NEAR(simulation.sample().tethers.energy / energy, 1, 1e-10);
}

TEST_P(Restraint, FieldsWithNoEnergyGiveTheirForces) {
  constexpr Vec3d strength{30, -20, 50};
  Case ion_gas = moving(quartets(4));
  const auto with = [&](FieldForm form) { return in_field(ion_gas, form, {30, -20, 50, 40}); };
  expect_forces(with(electric), [&](Site site, Vec3d, Vec3d) { return site.charge * strength; });
  expect_forces(
      with(oscillating_electric),
      [&](Site site, Vec3d, Vec3d) { return site.charge * std::sin(0.24 * pi) * strength; }, 3);
  expect_forces(with(gravity), [&](Site site, Vec3d, Vec3d) { return site.mass * strength; });
  const auto lorentz = [&](Site site, Vec3d, Vec3d v) { return site.charge * cross(v, strength); };
  expect_forces(with(magnetic), lorentz);

  Case bodies = in_field(moving(water(4, Held::as_body)), magnetic, {30, -20, 50});
  bodies.system.field.vdw.clear();
  bodies.electrostatics() = {};
  expect_forces(bodies, lorentz);
  expect_forces(in_field(bodies, oscillating_shear, {7, 2}), [](Site, Vec3d r, Vec3d) {
    return Vec3d{7 * std::cos(4 * pi * r.z / 14.4), 0, 0};
  });
}

TEST_P(Restraint, AMagneticFieldTurnsAChargeAtTheCyclotronFrequency) {
  Case made = in_field(moving(four_atoms()), magnetic, {0, 0, 5});
  made.molecule().sites[0].charge = 2;
  made.settings.timestep = 1e-3;
  Simulation simulation = start(made);
  simulation.advance_to(1000);
  // One radian, to first order in the timestep.
  const auto [x, y, z] = made.system.configuration.velocities[0];
  const Vec3d turned{x * std::cos(1.) + y * std::sin(1.), y * std::cos(1.) - x * std::sin(1.), z};
  EXPECT_LT(norm(simulation.frame()().velocities[0] - turned), 1e-3 * norm(turned));
}

TEST_P(Restraint, FieldsPolariseARelaxedShell) {
  Case ion = moving(four_atoms());
  ion.molecule().sites = {{0, 10, 3}, {0, 0, -2}};
  ion.molecule().shells = {{0, 1, 1e4, 0}};
  ion.positions()[1] = ion.positions()[0];
  ion.settings.timestep = 1e-4;
  ion.settings.shell_relaxation.tolerance = 1e-7;
  constexpr Vec3d strength{30, -20, 50};
  for (const FieldForm form : {electric, magnetic}) {
    Simulation simulation = start(in_field(ion, form, {30, -20, 50}));
    simulation.advance_to(3);
    const Frame frame = simulation.frame()();
    const Vec3d felt = form == electric ? strength : cross(frame.velocities[0], strength);
    // The velocity in the force is half a step old.
    EXPECT_LT(norm(1e4 * (frame.positions[1] - frame.positions[0]) + 2. * felt), 1e-3 * norm(felt));
    EXPECT_LT(norm(frame.forces[0] - felt), 1e-3 * norm(felt));
  }
}

TEST_P(Restraint, FrozenAtomsHaveNoEnergyInAFieldOrOnATether) {
  Case made = in_field(four_atoms(), wall, {2, 3, 1});
  made.molecule().sites[0].frozen = true;
  made.molecule().tethers = {{TetherForm::harmonic, 0, {5}}};
  made.settings.start.tether_anchors.resize(2);
  EXPECT_NEAR(start(made).sample().potential(), 1, 1e-12);
}

TEST_P(Restraint, WallsAndCentresHaveTheirEnergiesAndGradients) {
  // The heights are 8, 4, 1 and 1, and the first molecule's centre is at 5.
  const std::vector<std::pair<ExternalField, double>> fields{
      {{wall, {2, 3, 1}}, 25 + 1},
      {{wall, {2, 3, -1}}, 4 + 4},
      {{sphere, {64, 12, 2, 3.5}}, 4 + 1},
      {{restrained_inside, {0, 2, 2, 3, 5}}, 9 + 4},
      {{restrained_outside, {0, 2, 2, 0, 10}}, 4 + 16 + 1},
      {{restrained_centre, {0, 1, 2, -1, 2}}, 9},
      {{umbrella, {2, 3, 0, 1, 2, 1}}, 16}};
  for (const auto& [field, energy] : fields) {
    SCOPED_TRACE(static_cast<int>(field.form));
    EXPECT_NEAR(checked_energy(in_field(four_atoms(), field.form, field.parameters)), energy,
                1e-10);
  }
  expect_gradient(in_field(quartets(4), umbrella, {0, 7, 21, 24, 900, 2}));
}

TEST_P(Restraint, ShearedWallsKeepTheirSpeed) {
  for (const Case& liquid : {argon(5), water(5, Held::as_body)}) {
    const Case made = in_field(within(Boundary::slab, liquid), continuous_shear, {3, 5});
    Simulation simulation = start(made);
    simulation.advance_to(10);
    const Frame frame = simulation.frame()();
    const std::vector<Site>& sites = made.system.field.molecules[0].sites;
    int sheared = 0;
    for (std::size_t first = 0; first < frame.positions.size(); first += sites.size()) {
      double mass = 0;
      double momentum = 0;
      for (std::size_t k = 0; k < sites.size(); ++k) {
        mass += sites[k].mass;
        momentum += sites[k].mass * frame.velocities[first + k].x;
      }
      const double z = frame.positions[first].z;
      const bool keeps_pace = abs(momentum / mass - (z < 0 ? -1.5 : 1.5)) < 1e-10;
      EXPECT_EQ(keeps_pace, abs(z) > 5);
      sheared += keeps_pace ? 1 : 0;
    }
    EXPECT_EQ(sheared, 50);
  }
}

TEST_P(Restraint, APistonIsASolidThatThePressureDrives) {
  Case made = in_field(moving(within(Boundary::cubic, argon(5))), piston, {0, 24, 2});
  made.settings.timestep = 0.002;
  const auto momentum = [](const Frame& frame) {
    double sum = 0;
    for (const Vec3d velocity : frame.velocities) sum += 39.948 * velocity.x;
    return sum;
  };
  Simulation simulation = start(made);
  const Frame before = simulation.frame()();
  const double energy = simulation.sample().conserved();
  simulation.advance_to(100);
  const Frame after = simulation.frame()();
  const double force = 2 * 19.5 * 19.5;
  EXPECT_NEAR(momentum(after) - momentum(before), force * 0.2, 1e-7);
  const Vec3d move = after.positions[0] - before.positions[0];
  EXPECT_EQ(move.y, 0);
  EXPECT_LT(norm(after.positions[24] - before.positions[24] - move), 1e-10);
  EXPECT_NEAR((simulation.sample().conserved() - energy) / (force * move.x), 1, 0.02);
}

}  // namespace
}  // namespace tercet::md
