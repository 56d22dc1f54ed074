#include <gmock/gmock.h>

#include "core/errors.hpp"
#include "md/dynamics/cases.hpp"

namespace tercet::md {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

using Pmf = MdTest;
TERCET_ON_EACH_DEVICE(Pmf);

/// Pairs that are held 5 Å apart, and do not interact.
Case free_pairs(int per_edge) {
  Case made = argon(per_edge);
  made.system.field.vdw.clear();
  made.molecule().sites.push_back({0, 12});
  made.molecule().pmf = {{{{{0, 1}}, {{1, 1}}}}, 5};
  made.positions() = lattice(made.system.configuration.cell, per_edge, {{}, {5, 0, 0}});
  made.settings.constraint_tolerance = 1e-10;
  return made;
}

TEST_P(Pmf, VirialBalancesASpring) {
  Case made = free_pairs(3);
  made.molecule().bonds = {{BondForm::harmonic, {0, 1}, {300, 4}}};
  made.settings.ensemble.temperature = 0;
  Simulation simulation = start(made);
  simulation.advance_to(3);
  const Sample sample = simulation.sample();
  EXPECT_NEAR(sample.pmf_virial, -27 * 300 * (5 - 4) * 5, 1e-4);
  EXPECT_EQ(sample.constraint_virial, 0);
  EXPECT_NEAR(sample.virial(), 0, 1e-4);
  EXPECT_NEAR(trace(sample.pressure) * sample.volume(), 0, 1e-4);
}

// The free energy of a pair at a distance r is -2 kT ln r.
TEST_P(Pmf, MeanForceBetweenFreeAtomsIsEntropic) {
  Case made = free_pairs(6);
  couple(made, EnsembleKind::nvt, Coupling::langevin);
  Simulation simulation = start(made);
  EXPECT_EQ(simulation.degrees_of_freedom().total, 5 * 216 - 3);
  double mean = 0;
  for (uint64_t step = 10; step <= 1000; step += 10) {
    simulation.advance_to(step);
    mean += simulation.sample().pmf_virial / (216 * 100);
  }
  EXPECT_NEAR(mean / (2 * boltzmann * 120), 1, 0.028);  // four standard errors
}

TEST_P(Pmf, HoldsWeightedCentresBesideBondsAndDoesNoWork) {
  for (const uint32_t in_group : {2U, 16U}) {
    for (const bool barostat : {false, true}) {
      Case made = tied_water(4, Held::by_triangle, in_group);
      // A minimisation that stops at once meets the constraints, with no jolt.
      made.settings.minimisation = {Criterion::force, 1e9};
      made.settings.timestep = 0.0005;
      if (barostat) couple(made, EnsembleKind::npt, Coupling::mtk);
      Simulation simulation = start(made);
      EXPECT_EQ(simulation.degrees_of_freedom().total, 6 * 64 - 64 / in_group - 3);
      const double kinetic = simulation.sample().kinetic;
      EXPECT_LT(energy_error(simulation, 100), 5e-3 * kinetic);
      const Frame frame = simulation.frame()();
      EXPECT_NEAR(pmf_length(made, frame, 1), made.molecule().pmf->length, 1e-10);
      EXPECT_NEAR(distance(frame, 1, 2), 1.6, 1e-10);
      EXPECT_LT(norm(momentum_of(made, frame)), 1e-8);
    }
  }
}

TEST_P(Pmf, AFrozenUnitIsAPivot) {
  Case made = free_pairs(3);
  made.molecule().sites[0].frozen = true;
  made.settings.ensemble.fixed_centre_of_mass = false;
  Simulation simulation = start(made);
  const Frame first = simulation.frame()();
  simulation.advance_to(50);
  const Frame frame = simulation.frame()();
  EXPECT_EQ(norm(frame.positions[0] - first.positions[0]), 0);
  EXPECT_NEAR(distance(frame, 0, 1), 5, 1e-10);
  EXPECT_NEAR(simulation.sample().pmf_virial / (2 * simulation.sample().kinetic), 1, 1e-3);
}

TEST_P(Pmf, RefusesWhatItCannotHold) {
  const auto expect_refused = [&](const char* reason, void (*change)(Molecule&)) {
    Case made = free_pairs(3);
    change(made.molecule());
    EXPECT_THAT([&] { static_cast<void>(start(made)); },
                ThrowsMessage<InputError>(HasSubstr(reason)));
  };
  expect_refused("under half the cell", [](Molecule& m) { m.pmf->length = 6; });
  expect_refused("in a rigid body", [](Molecule& m) { m.rigid_bodies = {{0, 1}}; });
  expect_refused("no site that can move",
                 [](Molecule& m) { m.sites[0].frozen = m.sites[1].frozen = true; });

  Case made = free_pairs(3);
  made.molecule().constraints = {{{0, 1}, 4}};
  Simulation simulation = start(made);
  EXPECT_THAT([&] { simulation.advance_to(1); },
              ThrowsMessage<BlowUp>(HasSubstr("PMF constraint that could not be brought to 5 Å")));
  made = tied_water(4, Held::by_triangle, 16);
  made.system.configuration.cell = scalar_matrix(14.4);
  EXPECT_THAT([&] { static_cast<void>(start(made)); },
              ThrowsMessage<InputError>(HasSubstr("half way across the cell")));
}

}  // namespace
}  // namespace tercet::md
