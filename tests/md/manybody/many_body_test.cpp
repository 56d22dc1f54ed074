#include <gmock/gmock.h>

#include "core/errors.hpp"
#include "md/gradient.hpp"
#include "md/manybody/plain_sums.hpp"

namespace tercet::md {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

void expect_close(double got, double wanted, double tolerance = 1e-9) {
  EXPECT_NE(wanted, 0);
  EXPECT_NEAR(got, wanted, tolerance * abs(wanted));
}

/// With no tail, whose virial is not a derivative at fixed cutoff.
Case cluster(Case made) {
  made.system.configuration.boundary = Boundary::none;
  made.system.configuration.cell = scalar_matrix(40);
  return made;
}

Case dimer(ManyBody terms, double distance) {
  Case made = with_terms(cluster(alloy(2)), std::move(terms));
  made.molecule().copies = 1;
  made.positions() = {{0, 0, 0}, {distance, 0, 0}};
  return made;
}

class ManyBodyTerms : public GradientTest {};
TERCET_ON_EACH_DEVICE(ManyBodyTerms);

TEST_P(ManyBodyTerms, MetalsHaveTheirPublishedEnergiesAndTails) {
  for (const ManyBody& terms : every_metal()) {
    SCOPED_TRACE(static_cast<int>(terms.metal.form));
    for (const Case& made : {with_terms(alloy(6), terms), with_terms(cluster(alloy(4)), terms)})
      expect_close(start(made).sample().metal.energy, PlainSums(made).metal(), 2e-7);
  }
}

TEST_P(ManyBodyTerms, MetalsHaveTheGradientsOfThem) {
  for (const ManyBody& terms : every_metal()) {
    SCOPED_TRACE(static_cast<int>(terms.metal.form));
    const MetalForm form = terms.metal.form;
    const bool ends = form == MetalForm::table || form == MetalForm::finnis_sinclair ||
                      form == MetalForm::extended_finnis_sinclair;
    expect_gradient(with_terms(ends ? alloy(6) : cluster(alloy(4)), terms));
  }
}

TEST_P(ManyBodyTerms, AMetalsTailsStandInForALongerCutoff) {
  Case made = with_terms(alloy(12), {analytic_metal(MetalForm::sutton_chen)});
  made.molecule().sites[1].type = 0;
  // Far from a lattice, since tails are those of a uniform fluid.
  Draws draws(9);
  for (Vec3d& position : made.positions()) position = position + draws.vector(0.5);
  made.set_cutoff(12);
  const Contribution far = start(made).sample().metal;
  made.set_cutoff(7);
  const Contribution near = start(made).sample().metal;
  // The tails beyond 7 Å are over 1e-2 of this.
  const double size = 3 * ev * static_cast<double>(made.positions().size());
  EXPECT_NEAR(near.energy, far.energy, 1e-3 * size);
  EXPECT_NEAR(near.virial, far.virial, 6e-3 * size);
}

TEST_P(ManyBodyTerms, TersoffsFormsHaveTheirPublishedEnergiesAndGradients) {
  for (const TersoffForm form : {TersoffForm::tersoff, TersoffForm::kumagai}) {
    const Case made = with_terms(alloy(6), {.tersoff = tersoff_of(form)});
    expect_close(start(made).sample().tersoff.energy, PlainSums(made).tersoff(), 1e-8);
    expect_gradient(made);
  }
}

TEST_P(ManyBodyTerms, SiliconHasTersoffsCohesiveEnergyAndLattice) {
  constexpr double edge = 5.432;
  Case made = alloy(6);
  made.system.field.many_body.tersoff.types = {{0,
                                                1830.8 * ev,
                                                2.4799,
                                                471.18 * ev,
                                                1.7322,
                                                2.7,
                                                3,
                                                {1.1e-6, 0.78734, 100390, 16.217, -0.59825}}};
  made.molecule().sites[1].type = 0;
  made.system.configuration.cell = 3 * edge / 2 * Mat3d{{0, 1, 1}, {1, 0, 1}, {1, 1, 0}};
  made.molecule().copies = 27;
  made.positions().clear();
  for (int k = 0; k < 27; ++k) {
    const Vec3d point =
        1. / 3 * Vec3<int>{k % 3, k / 3 % 3, k / 9}.as<double>() * made.system.configuration.cell;
    made.positions().insert(made.positions().end(), {point, point + edge / 4 * Vec3d{1, 1, 1}});
  }
  const Contribution got = start(made).sample().tersoff;
  EXPECT_NEAR(got.energy / 54 / ev, -4.63, 0.001);
  EXPECT_NEAR(got.virial / 54 / ev, 0, 0.005);
}

TEST_P(ManyBodyTerms, ThreeBodyFormsHaveTheirEnergiesAndGradients) {
  using enum ThreeBodyForm;
  for (const ThreeBodyForm form : {harmonic, truncated, screened, screened_vessal, truncated_vessal,
                                   hydrogen_bond, stillinger_weber}) {
    SCOPED_TRACE(static_cast<int>(form));
    const Case made = with_terms(form == hydrogen_bond ? alloy(6, 1.7, 4) : alloy(6),
                                 {.three_body = {three_body_of(form)}});
    expect_gradient(made);
    if (form == screened || form == hydrogen_bond || form == stillinger_weber)
      expect_close(start(made).sample().three_body.energy, PlainSums(made).three_body());
  }
}

TEST_P(ManyBodyTerms, FourBodyFormsHaveTheirGradients) {
  using enum InversionForm;
  for (const InversionForm form : {harmonic, harmonic_cosine, planar})
    expect_gradient(with_terms(alloy(6), {.four_body = {{{0, 1, 0, 1}, form, {500, 0.3}, 2.7}}}));
}

TEST_P(ManyBodyTerms, MissNoNeighbourInAHotRunWithExcludedAndFrozenPairs) {
  for (const int per_edge : {4, 6}) {
    Case made = mixture(per_edge);
    // The smaller cell is narrower than twice the lists' radius.
    if (per_edge == 4) made.set_cutoff(4.501);
    made.system.configuration.cell = (per_edge == 4 ? 1.05 : 1) * made.system.configuration.cell;
    made.settings.ensemble.temperature = 20000;
    made.settings.timestep = 0.0005;
    Simulation simulation = start(made);
    for (uint64_t step = 0; step <= 90; step += 15) {
      simulation.advance_to(step);
      made.positions() = simulation.frame()().positions;
      const PlainSums plain(made);
      const Sample got = simulation.sample();
      const auto bonded = [](std::size_t i, std::size_t j) { return i / 2 == j / 2 && i % 4 < 2; };
      expect_close(got.metal.energy, plain.metal(bonded), 1e-8);
      expect_close(got.tersoff.energy, plain.tersoff(), 1e-8);
      expect_close(got.three_body.energy, plain.three_body());
      expect_close(got.four_body.energy, plain.four_body());
    }
    EXPECT_GT(simulation.list_builds(), 3);
  }
}

TEST_P(ManyBodyTerms, ConserveEnergyAsTheSquareOfTheTimestep) {
  for (const ManyBody& terms : {ManyBody{tabulated_metal(2, false)},
                                ManyBody{.tersoff = tersoff_of(TersoffForm::kumagai)}}) {
    const auto error = [&](uint64_t steps) {
      Case made = with_terms(alloy(6), terms);
      made.settings.timestep = 0.04 / static_cast<double>(steps);
      Simulation simulation = start(made);
      const double first = simulation.sample().conserved();
      simulation.advance_to(steps);
      return simulation.sample().conserved() - first;
    };
    EXPECT_NEAR(error(80) / error(160), 4, 0.4);
  }
}

TEST_P(ManyBodyTerms, MakeRoomForADenseSpot) {
  Case made = with_terms(alloy(10, 6), {analytic_metal(MetalForm::gupta)});
  const std::vector<Vec3d> spot = alloy(4).positions();
  for (Vec3d& position : made.positions()) position = 0.7 * position + Vec3d{0, 0, 0.1};
  std::erase_if(made.positions(), [](Vec3d r) { return norm(r) < 11; });
  made.positions().insert(made.positions().begin(), spot.begin(), spot.end());
  made.positions().resize(900);
  made.molecule().copies = 450;
  expect_close(start(made).sample().metal.energy, PlainSums(made).metal(), 2e-7);
}

TEST_P(ManyBodyTerms, AnEmbeddingKeepsItsLastValue) {
  Metal metal = tabulated_metal(1, false);
  for (Embedding& embedding : metal.embeddings)
    embedding.energy = curve_of(0, 1e-3 * Tabulated::unit, [](double x) { return 7e28 * x; });
  metal.pairs[1].energy = {};
  Simulation simulation = start(dimer({metal}, 2));
  expect_close(simulation.sample().metal.energy, 14);
  EXPECT_EQ(rms(simulation.frame()().forces), 0);
}

TEST_P(ManyBodyTerms, NameAnAtomThatLeavesTheirRanges) {
  const auto refuses = [&](const Case& made, const std::string& words) {
    EXPECT_THAT([&] { static_cast<void>(start(made)); },
                ThrowsMessage<InputError>(HasSubstr(words)));
  };
  refuses(dimer({tabulated_metal(1, false)}, 0.4), "atom 1 (A) has a neighbour that is nearer");
  Metal metal = tabulated_metal(1, false);
  metal.embeddings[1].energy.first = Tabulated::unit;
  refuses(dimer({metal}, 3), "atom 2 (B) has a density");
  metal = analytic_metal(MetalForm::finnis_sinclair);
  metal.pairs[1].parameters[6] = 3;
  refuses(dimer({metal}, 1), "atom 1 (A) has a density");
  refuses(with_terms(alloy(8, 1.2, 3.5), {.tersoff = tersoff_of(TersoffForm::tersoff)}),
          "more than 32 neighbours");
  refuses(with_terms(alloy(6, 2.3, 3), {.tersoff = tersoff_of(TersoffForm::tersoff)}),
          "a range of 3.3 Å");
  metal = analytic_metal(MetalForm::sutton_chen);
  metal.pairs[1].parameters[3] = 3;
  refuses(with_terms(alloy(6), {metal}), "A B has a power of 3");
}

}  // namespace
}  // namespace tercet::md
