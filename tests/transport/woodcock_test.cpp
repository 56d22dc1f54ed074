// Woodcock tracking against the exact attenuation law, and against tracking by boundaries.
#include "transport/support.hpp"

namespace tercet::transport {
namespace {

/// So cheap that photons hop through the whole world, at all but the lowest energies.
constexpr double eager_hop_cost = 0.02;

std::vector<std::string> envelopes_in(const char* file) {
  const Model model = load_gdml(data_file(file));
  std::vector<std::string> names;
  names.reserve(model.envelopes.labels.size());
  for (const uint32_t label : model.envelopes.labels) names.push_back(model.labels[label].name);
  return names;
}

TEST(WoodcockRule, TakesThinLayersAndLeavesBulkAndSoftPhotons) {
  EXPECT_EQ(envelopes_in("testem3.gdml"), std::vector<std::string>{"world"});
  EXPECT_TRUE(envelopes_in("simple-cms.gdml").empty());
  EXPECT_TRUE(envelopes_in("testem15.gdml").empty());
  const Model model = load_gdml(data_file("testem3.gdml"));
  EXPECT_EQ(model.envelopes.bounds[EnergyGrid::cell(0.1F).index], 0);
  EXPECT_GT(model.envelopes.bounds[EnergyGrid::cell(1000).index], 0);
}

TEST(WoodcockRule, BoundsEveryRateClosely) {
  const Model model = load_gdml(data_file("materials.gdml"));
  HostMemory memory;
  const Tables tables = model.physics.tables(memory);
  std::vector<float> energies;
  for (const EdgePoint& point : model.physics.edge_points) {
    if (point.energy < highest_energy)
      energies.insert(energies.end(), {point.energy, std::nextafter(point.energy, 0.F)});
  }
  Random random(1, 0);
  for (int n = 0; n < 100'000; ++n)
    energies.push_back(std::exp2(mix(-15.F, 26.F, random.uniform())));
  for (uint32_t couple = 0; couple < model.physics.couples.size(); ++couple) {
    for (const float energy : energies) {
      const float bound = tables.photon_rate_bound(couple, EnergyGrid::cell(energy).index);
      const float rate = tables.rates(couple, energy).total();
      ASSERT_GE(bound, rate) << energy << " MeV in couple " << couple;
      ASSERT_TRUE(energy < 0.2 || bound < 1.1 * rate) << energy << " MeV in couple " << couple;
    }
  }
}

using Woodcock = OnEachDevice;

TEST_P(Woodcock, PhotonsPassThroughLayersByTheExponentialLaw) {
  const Model model = load_gdml(data_file("testem3.gdml"));
  HostMemory memory;
  const Tables tables = model.physics.tables(memory);
  const auto rate_in = [&](const char* volume) {
    return tables.rates(medium_of(model, volume).couple, 3).total();
  };
  // Outwards through the first 12 layers, from the gap behind them, and back in through 12 others.
  const double passing = exp(-12 * (2.3 * rate_in("absorber_00") + 5.7 * rate_in("gap_00")));
  for (const double side : {-1., 1.}) {
    const Results results = run(
        model,
        {.gun = {Particle::photon, 3, {104 * side, 0, 0}, Vec3d{side, 0, 0}}, .events = 200'000},
        device());
    const auto untouched =
        static_cast<double>(std::ranges::count_if(results.events, [](const EventTally& event) {
          return event.deposit == 0 && event.primary_exits == 1;
        }));
    EXPECT_NEAR(untouched / 200'000, passing, 4.5 * sqrt(passing * (1 - passing) / 200'000));
  }
}

TEST_P(Woodcock, GivesTheDepositsOfTrackingByBoundaries) {
  for (const char* file : {"solids.gdml", "hierarchy.gdml", "barrel.gdml", "testem3.gdml"}) {
    Model model = load_gdml(data_file(file));
    Settings settings{
        .gun = {Particle::photon, 4, {54, 3, 1}}, .events = 100'000, .woodcock = false};
    const Results walking = run(model, settings, device());
    settings.woodcock = true;
    for (const double cost : {usual_hop_cost, eager_hop_cost}) {
      model.envelopes = choose_envelopes(model.geometry, model.physics, cost);
      ++settings.seed;
      const Results hopping = run(model, settings, device());
      EXPECT_TRUE(hopping.kills.empty());
      for (std::size_t k = 0; k < walking.volumes.size(); ++k) {
        const auto& [name, expected] = walking.volumes[k];
        const Estimate found = hopping.volumes[k].value;
        // Too few photons reach the others for their errors to be known.
        if (expected.mean < 1e-3) continue;
        EXPECT_NEAR(found.mean, expected.mean, 4.5 * std::hypot(found.error, expected.error))
            << name << " in " << file;
      }
    }
    EXPECT_FALSE(model.envelopes.labels.empty()) << file;
  }
}

TERCET_ON_EACH_DEVICE(Woodcock);

}  // namespace
}  // namespace tercet::transport
