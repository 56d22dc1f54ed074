// The distributions that thermostats and barostats sample, against statistical mechanics.
#include <algorithm>
#include <span>

#include "md/support.hpp"

namespace tercet::md {
namespace {

/// The distribution function of a gamma variate, from the series of the incomplete gamma function.
double gamma_cdf(double shape, double x) {
  double term = exp(shape * log(x) - x - std::lgamma(shape + 1));
  double sum = 0;
  for (int n = 1; n < 1000; ++n) {
    sum += term;
    term *= x / (shape + n);
  }
  return sum;
}

/// How far correlated samples are from a gamma distribution: the largest error, in standard errors,
/// of their shares below five of its quantiles. The errors come from 40 blocks.
double departure_from_gamma(const std::vector<double>& samples, double shape) {
  constexpr std::size_t blocks = 40;
  const std::size_t length = samples.size() / blocks;
  double worst = 0;
  for (const double quantile : {0.05, 0.25, 0.5, 0.75, 0.95}) {
    double sum = 0;
    double squares = 0;
    for (std::size_t block = 0; block < blocks; ++block) {
      const auto below =
          std::ranges::count_if(std::span(samples).subspan(block * length, length),
                                [&](double x) { return gamma_cdf(shape, x) < quantile; });
      const double excess = static_cast<double>(below) / static_cast<double>(length) - quantile;
      sum += excess;
      squares += excess * excess;
    }
    const double error =
        sqrt(std::max(squares - sum * sum / blocks, 1e-12) / (blocks - 1) / blocks);
    worst = std::max(worst, abs(sum) / blocks / error);
  }
  return worst;
}

constexpr double plausible = 4.5;

class Ensembles : public MdTest {
 protected:
  static Case coupled(Case made, EnsembleKind kind, Coupling coupling) {
    const double time = 20 * made.settings.timestep;
    made.settings.ensemble = {.kind = kind,
                              .coupling = coupling,
                              .temperature = made.settings.ensemble.temperature,
                              .pressure = scalar_matrix(0.5 * katm),
                              .thermostat_time = time,
                              .barostat_time = 10 * time,
                              .thermostat_friction = 1 / time,
                              .barostat_friction = 0.05 / time,
                              .softness = 0.3,
                              .freedom = CellFreedom::lengths};
    made.settings.precision = Precision::mixed;
    return made;
  }

  template <class Value>
  std::vector<double> sample(const Case& given, uint64_t count, Value value) {
    Simulation simulation = start(given);
    std::vector<double> values;
    for (uint64_t k = 0; k < count; ++k) {
      simulation.advance_to(1000 + 10 * k);
      values.push_back(value(simulation.sample()));
    }
    return values;
  }

  /// In the canonical ensemble, K / kT is a gamma variate of shape f / 2.
  double kinetic_departure(const Case& given, int freedom, uint64_t count = 2000) {
    const double kt = boltzmann * given.settings.ensemble.temperature;
    return departure_from_gamma(
        sample(given, count, [&](const Sample& s) { return (s.kinetic + s.rotational) / kt; }),
        freedom / 2.);
  }

  /// A crystal, which keeps its shape under a barostat.
  static Case solid() {
    Case made = argon(3);
    made.system.configuration.cell = scalar_matrix(16.2);
    made.positions().clear();
    for (int k = 0; k < 216; ++k) {
      const Vec3<int> at{k % 6, k / 6 % 6, k / 36};
      if ((at.x + at.y + at.z) % 2 == 0) made.positions().push_back(2.7 * at.as<double>());
    }
    made.molecule().copies = 108;
    made.set_cutoff(6);
    made.settings.ensemble.temperature = 50;
    return made;
  }
};
TERCET_ON_EACH_DEVICE(Ensembles);

TEST_P(Ensembles, CanonicalThermostatsGiveTheKineticEnergyDistribution) {
  for (const Coupling coupling : {Coupling::hoover, Coupling::langevin, Coupling::andersen}) {
    SCOPED_TRACE(static_cast<int>(coupling));
    const Case made = coupled(argon(3), EnsembleKind::nvt, coupling);
    EXPECT_LT(kinetic_departure(made, 78, 6000), plausible);
  }
}

TEST_P(Ensembles, TheyDoSoWithConstraintsAndRigidBodies) {
  for (const Coupling coupling : {Coupling::hoover, Coupling::langevin, Coupling::andersen}) {
    for (const Held held : {Held::by_triangle, Held::as_body}) {
      SCOPED_TRACE(testing::Message()
                   << static_cast<int>(coupling) << ' ' << static_cast<int>(held));
      EXPECT_LT(kinetic_departure(coupled(water(3, held), EnsembleKind::nvt, coupling), 159),
                plausible);
    }
  }
}

TEST_P(Ensembles, TheyDoSoUnderABarostat) {
  for (const Coupling coupling : {Coupling::hoover, Coupling::mtk, Coupling::langevin}) {
    for (const EnsembleKind kind : {EnsembleKind::npt, EnsembleKind::nst}) {
      SCOPED_TRACE(testing::Message()
                   << static_cast<int>(coupling) << ' ' << static_cast<int>(kind));
      EXPECT_LT(kinetic_departure(coupled(solid(), kind, coupling), 321), plausible);
    }
  }
}

TEST_P(Ensembles, TheTestRejectsBerendsenAndAMiscountOfFreedom) {
  EXPECT_GT(kinetic_departure(coupled(argon(3), EnsembleKind::nvt, Coupling::berendsen), 78),
            2 * plausible);
  EXPECT_GT(kinetic_departure(coupled(argon(3), EnsembleKind::nvt, Coupling::langevin), 81, 6000),
            plausible);
}

TEST_P(Ensembles, EvansHoldsTheKineticEnergy) {
  for (const Case& made : {argon(4), water(3, Held::as_body)}) {
    const auto temperatures = sample(coupled(made, EnsembleKind::nvt, Coupling::evans), 20,
                                     [](const Sample& s) { return s.temperature; });
    const auto [least, most] = std::ranges::minmax(temperatures);
    EXPECT_LT(most - least, 0.01 * most);
  }
}

/// With its momentum fixed, N - 1 atoms of an ideal gas push on the cell, and its volume has the
/// density V^(N - 1) exp(-P V / kT).
TEST_P(Ensembles, LangevinBarostatGivesTheVolumeDistributionOfAnIdealGas) {
  for (const EnsembleKind kind : {EnsembleKind::npt, EnsembleKind::nst}) {
    Case made = coupled(argon(2), kind, Coupling::langevin);
    const double kt = boltzmann * 120;
    const double pressure = 8 * kt / 1e6;
    made.system.field.vdw.clear();
    made.system.configuration.cell = scalar_matrix(100);
    made.settings.ensemble.pressure = scalar_matrix(pressure);
    made.settings.ensemble.barostat_friction = 1;
    made.settings.ensemble.freedom = CellFreedom::height;
    const auto volumes =
        sample(made, 8000, [&](const Sample& s) { return pressure * s.volume() / kt; });
    EXPECT_LT(departure_from_gamma(volumes, 8), plausible);
    EXPECT_GT(departure_from_gamma(volumes, 9), plausible);
  }
}

TEST_P(Ensembles, BarostatsReachTheirPressureTensor) {
  for (const Coupling coupling :
       {Coupling::berendsen, Coupling::hoover, Coupling::mtk, Coupling::langevin}) {
    SCOPED_TRACE(static_cast<int>(coupling));
    Case made = coupled(solid(), EnsembleKind::nst, coupling);
    made.system.field.vdw[0].parameters[0] *= 4;  // or it would slip
    made.settings.ensemble.freedom = CellFreedom::all;
    made.settings.ensemble.pressure = katm * Mat3d{{1, 0.15, 0}, {0.15, 1.2, 0}, {0, 0, 0.9}};
    Mat3d sum{};
    sample(made, 600, [&](const Sample& s) { return trace(sum = sum + s.pressure); });
    const Mat3d error = 1 / katm * (1. / 600 * sum - made.settings.ensemble.pressure);
    EXPECT_LT(rms({error.x, error.y, error.z}), 0.03);
  }
}

}  // namespace
}  // namespace tercet::md
