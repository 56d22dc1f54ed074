#include <set>

#include "cases.hpp"
#include "md/gradient.hpp"

namespace tercet::md {
namespace {

constexpr double coulomb_scale = 0.5, vdw_scale = 0.25;

/// A dihedral whose ends, sites 0 and 3, have the shells 4 and 5.
Case polarisable(bool extended) {
  Case made = quartets(4);
  Molecule& molecule = made.molecule();
  molecule.sites.insert(molecule.sites.end(), {{2, 0.4, -0.7}, {2, 0.4, 0.7}});
  molecule.shells = {{0, 4, 5e4, 9e5}, {3, 5, 7e4, 0}};
  molecule.dihedrals = {{{DihedralForm::cosine, {0, 1, 2, 3}}, coulomb_scale, vdw_scale}};
  made.system.field.types.emplace_back("S");
  for (uint32_t a = 0; a < 3; ++a) {
    for (uint32_t b = a; b < 3; ++b) {
      made.system.field.vdw.push_back({{a, b}, VdwForm::lennard_jones, {10. * (1 + a + b), 1.6}});
    }
  }
  Draws draws(9);
  const std::vector<Vec3d> cores = std::exchange(made.positions(), {});
  for (auto core = cores.begin(); core != cores.end(); core += 4) {
    made.positions().insert(made.positions().end(),
                            {core[0], core[1], core[2], core[3], core[0] + draws.vector(0.1),
                             core[3] + draws.vector(0.1)});
  }
  made.electrostatics().method = CoulombMethod::direct;
  made.settings.interactions.extended_exclusion = extended;
  return made;
}

class ShellTerms : public GradientTest {};
TERCET_ON_EACH_DEVICE(ShellTerms);

TEST_P(ShellTerms, MatchAPlainSum) {
  for (const bool extended : {false, true}) {
    Case made = polarisable(extended);
    made.molecule().copies = 1;
    made.positions().resize(6);
    made.system.configuration.boundary = Boundary::none;
    const std::vector<Site>& sites = made.molecule().sites;
    const auto distance = [&](std::size_t a, std::size_t b) {
      return norm(made.positions()[a] - made.positions()[b]);
    };
    double coulomb = 0;
    double vdw = 0;
    const auto add = [&](std::size_t a, std::size_t b, double of_coulomb, double of_vdw) {
      const double sixth = std::pow(1.6 / distance(a, b), 6);
      coulomb += of_coulomb * coulomb_constant * sites[a].charge * sites[b].charge / distance(a, b);
      vdw += of_vdw * 40 * (1 + sites[a].type + sites[b].type) * sixth * (sixth - 1);
    };
    // All other pairs are excluded.
    add(0, 3, coulomb_scale, vdw_scale);
    if (extended) {
      add(0, 5, coulomb_scale, vdw_scale);
      add(4, 3, coulomb_scale, vdw_scale);
      add(4, 5, coulomb_scale, vdw_scale);
    } else {
      add(4, 5, 1, 1);
    }
    const double springs = 5e4 / 2 * square(distance(0, 4)) +
                           9e5 / 24 * std::pow(distance(0, 4), 4) +
                           7e4 / 2 * square(distance(3, 5));
    const Sample sample = start(made).sample();
    EXPECT_NEAR(sample.coulomb.energy / coulomb, 1, 1e-10) << extended;
    EXPECT_NEAR(sample.vdw.energy / vdw, 1, 1e-10) << extended;
    EXPECT_NEAR(sample.shells.energy / springs, 1, 1e-12);
  }
}

TEST_P(ShellTerms, HaveTheirGradientsWithAMesh) {
  for (const bool extended : {false, true}) {
    Case made = polarisable(extended);
    made.electrostatics() = {CoulombMethod::spme, 1, 0.7, {32, 32, 32}, 8};
    made.settings.interactions.vdw_force_shift = true;
    expect_gradient(made);
  }
}

}  // namespace
}  // namespace tercet::md
