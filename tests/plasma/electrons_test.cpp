// Hybrid electrons: their motion, their charge, and the modes and budgets that follow.
#include <complex>

#include "devices.hpp"
#include "orbits.hpp"
#include "plasma/demands.hpp"
#include "plasma/diagnostics/sampler.hpp"
#include "plasma/field/trapped.hpp"
#include "plasma/simulation.hpp"
#include "rig.hpp"

namespace tercet::plasma {
namespace {

Case hybrid(Case given, double mass_ratio) {
  given.electrons = {ElectronModel::hybrid, mass_ratio};
  return given;
}

void record(const char* name, const auto& value) {
  testing::Test::RecordProperty(name, testing::PrintToString(value));
}

/// Electrons in the ions' units. With p = m v/Z in place of v and H/Z in place of H, Hamilton's
/// equations are those of an ion.
struct Electron {
  static constexpr double mass = 1. / 9, charge = -1, temperature = 2.5, gradient = 11;

  static double thermal_speed() { return std::sqrt(temperature / mass); }
  static double speed(const Point& p) { return charge * p[3] / mass; }

  [[nodiscard]] double energy(const Point& p) const {
    return mass * square(speed(p)) / 2 + mu * equilibrium.at(p[0], p[1]).field;
  }

  /// In n_ref over the cube of the thermal speed.
  [[nodiscard]] double maxwellian(const Point& p) const {
    const double shape = -0.3 * 0.36 * std::tanh((p[0] / 180 - 0.5) / 0.3);
    const double own = temperature * std::exp(gradient * shape);
    return std::exp(2.23 * shape - energy(p) / own) * std::pow(2 * pi * own / temperature, -1.5);
  }

  const Equilibrium& equilibrium;
  double mu;
};

/// The r.m.s. error of the electrons' rate, with `points` in each direction.
double electrons_truncation_error(uint32_t points, const Device& device) {
  Case given = hybrid(small_cyclone(), 1 / Electron::mass);
  given.profiles.te_over_ti = Electron::temperature;
  given.profiles.electron_temperature_gradient = Electron::gradient;
  given.domain.wedge = 4;
  given.grid = {points, points, points, points, 1};
  given.time.step = 1;
  const Rig rig(given, device, Rig::freeze_field);
  const Grid& grid = rig.grid();
  const Equilibrium& equilibrium = rig.geometry().equilibrium;
  const Electron electron{equilibrium, Electron::temperature * rig.geometry().mu(1).mu};
  const auto angle = [&](const Point& p) { return 4 * (p[2] + equilibrium.q(p[0]) * p[1]); };
  const auto phi = [&](const Point& p) { return 0.3 * std::sin(angle(p) - 5 * p[1] + p[0] / 15); };
  const Function delta_f = [&](const Point& p) {
    return 1e-3 * std::cos(angle(p) - 6 * p[1] + p[0] / 25) *
           std::cos(Electron::speed(p) / Electron::thermal_speed() / 2 + 1);
  };
  const auto place = [&](const Column& c, int k) {
    return Point{grid.r.at(c.r), grid.theta.at(c.theta), grid.alpha.at(c.alpha),
                 Electron::mass / Electron::charge * Electron::thermal_speed() * grid.v.at(k)};
  };
  rig.set_potential([&](const Column& column) {
    return Electron::charge * phi(place(column, 0)) / Electron::temperature;
  });
  rig.set_distribution([&](const Cell& c) { return c.mu == 1 ? delta_f(place(c, c.v)) : 0; });
  const std::vector<double> rates = rig.rates();

  const Function unperturbed = [&](const Point& p) {
    return electron.energy(p) / Electron::charge;
  };
  const Function whole_f = [&](const Point& p) { return electron.maxwellian(p) + delta_f(p); };
  const int margin = grid.r.count / 8;
  const auto is_clear = [&](int k) { return grid.r.holds(k - margin) && grid.r.holds(k + margin); };
  std::array<double, 2> squares{};
  rig.each_cell([&](const Cell& cell) {
    if (cell.mu == 0 || cell.alpha % (2 * margin) != 0 || !is_clear(cell.r) || !is_clear(cell.v))
      return;
    const Point p = place(cell, cell.v);
    const double exact = -dot(motion(equilibrium, unperturbed, p), gradient(delta_f, p)) -
                         dot(motion(equilibrium, phi, p), gradient(whole_f, p));
    squares = {squares[0] + square(rates[rig.index(cell)] - exact), squares[1] + square(exact)};
  });
  return std::sqrt(squares[0] / squares[1]);
}

/// A wave exp(i k_r r + i n alpha) in the densities of a plasma so large that it is a solution.
class PlaneWave {
 public:
  static Case plasma() {
    return {.run = Run::turbulence,
            .equilibrium = {1e5, 0.36, {1.4}},
            .profiles = {.te_over_ti = 2},
            .domain = {.wedge = 20'000, .r = {0.4997, 0.5003}, .v_max = 5},
            .grid = {60, 6, 4, 32, 12}};
  }

  /// `densities` are by species.
  PlaneWave(const Case& given, const Device& device, double k_r, int mode,
            std::array<double, 2> densities)
      : rig_(given, device), k_r_(k_r), mode_(mode) {
    const Grid& grid = rig_.grid();
    rig_.set_distribution([&](const Cell& cell) {
      const double energy = rig_.geometry().orbit(cell, cell.v).energy();
      return at(densities, grid.species_of(cell.mu)) * std::exp(-energy) / std::pow(2 * pi, 1.5) *
             std::cos(phase_at(cell.r) + rig_.geometry().n(mode) * grid.alpha.at(cell.alpha) -
                      pi * mode / grid.alpha.count);
    });
  }

  [[nodiscard]] const Rig& rig() const { return rig_; }
  [[nodiscard]] Metric metric(int j, int i) const { return rig_.geometry().metric(j, i); }

  /// The amplitude of the wave in the charge or the potential.
  [[nodiscard]] std::complex<double> in(const Complex* array, int j, int i) const {
    const Grid& grid = rig_.grid();
    const Complex z = rig_.backend().read(array + by_mode(grid, j * grid.r.count + i, mode_))[0];
    if (mode_ == 0) return z.re / std::cos(phase_at(i));
    return std::complex(z.re, z.im) * std::polar(2., -phase_at(i));
  }

  /// (k_perp rho_i)^2
  [[nodiscard]] double b(int j, int i) const {
    const Metric m = metric(j, i);
    const double n = rig_.geometry().n(mode_);
    return square(std::hypot(std::sqrt(m.g_rr) * (k_r_ + n * m.tilt), n * m.binormal) / m.field);
  }

  /// Of a Maxwellian, sqrt(1 - B/B_max). On a circle, B goes as 1 - epsilon cos theta.
  [[nodiscard]] double trapped_share(int j) const {
    return std::sqrt(1 - (1 - 0.18 * std::cos(rig_.grid().theta.at(j))) / 1.18);
  }

 private:
  [[nodiscard]] double phase_at(int i) const { return k_r_ * (i + 0.5) * rig_.grid().r.spacing; }

  Rig rig_;
  double k_r_;
  int mode_;
};

/// The Cyclone case at k_theta rho_i = 0.3, on surfaces so far apart that each is a flux tube.
Case flux_tubes() {
  return {.run = Run::linear,
          .equilibrium = {1e5, 0.36, {0.28, 2.24}},
          .profiles = {6.92, 2.22},
          .domain = {.wedge = 10'714, .r = {0.498, 0.502}, .v_max = 4.2},
          .grid = {5, 12, 8, 16, 6},
          .dissipation = {.theta = 0.1},
          .start = {.centre = 0.5, .width = 1, .amplitude = 1e-12}};
}

/// gamma + i omega, over the last unit of time.
std::complex<double> mode_of(const Case& given, const Device& device, double end) {
  Simulation simulation(given, device);
  simulation.advance_to(end - 1);
  static_cast<void>(simulation.sample());
  simulation.advance_to(end);
  const Sample sample = simulation.sample();
  return {sample.growth_rate[0], sample.frequency[0]};
}

/// Small and strongly driven, so that it saturates early.
Case hybrid_turbulence(Case::Points grid) {
  return {.run = Run::turbulence,
          .equilibrium = {60, 0.36, {0.86, -0.16, 2.52}},
          .profiles = {10, 3, 1.2},
          .domain = {.wedge = 6, .r = {0.3, 0.7}, .v_max = 4.8},
          .grid = grid,
          .dissipation = {0.2, 0.3, 0.3, 0.1, 1},
          .source_rate = 0.035,
          .start = {.centre = 0.5, .width = 0.1, .amplitude = 0.02},
          .output = {.r = {0.4, 0.6}},
          .electrons = {ElectronModel::hybrid, 9}};
}

/// Up to t = 8, by when the first burst is over.
struct Burst {
  Burst(const Case& given, const Device& device) {
    Simulation simulation(given, device);
    first = simulation.sample();
    for (int time = 1; time <= 8; ++time) {
      simulation.advance_to(time);
      last = simulation.sample();
      peak = std::max(peak, last.budget.field_energy);
      energy_error = std::max(energy_error, std::abs(last.budget.energy_error));
      particle_error = std::max(particle_error, std::abs(last.budget.particle_error));
    }
  }

  Sample first, last;
  double peak = 0, energy_error = 0, particle_error = 0;
};

using PlasmaElectrons = DeviceTest;

TEST_P(PlasmaElectrons, ConvergeAtFourthOrderToTheirEquationsOfMotion) {
  const std::array errors{electrons_truncation_error(16, device()),
                          electrons_truncation_error(32, device())};
  EXPECT_NEAR(std::log2(errors[0] / errors[1]), 4, 0.3);
  EXPECT_LT(errors[1], 2e-4);
  record("errors", errors);
}

TEST_P(PlasmaElectrons, OnlyTheTrappedShareOfAMaxwellianCharges) {
  const auto error = [&](uint32_t speeds, uint32_t moments) {
    Case given = hybrid(PlaneWave::plasma(), 100);
    given.grid = {8, 16, 4, speeds, moments};
    const PlaneWave wave(given, device(), 0, 1, {0, 1});
    double worst = 0;
    for (int j = 0; j < 16; ++j) {
      const std::complex share =
          -wave.in(wave.rig().state().charge, j, 4) / wave.metric(j, 4).root_g;
      worst = std::max(worst, std::abs(share - wave.trapped_share(j)));
    }
    return worst;
  };
  const std::array errors{error(32, 12), error(64, 24)};
  EXPECT_LT(errors[0], 2e-3);
  EXPECT_LT(errors[1], errors[0] / 3);
  record("errors", errors);
}

TEST_P(PlasmaElectrons, PassingOnesScreenAPlaneWaveAndAllFeelItsPotential) {
  for (const Polarisation form : {Polarisation::pade, Polarisation::exact}) {
    Case given = hybrid(PlaneWave::plasma(), 100);
    given.field.polarisation = form;
    const PlaneWave wave(given, device(), 0.4, 1, {1, -0.7});
    const Rig& rig = wave.rig();
    const Grid& grid = rig.grid();
    const std::vector<double> felt = rig.columns(rig.state().ring_potential);
    double worst = 0;
    for (int j = 0; j < grid.theta.count; ++j) {
      const double b = wave.b(j, 30);
      const double trapped = wave.trapped_share(j);
      const double ions =
          form == Polarisation::pade ? b / (1 + b) : 1 - std::cyl_bessel_i(0., b) * std::exp(-b);
      const double exact = (std::exp(-b / 2) + 0.7 * trapped) / (ions + (1 - trapped) / 2);
      const std::complex phi = wave.in(rig.state().potential, j, 30);
      worst = std::max(worst, std::abs(phi / exact - 1.));
      // Their energy is -phi/T_e, with no ring, at the greatest mu too.
      EXPECT_NEAR(felt[rig.index(Column{grid.site(grid.mu - 1, j, 30), 0})],
                  -(phi * std::polar(1., 0.4 * 30.5)).real() / 2, 1e-9);
    }
    EXPECT_LT(worst, 5e-3);
    record("error", worst);
  }
}

TEST_P(PlasmaElectrons, AllChargeAZonalWaveAndNoneScreenIt) {
  // Flat at the inner wall, and zero at the outer.
  const PlaneWave wave(hybrid(PlaneWave::plasma(), 100), device(), 4.5 * pi / 60, 0, {1, 0.4});
  constexpr int crest = 26;
  double charge = 0;
  double polarisation = 0;
  for (int j = 0; j < 6; ++j) {
    const double b = wave.b(j, crest);
    charge += wave.metric(j, crest).root_g * (std::exp(-b / 2) - 0.4);
    polarisation += wave.metric(j, crest).root_g * b / (1 + b);
  }
  for (int j = 0; j < 6; ++j)
    EXPECT_NEAR(wave.in(wave.rig().state().potential, j, crest).real() * polarisation / charge, 1,
                2e-3);
}

TEST_P(PlasmaElectrons, AdiabaticOnesScreenWithTheirOwnTemperature) {
  Case given = PlaneWave::plasma();
  given.profiles.electron_temperature_gradient = 4000;
  const PlaneWave wave(given, device(), 0, 1, {1, 0});
  for (const int i : {15, 44}) {
    const double temperature = 2 * std::exp(-4000 * 0.36 * (i - 29.5) * 1e-5);
    const double b = wave.b(2, i);
    const double exact = std::exp(-b / 2) / (b / (1 + b) + 1 / temperature);
    EXPECT_LT(std::abs(wave.in(wave.rig().state().potential, 2, i) / exact - 1.), 2e-3) << i;
  }
}

// The residual is 1/(1 + 8.16) at q = 1.4 and epsilon = 0.18, where 8.16 is the polarisation of the
// ions' orbits. That of the electrons' is less by the mass ratio, whatever their temperature.
TEST_P(PlasmaElectrons, TheirOrbitsScreenAZonalFlowInProportionToTheirMass) {
  for (const double mass_ratio : {1., 4.}) {
    constexpr double k_r = 0.02;
    constexpr double reach = 2 * pi / k_r / 1e5;
    const Case given{.run = Run::zonal,
                     .equilibrium = {1e5, 0.36, {1.4}},
                     .profiles = {.te_over_ti = 0.7},
                     .domain = {.r = {0.5 - reach, 0.5 + reach}, .v_max = 4},
                     .grid = {24, 16, 1, 32, 4},
                     .start = {.k_r = k_r, .amplitude = 1e-7},
                     .electrons = {ElectronModel::hybrid, mass_ratio}};
    Simulation simulation(given, device());
    // On the middle wavelength. The walls add a uniform field, which this leaves out.
    const auto wave = [&] {
      const std::vector<double> field = simulation.sample().radial_field;
      double sum = 0;
      for (int i = 6; i < 18; ++i) sum += at(field, i) * std::cos(pi * (i + 0.5) / 6);
      return sum;
    };
    const double first = wave();
    double residual = 0;
    for (int k = 1; k < 64; ++k) {
      simulation.advance_to(8 + k / 4.);
      residual += square(std::sin(pi * k / 64)) / 32 * wave() / first;
    }
    EXPECT_NEAR(residual * (1 + 8.16 * (1 + 1 / mass_ratio)), 1, 0.1) << mass_ratio;
    record(mass_ratio > 1 ? "light" : "heavy", residual);
  }
}

// Fully kinetic electrons raise the growth rate 1.8 times, at a frequency of 0.66 (GX, Miller).
TEST_P(PlasmaElectrons, TrappedOnesRaiseTheGrowthRateAndHaveAModeOfTheirOwn) {
  const std::complex adiabatic = mode_of(flux_tubes(), device(), 16);
  Case given = hybrid(flux_tubes(), 25);
  const std::complex ion_mode = mode_of(given, device(), 12);
  EXPECT_NEAR(ion_mode.real() / adiabatic.real(), 1.8, 0.2);
  EXPECT_NEAR(ion_mode.imag(), 0.66, 0.07);

  given.profiles.temperature_gradient = 0;
  given.profiles.electron_temperature_gradient = 6.92;
  const std::complex electron_mode = mode_of(given, device(), 12);
  EXPECT_GT(electron_mode.real(), adiabatic.real());
  EXPECT_LT(electron_mode.imag(), -0.3);
  record("modes", std::array{adiabatic, ion_mode, electron_mode});
}

// The grid lets electrons cross between trapped and passing, so no norm bounds the field's energy.
TEST_P(PlasmaElectrons, NothingGrowsWithoutAGradient) {
  for (const uint32_t n : {1U, 25U}) {
    Case given = hybrid(small_cyclone(), 400);
    given.run = Run::linear;
    given.profiles = {};
    given.domain = {.wedge = n, .r = {0.47, 0.53}, .v_max = 4};
    given.grid = {8, 8, 4, 12, 4};
    given.dissipation.theta = 0.1;
    given.start.amplitude = 1e-12;
    Simulation simulation(given, device());
    std::vector<double> norms;
    for (const double time : {5, 10}) {
      simulation.advance_to(time);
      norms.push_back(simulation.sample().budget.square_norm);
    }
    EXPECT_LT(norms[1], norms[0]) << n;
    record(n > 1 ? "short" : "long", norms[1] / norms[0]);
  }
}

TEST_P(PlasmaElectrons, TurbulenceKeepsItsParticlesAndItsEnergy) {
  // The error comes from theta and v, along which the electrons move fast.
  const Burst coarse(hybrid_turbulence({16, 12, 8, 16, 4}), device());
  const Burst fine(hybrid_turbulence({16, 24, 8, 24, 4}), device());
  const Budget& budget = fine.last.budget;
  EXPECT_GT(fine.peak, 30 * fine.first.budget.field_energy);
  EXPECT_LT(budget.field_energy, fine.peak / 2);
  EXPECT_LT(std::max(coarse.particle_error, fine.particle_error), 1e-12 * budget.total_particles);
  EXPECT_GT(std::abs(budget.energy_gains.passing), fine.peak / 2);
  EXPECT_LT(fine.energy_error / fine.peak, 0.05);
  EXPECT_LT(fine.energy_error / fine.peak, coarse.energy_error / coarse.peak / 2);
  record("energy", std::array{coarse.energy_error / coarse.peak, fine.energy_error / fine.peak});
  record("particles", fine.particle_error / budget.total_particles);
}

TEST_P(PlasmaElectrons, TrappedOnesDriftAcrossTheSurfacesWithTheIons) {
  Case given = hybrid(PlaneWave::plasma(), 100);
  given.grid = {16, 6, 8, 16, 4};
  const Rig rig(given, device());
  const Grid& grid = rig.grid();
  const Geometry& geometry = rig.geometry();
  // The electrons' density is a quarter of a wave from the ions'.
  rig.set_distribution([&](const Cell& cell) {
    return std::exp(-geometry.orbit(cell, cell.v).energy()) * (2 + std::sin(cell.r)) *
           std::cos(grid.wedge * grid.alpha.at(cell.alpha) + pi / 2 * grid.species_of(cell.mu));
  });
  const std::vector<double> f = rig.distribution();
  const std::vector<double> drift = rig.columns(rig.state().flow.r);
  std::array<double, 2> fluxes{};
  rig.each_cell([&](const Cell& cell) {
    const MuPoint& mu = geometry.mu(cell.mu);
    const TrappedCells trapped(grid.v, geometry.surface(cell.r), geometry.node(cell), mu.mu);
    at(fluxes, grid.species_of(cell.mu)) += mu.weight * f[rig.index(cell)] *
                                            drift[rig.index(static_cast<const Column&>(cell))] *
                                            (cell.mu < grid.ions ? 1 : trapped.share(cell.v));
  });
  EXPECT_NEAR(fluxes[1] / fluxes[0], 1, 1e-3);
  record("ambipolarity", fluxes[1] / fluxes[0] - 1);
}

TEST_P(PlasmaElectrons, HeatFluxIsThatOfTheDriftOfTheirPressure) {
  Case given = hybrid(PlaneWave::plasma(), 100);
  given.grid = {8, 6, 16, 24, 8};
  given.output.r = given.domain.r;
  Model model(given);
  Rig::freeze_field(model);
  const Rig rig(given, device(), Rig::freeze_field);
  const Grid& grid = rig.grid();
  const auto angle = [&](const Column& column) { return grid.wedge * grid.alpha.at(column.alpha); };
  // phi = sin(n alpha), and T_e = 2 (1 + cos(n alpha)/10) at a fixed density.
  rig.set_potential([&](const Column& column) { return -std::sin(angle(column)) / 2; });
  rig.set_distribution([&](const Cell& cell) {
    const double energy = rig.geometry().orbit(cell, cell.v).energy();
    return std::cos(angle(cell)) / 10 * (energy - 1.5) * std::exp(-energy) / std::pow(2 * pi, 1.5);
  });
  // dr/dt = (d phi/d alpha)/psi', and Q is the mean of that times 3 n T_e/2.
  const double drift = grid.wedge / rig.geometry().equilibrium.flux_slope(5e4);
  EXPECT_NEAR(Sampler(given, model).sample(rig.backend()).mean_electron_heat_flux /
                  (1.5 * 0.2 * drift / 2 * square(1e5)),
              1, 5e-3);
}

TEST_P(PlasmaElectrons, SourceGivesEachSpeciesLossBackAsCharge) {
  const auto net_charge = [&](double source_rate, double buffer_rate) {
    Case given = hybrid(small_cyclone(), 100);
    given.profiles.te_over_ti = 1.5;
    given.source_rate = source_rate;
    given.dissipation = {0.1, 0.2, 0.2, 0.2, buffer_rate};
    given.time.step = 1;
    const Rig rig(given, device());
    Noise noise(5);
    rig.set_distribution([&](const Cell&) { return 1e-4 * noise(); });
    const std::vector<double> rates = rig.rates();
    long double net = 0;
    long double moved = 0;
    rig.each_cell([&](const Cell& cell) {
      const double gain =
          rig.geometry().mu(cell.mu).weight * rig.jacobian(cell) * rates[rig.index(cell)];
      net += cell.mu < rig.grid().ions ? gain : -gain;
      moved += std::abs(gain);
    });
    return static_cast<double>(std::abs(net) / moved);
  };
  EXPECT_GT(net_charge(0, 0), 1e-7);
  EXPECT_LT(net_charge(0.05, 1), 1e-13);
}

TEST_P(PlasmaElectrons, ReportTheirDensityAndTemperatureInTheIonsUnits) {
  Case given = hybrid(small_cyclone(), 100);
  given.profiles = {.te_over_ti = 2};
  given.grid = {8, 8, 4, 24, 10};
  const Model model(given);
  const Rig rig(given, device());
  rig.set_distribution([&](const Cell& cell) {
    const double energy = rig.geometry().orbit(cell, cell.v).energy();
    const double change = 1.1 * std::exp(-energy / 0.9) / std::pow(0.9, 1.5) - std::exp(-energy);
    return cell.mu < rig.grid().ions ? 0 : change / std::pow(2 * pi, 1.5);
  });
  const Sample sample = Sampler(given, model).sample(rig.backend());
  EXPECT_NEAR(sample.electron_density[4], 1.1, 2e-3);
  EXPECT_NEAR(sample.electron_temperature[4], 1.8, 4e-3);
  EXPECT_NEAR(sample.density[4], 1, 1e-12);
  EXPECT_NEAR(sample.temperature[4], 1, 1e-12);
}

TEST_P(PlasmaElectrons, EveryCombinationOfFeaturesHoldsTheMemoryThatItForetells) {
  const std::vector<std::function<void(Case&)>> features{
      [](Case& given) { given.electrons.model = ElectronModel::hybrid; },
      [](Case& given) { given.collisions.nu_star = 0.1; },
      [](Case& given) { given.profiles.maxwellian = Maxwellian::canonical; },
      [](Case& given) { given.heating = {.power = 100, .r = {0.45, 0.55}}; },
      [](Case& given) { given.precision = Precision::mixed; },
      [](Case& given) { given.field.polarisation = Polarisation::exact; }};
  for (unsigned chosen = 0; chosen < 1U << features.size(); ++chosen) {
    Case given = small_cyclone();
    given.grid = {8, 4, 4, 8, 4};
    for (unsigned n = 0; n < features.size(); ++n) {
      if ((chosen >> n & 1U) != 0) features[n](given);
    }
    EXPECT_EQ(Simulation(given, device()).device_bytes(), demands_of(given).bytes) << chosen;
  }
}

TERCET_ON_EACH_DEVICE(PlasmaElectrons);

}  // namespace
}  // namespace tercet::plasma
