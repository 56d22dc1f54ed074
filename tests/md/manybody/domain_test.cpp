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

TEST_P(ManyBodyDomains, ResumeExactlyAndOnOtherRanks) {
  for (const Case& made : hot_alloys()) expect_exact_resume(made);
}

}  // namespace
}  // namespace tercet::md
