// Energies against exact values and plain sums.
#include <complex>

#include "md/support.hpp"

namespace tercet::md {
namespace {

using Energy = MdTest;
TERCET_ON_EACH_DEVICE(Energy);

/// Ewald's sum, term by term, with a splitting of its own. The cell must be 13 Å wide or more.
std::pair<double, std::vector<Vec3d>> ewald_sum(const Case& given) {
  constexpr double alpha = 0.8;
  constexpr int waves = 30;
  const Cell cell = make_cell(given.system.configuration.cell, Boundary::parallelepiped);
  const auto& r = given.system.configuration.positions;
  const auto sites = sites_by_atom(given.system.field);
  const auto q = [&](std::size_t k) { return sqrt(coulomb_constant) * sites[k].charge; };
  double energy = 0;
  double net = 0;
  std::vector<Vec3d> forces(r.size());
  for (std::size_t i = 0; i < r.size(); ++i) {
    net += q(i);
    energy -= alpha / sqrt(pi) * square(q(i));
    for (std::size_t j = 0; j < r.size(); ++j) {
      if (i == j) continue;
      const Vec3d d = cell.wrapped(r[i] - r[j]);
      const double screened = std::erfc(alpha * norm(d)) / norm(d);
      energy += q(i) * q(j) * screened / 2;
      forces[i] = forces[i] +
                  q(i) * q(j) * (screened + 2 * alpha / sqrt(pi) * exp(-square(alpha * norm(d)))) /
                      dot(d, d) * d;
    }
  }
  std::vector<std::complex<double>> phases(r.size());
  for (int n = 1; n < waves * 4 * waves * waves * 2; ++n) {
    const auto centred = [](int k) { return (k + waves) % (2 * waves) - waves; };
    const Vec3<int> m{centred(n), centred(n / (2 * waves)), centred(n / (4 * waves * waves))};
    const Vec3d k = 2 * pi * m.as<double>() * transposed(cell.inverse);
    if (dot(k, k) > 100 * alpha * alpha) continue;
    std::complex<double> structure;
    for (std::size_t i = 0; i < r.size(); ++i)
      structure += phases[i] = q(i) * std::polar(1., dot(k, r[i]));
    const double gain = 2 * pi / cell.volume * exp(-dot(k, k) / (4 * alpha * alpha)) / dot(k, k);
    energy += gain * std::norm(structure);
    for (std::size_t i = 0; i < r.size(); ++i)
      forces[i] = forces[i] + 2 * gain * (phases[i] * std::conj(structure)).imag() * k;
  }
  return {energy - pi * net * net / (2 * cell.volume * alpha * alpha), forces};
}

TEST_P(Energy, MeshIsEwaldsSumInASkewedCell) {
  Case made = ions(4);
  made.molecule().sites[0].charge = 0.9;
  const auto [energy, forces] = ewald_sum(made);
  for (const int order : {9, 12}) {
    made.electrostatics() = {CoulombMethod::spme, 1, 0.8, {72, 75, 80}, order};
    Simulation simulation = start(made);
    EXPECT_NEAR(simulation.sample().coulomb.energy, energy, 1e-8 * abs(energy));
    EXPECT_NEAR(simulation.sample().coulomb.virial, -energy, 1e-7 * abs(energy));
    EXPECT_LT(rms_difference(simulation.frame()().forces, forces), 1e-7 * rms(forces));
  }
}

TEST_P(Energy, MadelungConstantOfRockSalt) {
  Case made = ions(6);
  made.system.configuration.cell = scalar_matrix(18);
  made.positions().clear();
  for (int k = 0; k < 216; ++k) {
    const Vec3<int> at{k % 6, k / 6 % 6, k / 36};
    made.positions().push_back(3. * Vec3<int>{at.x + at.y + at.z, at.y, at.z}.as<double>());
  }
  made.electrostatics() = {CoulombMethod::spme, 1, 0.55, {64, 64, 64}, 12};
  const double exact = -108 * 1.747564594633 * coulomb_constant * 0.64 / 3;
  EXPECT_NEAR(start(made).sample().potential(), exact, 1e-10 * -exact);
  made.settings.precision = Precision::mixed;
  EXPECT_NEAR(start(made).sample().potential(), exact, 2e-6 * -exact);
}

TEST_P(Energy, TailOfLennardJonesLeavesOutFrozenPairs) {
  Case made = argon(4);
  made.settings.interactions.vdw_force_shift = false;
  made.molecule().copies = 16;
  made.molecule().sites.resize(4, {0, 40});
  made.molecule().sites[0].frozen = true;
  made.system.configuration.cell = scalar_matrix(60);
  const Sample periodic = start(made).sample();
  made.system.configuration.boundary = Boundary::none;
  const Sample open = start(made).sample();
  const double x = std::pow(argon_size / made.settings.interactions.cutoff, 3);
  const double scale =
      8 * pi / 3 * (64 * 64 - 16 * 16) / 216e3 * argon_depth * std::pow(argon_size, 3);
  EXPECT_NEAR(periodic.vdw.energy - open.vdw.energy, scale * (x * x * x / 3 - x), 1e-9 * scale);
  EXPECT_NEAR(periodic.vdw.virial - open.vdw.virial, -scale * (4 * x * x * x - 6 * x),
              1e-9 * scale);
}

TEST_P(Energy, OneFourFactorsCountOnceAndNotInRingsOfFive) {
  Case made = ions(4);
  made.molecule().copies = 1;
  made.molecule().sites.assign(4, {0, 12, 1});
  made.positions() = {{0, 0, 0}, {1, 1, 0}, {2, 1, 1}, {3, 0, 0}};
  made.system.field.vdw = {{{0, 0}, VdwForm::twelve_six, {0, 729}}};
  made.system.configuration = {Boundary::none, scalar_matrix(30), made.positions()};
  made.electrostatics().method = CoulombMethod::direct;
  const Term<DihedralForm, 4> forwards{DihedralForm::cosine, {0, 1, 2, 3}};
  const Term<DihedralForm, 4> backwards{DihedralForm::cosine, {3, 2, 1, 0}};
  made.molecule().dihedrals = {{forwards, 0, 0.25}, {backwards, 0.6, 0.5}, {forwards, 0.9, 1}};
  const Sample sample = start(made).sample();
  EXPECT_NEAR(sample.coulomb.energy, 0.2 * coulomb_constant, 1e-8);
  EXPECT_NEAR(sample.vdw.energy, -0.25, 1e-12);
  made.molecule().angles = {{AngleForm::harmonic, {3, 1, 0}}};
  EXPECT_EQ(start(made).sample().potential(), 0);
}

TEST_P(Energy, SplinesHoldAPotentialToThePrecisionInUse) {
  Case made = argon(5);
  Simulation analytic = start(made);
  made.system.field.vdw = {
      {{0, 0}, VdwForm::n_m, {argon_depth, 12, 6, std::pow(2, 1. / 6) * argon_size}}};
  Simulation splined = start(made);
  const auto forces = analytic.frame()().forces;
  EXPECT_NEAR(splined.sample().potential() / analytic.sample().potential(), 1, 1e-10);
  EXPECT_LT(rms_difference(splined.frame()().forces, forces), 1e-10 * rms(forces));
}

TEST_P(Energy, MixedPrecisionIsAsGoodFarFromTheOrigin) {
  Case made = argon(5);
  made.system.configuration.cell = scalar_matrix(1000);
  for (Vec3d& position : made.positions()) position = position + Vec3d{495, -3400, 260};
  const auto forces = start(made).frame()().forces;
  made.settings.precision = Precision::mixed;
  EXPECT_LT(rms_difference(start(made).frame()().forces, forces), 1e-5 * rms(forces));
}

}  // namespace
}  // namespace tercet::md
