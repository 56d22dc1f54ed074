// The collision operator alone, through the stages that runs use.
#include "devices.hpp"
#include "velocity_space.hpp"

namespace tercet::plasma {
namespace {

/// The temperature falls by a factor of two across it.
Case colliding(double nu_star, uint32_t alpha, uint32_t v, uint32_t mu) {
  Case given = small_cyclone();
  given.domain = {.wedge = 10, .r = {0.33, 0.67}, .v_max = 5.5};
  given.grid = {8, 4, alpha, v, mu};
  given.collisions.nu_star = nu_star;
  given.time.step = 0.05;
  return given;
}

/// From one pass in a step to hundreds.
std::vector<Case> weak_to_strong() {
  return {colliding(0.1, 1, 32, 12), colliding(1, 12, 16, 4), colliding(3, 1, 64, 32),
          colliding(30, 6, 21, 7), colliding(1000, 1, 24, 8)};
}

Case with_electrons(Case given) {
  given.electrons.model = ElectronModel::hybrid;
  given.profiles.te_over_ti = 1.5;
  given.profiles.electron_temperature_gradient = 3;
  return given;
}

/// Every cell has a like share of the entropy, even in the tail.
void set_noise(const StillRig& rig) {
  Noise noise(1);
  rig.set([&](const Cell&, const Particle& p) { return noise() * sqrt(p.maxwellian); });
}

double anisotropy_of(const Particle& p) { return 3 * p.v * p.v - 2 * p.energy; }
double heat_flux_of(const Particle& p) { return p.v * (p.energy - 2.5); }
double kurtosis_of(const Particle& p) { return p.energy * (p.energy - 5) + 3.75; }

/// The root mean square of the change in delta f, over that of `before`.
double distance(const std::vector<double>& before, const std::vector<double>& after) {
  double change = 0;
  double size = 0;
  for (std::size_t n = 0; n < before.size(); ++n) {
    change += square(after[n] - before[n]);
    size += square(before[n]);
  }
  return sqrt(change / size);
}

/// No point's integral of delta f^2/f_M may rise in any step.
void expect_entropy_to_rise(const StillRig& rig, int species) {
  const auto norms = [&] {
    const std::vector<double> f = rig.distribution();
    return rig.integrals(
        [&](const Cell& c, const Particle& p) { return square(f[rig.index(c)]) / p.maxwellian; },
        species);
  };
  const std::vector<double> first = norms();
  std::vector<double> last = first;
  for (int step = 0; step < 20; ++step) {
    rig.step();
    const std::vector<double> now = norms();
    for (std::size_t n = 0; n < now.size(); ++n) ASSERT_LE(now[n], last[n] * (1 + 1e-13)) << step;
    last = now;
  }
  for (std::size_t n = 0; n < last.size(); ++n) ASSERT_LT(last[n], 0.99 * first[n]);
}

using OfSpeed = double (*)(double);

/// The exact rate, in nu_i, at which f_M shape(w) P_l(v/w) begins to decay. `conserved` is the
/// shape of the moment with the same l that the operator restores.
double exact_rate(int l, OfSpeed shape, OfSpeed conserved) {
  const auto integral = [](auto value) {
    double sum = 0;
    for (int n = 0; n < 1200; ++n) {
      const double w = 0.01 * (n + 0.5);
      sum += w * w * exp(-w * w / 2) * value(w);
    }
    return sum;
  };
  const auto form = [&](OfSpeed a, OfSpeed b) {
    return integral([&](double w) {
      const double x = w / sqrt(2.);
      const double g = (std::erf(x) - 2 / sqrt(pi) * x * exp(-x * x)) / (2 * x * x);
      const auto slope = [w](OfSpeed of) { return w * (of(w + 1e-4) - of(w - 1e-4)) / 2e-4; };
      return (l * (l + 1) / 2. * (std::erf(x) - g) * a(w) * b(w) + g * slope(a) * slope(b)) /
             (x * x * x);
    });
  };
  const double restored =
      conserved == nullptr ? 0 : square(form(shape, conserved)) / form(conserved, conserved);
  return 0.75 * sqrt(2 * pi) * (form(shape, shape) - restored) /
         integral([&](double w) { return square(shape(w)); });
}

/// The largest relative error at any point, of the rate at which a moment's own perturbation
/// decays. `exact` is in the ions' nu_i at the species' local density and temperature.
double error_of_rate(Case given, const Device& device, double (*moment)(const Particle&),
                     double exact, int species = 0) {
  given.domain.v_max = 8;
  given.time.step = 1e-5;
  const StillRig rig(given, device);
  const auto held = [&] {
    const std::vector<double> f = rig.distribution();
    return rig.integrals(
        [&](const Cell& c, const Particle& p) { return moment(p) * f[rig.index(c)]; }, species);
  };
  rig.set([&](const Cell&, const Particle& p) { return moment(p) * p.maxwellian; });
  const std::vector<double> before = held();
  rig.step();
  const std::vector<double> after = held();
  // nu* epsilon^1.5/q
  const double frequency = given.collisions.nu_star * std::pow(0.18, 1.5) / 1.41;
  double largest = 0;
  for (int n = 0; n < rig.grid().points(); ++n) {
    const Surface& surface = rig.geometry().surface(n % rig.grid().r.count);
    const double local =
        frequency * surface.density / std::pow(surface.temperature_of(species), 1.5);
    const double rate = (1 - at(after, n) / at(before, n)) / *given.time.step;
    largest = greater(std::abs(rate / (local * exact) - 1), largest);
  }
  return largest;
}

/// Halving both spacings takes three quarters of the error, and Richardson's limit is the exact
/// rate.
void expect_second_order(double coarse, double fine) {
  EXPECT_LT(fine, coarse / 3);
  EXPECT_LT(coarse, 0.25);
  EXPECT_NEAR((4 * fine - coarse) / 3, 0, 0.01);
}

using PlasmaCollisions = DeviceTest;

TEST_P(PlasmaCollisions, KeepParticlesMomentumAndEnergyAtEveryPoint) {
  double largest = 0;
  for (const Case& given : weak_to_strong()) {
    const StillRig rig(given, device());
    set_noise(rig);
    const std::vector<double> before = rig.distribution();
    for (int step = 0; step < 5; ++step) rig.step();
    for (const auto moment : {density_of, momentum_of, energy_of})
      largest = std::max(largest, rig.largest_change(before, moment));
    EXPECT_LT(largest, 1e-12) << given.collisions.nu_star;
    EXPECT_GT(rig.largest_change(before, anisotropy_of), 1e-4);
  }
  RecordProperty("change", testing::PrintToString(largest));
}

TEST_P(PlasmaCollisions, NeverLowerTheEntropy) {
  for (const Case& given : weak_to_strong()) {
    SCOPED_TRACE(given.collisions.nu_star);
    const StillRig rig(given, device());
    set_noise(rig);
    expect_entropy_to_rise(rig, 0);
  }
}

TEST_P(PlasmaCollisions, LeaveAShiftedAndHeatedMaxwellianAlone) {
  for (const Case& given : weak_to_strong()) {
    const StillRig rig(given, device());
    rig.set([](const Cell& cell, const Particle& p) {
      return (0.3 + (cell.alpha + 1) * 0.2 * p.v - 0.1 * cell.theta * p.energy) * p.maxwellian;
    });
    const std::vector<double> before = rig.distribution();
    for (int step = 0; step < 5; ++step) rig.step();
    EXPECT_LT(distance(before, rig.distribution()), 1e-12) << given.collisions.nu_star;
  }
}

TEST_P(PlasmaCollisions, RatesConvergeToTheExactOnesAtSecondOrder) {
  const auto expect_convergence = [&](const char* name, double (*moment)(const Particle&),
                                      double exact) {
    SCOPED_TRACE(name);
    const double coarse = error_of_rate(colliding(1, 1, 48, 16), device(), moment, exact);
    const double fine = error_of_rate(colliding(1, 1, 96, 32), device(), moment, exact);
    expect_second_order(coarse, fine);
    RecordProperty(name, testing::PrintToString(std::array{exact, coarse, fine}));
  };
  const OfSpeed linear = [](double w) { return w; };
  const OfSpeed squared = [](double w) { return w * w; };
  const OfSpeed heat_flux = [](double w) { return w * (w * w - 5); };
  const OfSpeed kurtosis = [](double w) { return w * w * (w * w - 10) + 15; };
  expect_convergence("anisotropy", anisotropy_of, exact_rate(2, squared, nullptr));
  expect_convergence("heat_flux", heat_flux_of, exact_rate(1, heat_flux, linear));
  expect_convergence("kurtosis", kurtosis_of, exact_rate(0, kurtosis, squared));
}

TEST_P(PlasmaCollisions, ActOnAllOfACanonicalMaxwellianUnlessTheRunIsLinear) {
  Case given = colliding(30, 4, 24, 8);
  const StillRig local(given, device());
  given.profiles.maxwellian = Maxwellian::canonical;
  const StillRig canonical(given, device());
  const Reference reference(given);
  local.set([&](const Cell& cell, const Particle& p) {
    return reference.canonical(local.geometry().orbit(cell, cell.v)) - p.maxwellian;
  });
  canonical.set([](const Cell&, const Particle&) { return 0; });
  const std::vector<double> excess = local.distribution();
  local.step();
  canonical.step();
  std::vector<double> change = local.distribution();
  EXPECT_GT(distance(excess, change), 0.01);
  for (std::size_t n = 0; n < change.size(); ++n) change[n] -= excess[n];
  EXPECT_LT(distance(change, canonical.distribution()), 1e-11);

  given.run = Run::linear;
  const StillRig linear(given, device());
  linear.set([](const Cell&, const Particle&) { return 0; });
  linear.step();
  EXPECT_TRUE(std::ranges::all_of(linear.distribution(), [](double f) { return f == 0; }));
}

TEST_P(PlasmaCollisions, KeepAHotterMaxwellianOneInAFluxDrivenRun) {
  const auto distortion = [&](double power) {
    Case given = colliding(30, 1, 40, 16);
    given.domain.v_max = 8;
    given.heating = {power, {0.4, 0.6}};
    const StillRig rig(given, device());
    rig.set([](const Cell&, const Particle& p) {
      return (1.1 * exp(p.energy * (1 - 1 / 1.4)) / std::pow(1.4, 1.5) - 1) * p.maxwellian;
    });
    const std::vector<double> before = rig.distribution();
    rig.backend().advance_to(4);
    for (const auto moment : {density_of, momentum_of, energy_of})
      EXPECT_LT(rig.largest_change(before, moment), 1e-12);
    return distance(before, rig.distribution());
  };
  const double refitted = distortion(1e-20);
  const double fixed = distortion(0);
  EXPECT_LT(refitted, 1e-4);
  EXPECT_GT(fixed, 0.1);
  RecordProperty("distortion", testing::PrintToString(std::array{refitted, fixed}));
}

TEST_P(PlasmaCollisions, StayStableWithTheColdestAndDensestBath) {
  Case given = colliding(100, 1, 24, 8);
  given.heating = {1e-20, {0.4, 0.6}};
  const StillRig rig(given, device());
  Noise noise(1);
  rig.set([&](const Cell&, const Particle& p) {
    return ((1.3 + 0.1 * noise()) * exp(-1.2 * p.energy) * std::pow(2.2, 1.5) - 1) * p.maxwellian;
  });
  const std::vector<double> before = rig.distribution();
  rig.backend().advance_to(2);
  EXPECT_LT(distance(before, rig.distribution()), 0.2);
}

TEST_P(PlasmaCollisions, ElectronsKeepTheirParticlesAndEnergyAndGainEntropy) {
  const StillRig rig(with_electrons(colliding(1, 4, 24, 8)), device());
  set_noise(rig);
  const std::vector<double> before = rig.distribution();
  expect_entropy_to_rise(rig, 1);
  for (const auto moment : {density_of, momentum_of, energy_of})
    EXPECT_LT(rig.largest_change(before, moment), 1e-12);
  for (const auto moment : {density_of, energy_of})
    EXPECT_LT(rig.largest_change(before, moment, 1), 1e-12);
  EXPECT_GT(rig.largest_change(before, momentum_of, 1), 1e-3);
}

TEST_P(PlasmaCollisions, ElectronsLoseMomentumAtBraginskiisRate) {
  // tau_i/tau_e = sqrt(2 m_i/m_e) (T_i/T_e)^1.5
  const double exact = sqrt(2 * 100.) / std::pow(1.5, 1.5);
  const auto error = [&](uint32_t v, uint32_t mu) {
    return error_of_rate(with_electrons(colliding(1, 1, v, mu)), device(), momentum_of, exact, 1);
  };
  const double coarse = error(48, 16);
  const double fine = error(96, 32);
  expect_second_order(coarse, fine);
  RecordProperty("errors", testing::PrintToString(std::array{coarse, fine}));
}

TEST_P(PlasmaCollisions, MixedPrecisionDiffersByItsRounding) {
  for (const uint32_t alpha : {1U, 16U}) {
    Case given = colliding(30, alpha, 24, 8);
    const StillRig full(given, device());
    given.precision = Precision::mixed;
    const StillRig mixed(given, device());
    set_noise(full);
    set_noise(mixed);
    const std::vector<double> before = mixed.distribution();
    full.step();
    mixed.step();
    EXPECT_LT(distance(full.distribution(), mixed.distribution()), 3e-7);
    for (const auto moment : {density_of, momentum_of, energy_of})
      EXPECT_LT(mixed.largest_change(before, moment), 3e-7);
  }
}

TERCET_ON_EACH_DEVICE(PlasmaCollisions);

}  // namespace
}  // namespace tercet::plasma
