#include "md/domains.hpp"
#include "md/dynamics/cases.hpp"

namespace tercet::md {
namespace {

class DynamicsDomains : public DomainTest {
 protected:
  void expect_both(Case made) const {
    made.set_cutoff(lesser(made.settings.interactions.cutoff, 4.5));  // so that three domains fit
    expect_as_one_rank(made);
    expect_exact_resume(made);
  }
};
TERCET_ON_EACH_DEVICE(DynamicsDomains);

TEST_P(DynamicsDomains, AdiabaticShells) {
  Case made = oxide(0.2, 3);
  couple(made, EnsembleKind::nvt, Coupling::langevin);
  made.settings.equilibration = {.steps = 30, .rescale_interval = 7, .redraw_interval = 15};
  expect_both(made);
  expect_both(polarisable_water(4, Held::as_body, 0.4));
}

TEST_P(DynamicsDomains, RelaxedShells) {
  Case made = oxide(0, 3);
  made.settings.timestep = 0.003;
  expect_both(made);
  expect_both(polarisable_water(4, Held::by_triangle, 0));
}

TEST_P(DynamicsDomains, Minimisation) {
  for (Case made :
       {argon(4), polarisable_water(4, Held::as_body, 0), tied_water(4, Held::by_triangle, 2)}) {
    SCOPED_TRACE(made.molecule().name);
    made.set_cutoff(4.5);
    // Loose, since a long search magnifies the rounding that differs between ranks.
    made.settings.minimisation = {Criterion::force, made.molecule().name == "argon" ? 5. : 40., 8};
    made.settings.equilibration = {.steps = 12, .zero_interval = 5};
    expect_both(made);
    made.settings.minimisation->interval = 0;
    made.settings.skin = 0.3;
    Simulation split(made.system, made.settings, shared());
    const MinimisationReport wanted = start(made).take_minimisations().at(0);
    const MinimisationReport got = split.take_minimisations().at(0);
    EXPECT_GT(split.list_builds(), 1);
    EXPECT_EQ(got.passes, wanted.passes);
    EXPECT_NEAR(got.energy, wanted.energy, 1e-8 * abs(wanted.energy));
  }
}

TEST_P(DynamicsDomains, PmfConstraints) {
  Case made = tied_water(4, Held::by_triangle, 2);
  expect_both(made);
  made = tied_water(4, Held::by_constraints, 16);
  made.settings.minimisation = {Criterion::force, 1e9};
  couple(made, EnsembleKind::npt, Coupling::hoover);
  expect_both(made);
}

// The checkpoint is of step 9.
TEST_P(DynamicsDomains, ImpactAndBoundaryThermostat) {
  Case made = iron(5);
  shake_up(made, 0.01);
  made.settings.variable_timestep = VariableTimestep{.longest = 0.002};
  for (uint8_t k = 0; k < 4; ++k) {
    made.settings.impact = {100, 7U + k, 500 * electron_volt, {1, 3, 5}};
    made.settings.boundary_thermostat = {BoundaryCoupling{k}, 2, 200};
    expect_both(made);
  }
}

}  // namespace
}  // namespace tercet::md
