#include "md/domains.hpp"
#include "md/manybody/materials.hpp"

namespace tercet::md {
namespace {

std::vector<Case> hot_alloys() {
  Case squeezed = with_terms(alloy(8), {analytic_metal(MetalForm::gupta)});
  squeezed.settings.ensemble = {.kind = EnsembleKind::npt,
                                .coupling = Coupling::mtk,
                                .thermostat_time = 0.1,
                                .barostat_time = 1};
  squeezed.settings.rdf.bins = 20;
  std::vector<Case> all{mixture(8), squeezed,
                        with_terms(alloy(8), {analytic_metal(MetalForm::finnis_sinclair)}),
                        with_terms(alloy(8), {.tersoff = tersoff_of(TersoffForm::kumagai)})};
  for (Case& made : all) made.settings.ensemble.temperature = 5000;
  return all;
}

class ManyBodyDomains : public DomainTest {};
TERCET_ON_EACH_DEVICE(ManyBodyDomains);

TEST_P(ManyBodyDomains, GiveTheForcesAndTheMotionOfOneRank) {
  for (const Case& made : hot_alloys()) expect_as_one_rank(made);
}

TEST_P(ManyBodyDomains, DoSoInASlabWithAVariableTimestep) {
  Case made = with_terms(
      alloy(6), {analytic_metal(MetalForm::finnis_sinclair), tersoff_of(TersoffForm::tersoff)});
  const Mat3d cell = diagonal(15, 15, 14);
  made.system.configuration = {Boundary::slab, cell, lattice(cell, 6, {{}})};
  made.settings.ensemble.temperature = 5000;
  made.settings.variable_timestep = VariableTimestep{0.01, 0.03};
  expect_as_one_rank(made);
}

// Only the ranks that hold the spot find their lists too short.
TEST_P(ManyBodyDomains, MakeRoomForADenseSpotInAMinimisation) {
  Case made = with_terms(alloy(10, 6), {analytic_metal(MetalForm::gupta)});
  const std::vector<Vec3d> spot = alloy(4).positions();
  const Vec3d centre{12, 9, 7};
  std::erase_if(made.positions(), [&](Vec3d r) { return norm(r - centre) < 12; });
  for (const Vec3d r : spot) made.positions().insert(made.positions().begin(), centre + r);
  made.positions().resize(900);
  made.molecule().copies = 450;
  made.settings.minimisation = {Criterion::force, 100};
  EXPECT_GT(start(made).take_minimisations().at(0).passes, 1);
  expect_as_one_rank(made);
  expect_exact_resume(made);
}

TEST_P(ManyBodyDomains, ResumeExactlyAndOnOtherRanks) {
  for (const Case& made : hot_alloys()) expect_exact_resume(made);
}

}  // namespace
}  // namespace tercet::md
