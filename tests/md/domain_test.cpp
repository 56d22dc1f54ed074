// Every rank also runs the whole system alone, and compares its block with that. One rank sends its
// halo to itself.
#include <unistd.h>

#include "core/comm/world.hpp"
#include "core/errors.hpp"
#include "md/support.hpp"

namespace tercet::md {
namespace {

Case with_mesh(Case made, std::array<uint32_t, 3> grid, int order = 6) {
  made.electrostatics() = {CoulombMethod::spme, 1, 0.4, grid, order};
  return made;
}

Case coupled(Case made, EnsembleKind kind, Coupling coupling) {
  made.settings.ensemble = {.kind = kind,
                            .coupling = coupling,
                            .temperature = made.settings.ensemble.temperature,
                            .thermostat_time = 0.1,
                            .barostat_time = 1,
                            .thermostat_friction = 2,
                            .barostat_friction = 0.5,
                            .softness = 0.5};
  return made;
}

/// Hot, so that many atoms change domain.
Case gas() {
  Case made = argon(8);
  made.settings.ensemble.temperature = 1500;
  made.settings.rdf.bins = 20;
  return made;
}

Case salt() {
  Case made = with_mesh(ions(8), {30, 36, 27});
  made.set_cutoff(7);
  made.system.field.vdw = {{{0, 1}, VdwForm::lennard_jones, {50, 3}}};
  made.molecule().sites[0].charge = 0.9;
  return made;
}

/// Chains with every kind of term, and one bond that is longer than the cutoff or any domain.
Case polymers() {
  Case made = with_mesh(argon(8), {32, 32, 32}, 4);
  Molecule& chain = made.molecule();
  chain.copies = 8;
  chain.sites.clear();
  for (uint32_t k = 0; k < 64; ++k) {
    chain.sites.push_back({0, 14, k % 2 == 0 ? 0.1 : -0.1, k == 17});
    if (k % 8 > 0) chain.bonds.push_back({BondForm::harmonic, {k, k - 1}, {500, 3.9}});
    if (k >= 9) chain.angles.push_back({AngleForm::harmonic_cosine, {k - 8, k, k - 1}, {300, 1.6}});
    if (k % 8 == 0 || k < 9) continue;
    chain.dihedrals.push_back(
        {{DihedralForm::cosine, {k, k - 1, k - 9, k - 8}, {30, 0.3, 2}}, 0.5, 0.5});
    chain.inversions.push_back({InversionForm::planar, {k - 9, k - 1, k - 8, k}, {20}});
  }
  chain.bonds.push_back({BondForm::harmonic, {0, 27}, {50, 14}, false});
  return made;
}

/// A drop in an open cell, which leaves some ranks with few atoms.
Case drop() {
  Case made = water(4, Held::as_body);
  made.system.configuration.boundary = Boundary::none;
  made.system.configuration.cell = scalar_matrix(40);
  made.settings.rdf.bins = 21;  // so that no distance within a body is the edge of one
  made.settings.equilibration = {30, 4, 11, 2000};
  made.settings.variable_timestep = VariableTimestep{};
  return made;
}

/// More ranks than atoms, and than mesh planes.
Case two_ions() {
  Case made = with_mesh(ions(8), {4, 6, 5}, 4);
  made.set_cutoff(7);
  made.molecule().copies = 1;
  made.positions() = {{1, 2, 3}, {-2, 1, 0}};
  return made;
}

std::vector<std::pair<std::string, Case>> cases() {
  using enum EnsembleKind;
  Case kept = gas();
  kept.settings.tuning.list_lifetime = 16;
  return {{"gas", gas()},
          {"gas whose list is outrun", kept},
          {"salt", coupled(salt(), nst, Coupling::mtk)},
          {"springs", coupled(water(6, Held::by_springs), nvt, Coupling::langevin)},
          {"triangles",
           coupled(with_mesh(water(6, Held::by_triangle), {24, 24, 24}, 8), npt, Coupling::hoover)},
          {"constraints", coupled(water(6, Held::by_constraints), nvt, Coupling::andersen)},
          {"bodies",
           coupled(with_mesh(water(6, Held::as_body), {25, 24, 20}, 5), npt, Coupling::langevin)},
          {"endless chains", endless_chains(3, 52)},
          {"polymers", polymers()},
          {"drop", drop()},
          {"two ions", two_ions()}};
}

/// The largest difference from the same atoms of `whole`, over the r.m.s. of that.
double mismatch(const Frame& block, const Frame& whole, std::vector<Vec3d> Frame::* vectors) {
  double most = 0;
  for (std::size_t k = 0; k < (block.*vectors).size(); ++k) {
    const double apart = norm((block.*vectors)[k] - (whole.*vectors).at(block.first_atom + k));
    most = apart <= most ? most : apart;
  }
  return most / rms(whole.*vectors);
}

class Domains : public MdTest {
 protected:
  [[nodiscard]] Device shared(bool overlap = true) const {
    Device chosen = device();
    chosen.threads = 1;
    chosen.ranks = ranks;
    chosen.overlap = overlap;
    chosen.self_halo = ranks.alone();
    return chosen;
  }

  void expect_alike(Simulation& split, Simulation& alone, double tolerance) const {
    const Frame block = split.frame()();
    const Frame whole = alone.frame()();
    EXPECT_EQ(ranks.reduced(block.forces.size()), whole.forces.size());
    for (const auto vectors : {&Frame::forces, &Frame::velocities, &Frame::positions})
      EXPECT_LT(mismatch(block, whole, vectors), tolerance);
    const Sample got = split.sample();
    const Sample wanted = alone.sample();
    const double scale = tolerance * (abs(wanted.potential()) + wanted.kinetic);
    EXPECT_NEAR(got.conserved(), wanted.conserved(), scale);
    EXPECT_NEAR(got.virial(), wanted.virial(), 10 * scale);
    EXPECT_NEAR(got.pressure.x.y * got.volume(), wanted.pressure.x.y * wanted.volume(), 10 * scale);
    EXPECT_NEAR(got.mean_square_displacement[0], wanted.mean_square_displacement[0], tolerance);
  }

  [[nodiscard]] std::filesystem::path scratch_file() const {
    int first_process = getpid();
    ranks.broadcast(first_process);
    return std::filesystem::temp_directory_path() / ("tercet-md-" + std::to_string(first_process));
  }

  comm::Group ranks = comm::world();
};
TERCET_ON_EACH_DEVICE(Domains);

TEST_P(Domains, GiveTheForcesAndTheMotionOfOneRank) {
  for (auto [name, made] : cases()) {
    SCOPED_TRACE(name);
    made.settings.skin = 0.3;
    Simulation alone = start(made);
    Simulation split(made.system, made.settings, shared());
    expect_alike(split, alone, 1e-10);
    for (Simulation* simulation : {&alone, &split}) {
      simulation->advance_to(40);
      if (made.settings.rdf.bins > 0) simulation->count_pairs();
    }
    expect_alike(split, alone, 1e-8);
    EXPECT_EQ(split.pair_histogram().counts, alone.pair_histogram().counts);
  }
}

TEST_P(Domains, KeepTheForcesAsAtomsCrossTheCell) {
  for (Case made : {salt(), polymers(), water(6, Held::as_body), water(6, Held::by_constraints)}) {
    SCOPED_TRACE(made.molecule().name);
    // All drift together, by more than half the cell along each edge.
    for (Site& site : made.molecule().sites) site.frozen = false;
    made.settings.timestep = 0.001;
    made.settings.ensemble.fixed_centre_of_mass = false;
    made.settings.start.velocities = Velocities::keep;
    made.system.configuration.velocities.assign(made.positions().size(), {900, -700, 800});
    Simulation split(made.system, made.settings, shared(false));
    split.advance_to(25);
    const Frame block = split.frame()();
    made.positions().clear();
    const std::vector<std::vector<Vec3d>> copies(static_cast<std::size_t>(ranks.size()),
                                                 block.positions);
    for (const std::vector<Vec3d>& part : ranks.deal(copies))
      made.positions().insert(made.positions().end(), part.begin(), part.end());
    EXPECT_LT(mismatch(block, start(made).frame()(), &Frame::forces), 1e-10);
  }
}

TEST_P(Domains, WorkInMixedPrecision) {
  Case made = with_mesh(water(6, Held::by_triangle), {24, 24, 24});
  made.settings.precision = Precision::mixed;
  Simulation alone = start(made);
  Simulation split(made.system, made.settings, shared());
  for (Simulation* simulation : {&alone, &split}) simulation->advance_to(20);
  expect_alike(split, alone, 1e-4);
}

TEST_P(Domains, TellOfABlowUpAsOneRankDoes) {
  for (Case made : {gas(), polymers(), water(6, Held::by_triangle)}) {
    made.settings.timestep *= 12;
    const auto failure = [](Simulation simulation) {
      try {
        simulation.advance_to(200);
      } catch (const BlowUp& error) {
        return error.what() + std::to_string(simulation.sample().step);
      }
      return std::string();
    };
    const std::string wanted = failure(start(made));
    EXPECT_NE(wanted, "");
    EXPECT_EQ(failure({made.system, made.settings, shared()}), wanted);
  }
}

TEST_P(Domains, ResumeExactlyAndOnOtherRanks) {
  const std::filesystem::path file = scratch_file();
  for (auto [name, made] : cases()) {
    SCOPED_TRACE(name);
    made.settings.skin = 0.3;
    Simulation unbroken(made.system, made.settings, shared());
    unbroken.advance_to(9, false);
    CheckpointWriter writer(file, ranks);
    unbroken.save(writer);
    writer.commit();
    const CheckpointReader reader(file, ranks);
    Simulation resumed(made.system, made.settings, shared(), &reader);
    Device lone = device();
    lone.threads = 1;
    Simulation alone(made.system, made.settings, lone, &reader);
    for (Simulation* simulation : {&unbroken, &resumed, &alone}) simulation->advance_to(20);
    EXPECT_EQ(resumed.sample().conserved(), unbroken.sample().conserved());
    const Frame a = resumed.frame()();
    const Frame b = unbroken.frame()();
    EXPECT_TRUE(a.forces.empty() || rms_difference(a.forces, b.forces) == 0);
    expect_alike(resumed, alone, 1e-8);
  }
  if (ranks.first()) std::filesystem::remove(file);
}

TEST_P(Domains, NarrowerThanTheCutoffAreRefusedWithCountsThatFit) {
  if (ranks.size() != 3) GTEST_SKIP();
  const Case made = argon(4);
  std::string message;
  try {
    const Simulation split(made.system, made.settings, shared());
  } catch (const InputError& error) {
    message = error.what();
  }
  EXPECT_TRUE(message.ends_with("counts that can include 1, 2, 4")) << message;
}

}  // namespace
}  // namespace tercet::md
