#include <algorithm>

#include "md/support.hpp"

namespace tercet::md {
namespace {

using Pairs = std::vector<std::array<uint32_t, 2>>;

class PairListTest : public MdTest {
 protected:
  /// Hot dimers, whose two atoms exclude each other, and a few frozen atoms.
  static Case hot_fluid(const Mat3d& cell, int per_edge, uint64_t seed) {
    Case made = argon(per_edge);
    made.system.configuration.cell = cell;
    made.positions() = lattice(cell, per_edge, {{}}, seed);
    const uint32_t frozen = 5 + (made.molecule().copies + 1) % 2;
    made.molecule().copies = (made.molecule().copies - frozen) / 2;
    made.molecule().sites.push_back({0, 20});
    made.molecule().bonds = {{BondForm::harmonic, {0, 1}, {0, 1}}};
    made.system.field.molecules.push_back(
        {.name = "post", .copies = frozen, .sites = {{0, 40, 0, true}}});
    made.system.field.vdw = {{{0, 0}, VdwForm::buckingham, {2e4, 1, 0}}};
    made.settings.interactions.vdw_force_shift = false;
    made.settings.ensemble.temperature = 5000;
    made.settings.timestep = 0.004;
    made.settings.seed = seed;
    return made;
  }

  /// At every step, the listed pairs within the cutoff are those that a search of all pairs finds,
  /// each once, and the energy is theirs.
  void expect_complete(const Case& given, uint64_t steps) {
    const double cutoff = given.settings.interactions.cutoff;
    const auto sites = sites_by_atom(given.system.field);
    Simulation simulation = start(given);
    for (uint64_t step = 0; step <= steps; ++step) {
      simulation.advance_to(step);
      const Frame frame = simulation.frame()();
      const Cell cell = make_cell(frame.cell, given.system.configuration.boundary);
      const auto distance = [&](uint32_t a, uint32_t b) {
        return nearest_distance(cell, frame.positions[a] - frame.positions[b]);
      };
      Pairs expected;
      double energy = 0;
      for (uint32_t a = 0; a < sites.size(); ++a) {
        for (uint32_t b = a + 1; b < sites.size() && !sites[a].frozen; ++b) {
          const double r = distance(a, b);
          if (r >= cutoff || (a % 2 == 0 && b == a + 1)) continue;
          expected.push_back({a, b});
          energy += 2e4 * exp(-r);
        }
      }
      Pairs listed = simulation.listed_pairs();
      std::erase_if(listed, [&](const auto& pair) { return distance(pair[0], pair[1]) >= cutoff; });
      ASSERT_EQ(listed, expected) << "step " << step;
      // In mixed precision, a pair at the very cutoff may fall on either side.
      const bool mixed = given.settings.precision == Precision::mixed;
      ASSERT_NEAR(simulation.sample().vdw.energy, energy,
                  mixed ? 1e-5 * energy + 2e4 * exp(-cutoff) : 1e-11 * energy);
    }
    EXPECT_GT(simulation.list_builds(), 3);
    EXPECT_LT(simulation.list_builds(), steps * 2 / 3);
  }
};
TERCET_ON_EACH_DEVICE(PairListTest);

TEST_P(PairListTest, EqualsBruteForceInRandomTriclinicCells) {
  for (uint64_t seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE(seed);
    const int per_edge = 3 + static_cast<int>(seed % 6);
    Case made = hot_fluid(skewed_cell(3.8 * per_edge, seed), per_edge, seed);
    const Vec3d widths = widths_of(made.system.configuration.cell);
    // In every other cell the list reaches past half the width.
    const double most = 0.4999 * std::min({widths.x, widths.y, widths.z});
    made.set_cutoff(seed % 2 == 0 ? most : std::min(most, 5.));
    made.settings.skin = 1.5;
    made.settings.precision = seed > 6 ? Precision::mixed : Precision::full;
    expect_complete(made, 30);
  }
}

TEST_P(PairListTest, MissesNoPairWhateverItsLifetime) {
  Case made = hot_fluid(skewed_cell(24), 6, 1);
  made.set_cutoff(6);
  made.settings.skin = 2.5;
  for (const uint32_t lifetime : {2U, 4U, 16U}) {
    made.settings.tuning.list_lifetime = lifetime;
    expect_complete(made, 40);
    // In one stretch too, where an outrun list is only noticed at the end.
    Simulation simulation = start(made);
    simulation.advance_to(40);
    Case plain = made;
    plain.settings.tuning = {};
    Simulation reference = start(plain);
    reference.advance_to(40);
    EXPECT_LT(rms_difference(simulation.frame()().positions, reference.frame()().positions), 1e-9);
    EXPECT_EQ(simulation.list_lifetime() < lifetime, lifetime == 16);
  }
}

TEST_P(PairListTest, FollowsACellThatShrinksAndShears) {
  Case made = hot_fluid(skewed_cell(28), 6, 1);
  made.set_cutoff(6);
  made.settings.skin = 1.5;
  made.settings.ensemble = {.kind = EnsembleKind::nst,
                            .coupling = Coupling::berendsen,
                            .temperature = 10,
                            .pressure = {{300, 100, 0}, {100, 200, 0}, {0, 0, 500}},
                            .thermostat_time = 1,
                            .barostat_time = 2};
  expect_complete(made, 80);
}

TEST_P(PairListTest, SeesNothingThroughOpenFaces) {
  for (const Boundary boundary : {Boundary::none, Boundary::slab}) {
    Case made = hot_fluid(scalar_matrix(19), 5, 1);
    made.system.configuration.boundary = boundary;
    made.set_cutoff(6);
    made.settings.skin = 2;
    expect_complete(made, 150);
  }
}

TEST_P(PairListTest, FoldsAnOpenCellThatIsMostlyEmpty) {
  Case made = hot_fluid(scalar_matrix(30), 8, 1);
  made.positions().back().x = 4000;
  made.system.configuration.boundary = Boundary::none;
  made.system.configuration.cell = diagonal(9000, 40, 40);
  made.set_cutoff(5);
  made.settings.skin = 2;
  expect_complete(made, 40);
  EXPECT_DOUBLE_EQ(start(made).sample().volume(), 9000 * 40 * 40);
}

TEST_P(PairListTest, GrowsWhenAtomsCrowd) {
  Case made = hot_fluid(scalar_matrix(70), 8, 1);
  made.set_cutoff(7);
  made.settings.skin = 3;
  made.settings.start.velocities = Velocities::keep;
  for (const Vec3d position : made.positions())
    made.system.configuration.velocities.push_back(-3. * position);
  Simulation simulation = start(made);
  const std::size_t bytes = simulation.device_bytes();
  simulation.advance_to(70);
  EXPECT_GT(simulation.device_bytes(), bytes);
  expect_complete(made, 70);
}

}  // namespace
}  // namespace tercet::md
