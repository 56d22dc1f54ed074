// The gyro-average and quasi-neutrality, against Bessel functions and plane waves.
#include <complex>

#include "devices.hpp"
#include "plasma/field/solve.hpp"
#include "rig.hpp"

namespace tercet::plasma {
namespace {

using Number = std::complex<double>;

/// Flat and so large that a plane wave is a solution. The lowest mode has k_theta rho = 0.28.
Case slab() {
  Case given = small_cyclone();
  given.equilibrium = {1e5, 0.36, {1.4}};
  given.profiles = {.te_over_ti = 2};
  given.domain = {.wedge = 10'000, .r = {0.4996, 0.5004}, .v_max = 5};
  given.grid = {80, 6, 12, 24, 12};
  return given;
}

/// Sets delta f = f_M exp(i k_r r + i n alpha) + c.c., over two, with k_r zero at the inner wall.
void set_wave(const Rig& rig, double k_r, int mode) {
  const Grid& grid = rig.grid();
  std::vector<double> shape;
  for (int point = 0; point < grid.points(); ++point) {
    const double r = grid.r.at(point % grid.r.count) - grid.r.low;
    for (int a = 0; a < grid.alpha.count; ++a) {
      shape.push_back(std::cos(k_r * r + 2 * pi * mode * a / grid.alpha.count));
    }
  }
  rig.backend().perturb(0, shape);
}

std::vector<Number> read_modes(const Rig& rig, const Complex* array, int items) {
  std::vector<Number> values;
  for (const Complex z : rig.backend().read(array, size_of(items, rig.grid().modes))) {
    values.emplace_back(z.re, z.im);
  }
  return values;
}

/// k_perp^2/B^2 of that wave.
double b_of(const Rig& rig, const Site& site, double k_r, int mode) {
  const Metric m = rig.geometry().metric(site.theta, site.r);
  const double n = rig.geometry().n(mode);
  return (m.g_rr * square(k_r + n * m.tilt) + square(n * m.binormal)) / square(m.field);
}

/// The mean of J0 over a Maxwellian.
double mean_bessel(double b) { return std::exp(-b / 2); }

using PlasmaField = DeviceTest;

TEST_P(PlasmaField, DepositIsTheAdjointOfTheGyroAverage) {
  const Rig rig(small_cyclone(), device());
  const Grid& grid = rig.grid();
  Noise noise(7);
  rig.set_distribution([&](const Cell&) { return noise(); });
  const std::vector<Number> phi = read_modes(rig, rig.state().potential, grid.points());
  const std::vector<double> averaged = rig.columns(rig.state().ring_potential);

  // Another distribution, so that the two sides share nothing but the operator.
  rig.set_distribution([&](const Cell&) { return noise(); });
  const std::vector<double> g = rig.distribution();
  const std::vector<Number> charge = read_modes(rig, rig.state().charge, grid.points());
  long double on_rings = 0;
  rig.each_cell([&](const Cell& cell) {
    on_rings += rig.geometry().mu(cell.mu).weight * rig.jacobian(cell) * g[rig.index(cell)] *
                averaged[rig.index(static_cast<const Column&>(cell))] / grid.alpha.count;
  });
  long double on_points = 0;
  for (std::size_t n = 0; n < phi.size(); ++n) {
    on_points += (n % size_of(grid.modes) == 0 ? 1 : 2) * (std::conj(phi[n]) * charge[n]).real();
  }
  const auto mismatch = static_cast<double>(std::abs(on_rings / on_points - 1));
  EXPECT_LT(mismatch, 1e-13);
  RecordProperty("mismatch", testing::PrintToString(mismatch));
}

TEST_P(PlasmaField, GyroAverageOfAPlaneWaveIsBesselsFunction) {
  const Rig rig(slab(), device());
  const Grid& grid = rig.grid();
  double worst = 0;
  for (const auto& [k_r, mode] : {std::pair{0., 1}, {0.4, 4}, {-0.7, 2}, {0.99, 1}}) {
    set_wave(rig, k_r, mode);
    const std::vector<Number> phi = read_modes(rig, rig.state().potential, grid.points());
    const std::vector<Number> averaged = read_modes(rig, rig.state().ring_modes, grid.sites());
    for (int n = 0; n < grid.inner_sites(); ++n) {
      const Site site = grid.inner_site(n);
      if (std::abs(site.r - 40) > 10) continue;
      const double k_rho =
          std::sqrt(b_of(rig, site, k_r, mode) * 2 * rig.geometry().mu(site.mu).mu *
                    rig.geometry().node(site).field);
      const Number ratio = at(averaged, by_mode(grid, site.index, mode)) /
                           (2. * at(phi, by_mode(grid, n % grid.points(), mode)));
      worst = std::max(worst, std::abs(ratio - std::cyl_bessel_j(0., k_rho)));
    }
  }
  EXPECT_LT(worst, 1e-2);
  RecordProperty("error", testing::PrintToString(worst));
}

TEST_P(PlasmaField, EachPolarisationAnswersAPlaneWaveAsItsFormulaDoes) {
  const std::map<Polarisation, double (*)(double)> forms{
      {Polarisation::pade, [](double b) { return b / (1 + b); }},
      {Polarisation::exact, [](double b) { return 1 - std::cyl_bessel_i(0., b) * std::exp(-b); }},
      {Polarisation::long_wavelength, [](double b) { return b; }}};
  for (const auto& [form, polarisation] : forms) {
    Case given = slab();
    given.field.polarisation = form;
    const Rig rig(given, device());
    const Grid& grid = rig.grid();
    set_wave(rig, 0.5, 3);
    const std::vector<Number> phi = read_modes(rig, rig.state().potential, grid.points());
    for (int j = 0; j < grid.theta.count; ++j) {
      const double b = b_of(rig, grid.site(0, j, 40), 0.5, 3);
      const Number exact = std::polar(0.5, 0.5 * 40.5) * mean_bessel(b) / (polarisation(b) + 0.5);
      EXPECT_LT(std::abs(at(phi, by_mode(grid, j * grid.r.count + 40, 3)) / exact - 1.), 3e-3);
    }
  }
}

TEST_P(PlasmaField, ElectronsDoNotAnswerTheFluxSurfaceAverage) {
  const Rig rig(slab(), device());
  const Grid& grid = rig.grid();
  // Flat at the inner wall, and zero at the outer.
  const double k_r = 2.5 * pi / 80;
  set_wave(rig, k_r, 0);
  const std::vector<Number> phi = read_modes(rig, rig.state().potential, grid.points());
  double charge = 0;
  double polarisation = 0;
  for (int j = 0; j < grid.theta.count; ++j) {
    const Site site = grid.site(0, j, 40);
    const double b = b_of(rig, site, k_r, 0);
    charge += rig.geometry().node(site).root_g * mean_bessel(b);
    polarisation += rig.geometry().node(site).root_g * b / (1 + b);
  }
  for (int point = 0; point < grid.points(); ++point) {
    EXPECT_NEAR(at(phi, by_mode(grid, point, 0)).real() * polarisation / charge,
                std::cos(k_r * (point % grid.r.count + 0.5)), 0.02);
  }
}

TERCET_ON_EACH_DEVICE(PlasmaField);

}  // namespace
}  // namespace tercet::plasma
