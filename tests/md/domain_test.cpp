#include "core/errors.hpp"
#include "md/domains.hpp"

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

class Domains : public DomainTest {};
TERCET_ON_EACH_DEVICE(Domains);

TEST_P(Domains, GiveTheForcesAndTheMotionOfOneRank) {
  for (const auto& [name, made] : cases()) {
    SCOPED_TRACE(name);
    expect_as_one_rank(made);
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
  for (const auto& [name, made] : cases()) {
    SCOPED_TRACE(name);
    expect_exact_resume(made);
  }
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
