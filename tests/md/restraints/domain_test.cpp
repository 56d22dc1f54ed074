#include "cases.hpp"
#include "md/domains.hpp"

namespace tercet::md {
namespace {

std::vector<Case> restrained_systems() {
  using enum FieldForm;
  Case squeezed = in_field(argon(8), umbrella, {0, 20, 100, 140, 500, 3});
  squeezed.molecule().tethers = {{TetherForm::restrained, 0, {50, 0.2}}};
  squeezed.settings.ensemble = {.kind = EnsembleKind::npt,
                                .coupling = Coupling::mtk,
                                .temperature = 300,
                                .thermostat_time = 0.5,
                                .barostat_time = 2};
  Case salt = in_field(argon(8), piston, {30, 129, 5});
  salt.molecule().copies /= 2;
  salt.molecule().sites = {{0, 23, 0.1}, {0, 35, -0.1}};
  salt.electrostatics() = {CoulombMethod::spme, 1, 0.4, {20, 20, 20}, 4};
  return {tabulated_terms(5), squeezed, salt,
          in_field(moving(water(7, Held::by_triangle)), magnetic, {10, 20, 30}),
          in_field(within(Boundary::slab, water(7, Held::as_body)), continuous_shear, {8, 5})};
}

class RestraintDomains : public DomainTest {};
TERCET_ON_EACH_DEVICE(RestraintDomains);

TEST_P(RestraintDomains, GiveTheForcesAndTheMotionOfOneRank) {
  for (const Case& made : restrained_systems()) expect_as_one_rank(made);
}

TEST_P(RestraintDomains, ResumeExactlyAndOnOtherRanks) {
  for (const Case& made : restrained_systems()) expect_exact_resume(made);
}

}  // namespace
}  // namespace tercet::md
