// Whole runs against conservation of energy and against Geant4.
#include <fstream>
#include <nlohmann/json.hpp>

#include "geant4_peer.hpp"
#include "transport/support.hpp"

namespace tercet::transport {
namespace {

constexpr Vec3d along_x{1, 0, 0};

void expect_balance(const Results& results) {
  const Gun& gun = results.settings.gun;
  for (const EventTally& event : results.events) {
    const auto annihilated =
        static_cast<double>((gun.particle == Particle::positron ? 1 : 0) - event.positrons_lost);
    ASSERT_NEAR(results.mev(event.deposit + event.escaped + event.killed),
                gun.energy + 2 * electron_mass * annihilated, 1e-6 * gun.energy)
        << name_of(gun.particle) << " of " << gun.energy << " MeV";
  }
  double in_volumes = 0;
  double in_depth = 0;
  for (const auto& volume : results.volumes) in_volumes += volume.value.mean;
  for (const auto& bin : results.depth) in_depth += bin.mean;
  EXPECT_NEAR(in_volumes, results.deposit.mean, 1e-12 * results.deposit.mean);
  EXPECT_NEAR(in_depth, results.deposit.mean, 1e-12 * results.deposit.mean);
}

struct Histogram {
  std::vector<double> mean, error;
  double low, high;
  uint32_t events;

  explicit Histogram(const char* name) {
    const auto all = nlohmann::json::parse(std::ifstream(data_file("geant4-histograms.json")));
    all[name]["mean"].get_to(mean);
    all[name]["se"].get_to(error);
    all[name]["lo"].get_to(low);
    all[name]["hi"].get_to(high);
    all[name]["events"].get_to(events);
  }

  /// Compares the share of events in each bin. `value` is negative for an event that is left out.
  template <class Value>
  [[nodiscard]] testing::AssertionResult matches(const Results& results, Value value) const {
    std::vector<double> ours(mean.size());
    for (const EventTally& event : results.events) {
      const double bin = (value(event) - low) / (high - low) * static_cast<double>(ours.size());
      if (bin >= 0 && bin < static_cast<double>(ours.size())) ++ours[static_cast<std::size_t>(bin)];
    }
    double sum = 0;
    for (std::size_t i = 0; i < ours.size(); ++i) {
      const double theirs = mean[i] * events;
      sum += square(ours[i] - theirs) / std::max((ours[i] + theirs) * (1 - mean[i]), 1.0);
    }
    std::cout << "chi-square " << sum << " in " << ours.size() << " bins\n";
    return plausible_chi_square(sum, ours.size());
  }
};

using Showers = OnEachDevice;

TEST_P(Showers, EveryEventConservesEnergy) {
  for (const char* file : {"solids.gdml", "barrel.gdml"}) {
    const Model model = load_gdml(data_file(file));
    for (const Particle particle : {Particle::electron, Particle::positron, Particle::photon}) {
      for (const auto& [energy, events] :
           {std::pair{1e-4, 200U}, {0.01, 500U}, {1.03, 2000U}, {30.0, 1000U}, {1e3, 100U}}) {
        expect_balance(run(
            model, {.gun = {particle, energy, {0, 0, -54}}, .field = {1, 0, 3}, .events = events},
            device()));
      }
    }
  }
}

TEST_P(Showers, ConserveEnergyAt100GeVAnd1TeV) {
  const Model model = load_gdml(data_file("testem3.gdml"));
  for (const Particle particle : {Particle::electron, Particle::positron, Particle::photon}) {
    for (const auto& [energy, events] : {std::pair{1e5, 4U}, {1e6, 2U}}) {
      const Results results = run(
          model, {.gun = {particle, energy, {-220, 0, 0}, along_x}, .events = events}, device());
      expect_balance(results);
      EXPECT_GT(results.deposit.mean, 0.8 * energy);
    }
  }
}

TEST_P(Showers, GoldFoilAngles) {
  const Histogram geant4("gold_foil_exit_angle");
  const Results results = run(
      load_gdml(data_file("gold-foil.gdml")),
      {.gun = {Particle::electron, 15, {-1, 0, 0}, along_x}, .events = geant4.events}, device());
  EXPECT_TRUE(geant4.matches(results, [](const EventTally& event) {
    return event.primary_exits != 0 ? event.exit_angle * 180 / pi : -1;
  }));
}

TEST_P(Showers, SodiumIodideSpectrum) {
  const Histogram geant4("nai_spectrum");
  const Results results =
      run(load_gdml(data_file("nai-crystal.gdml")),
          {.gun = {Particle::photon, 0.662, {0, 0, -50}, Vec3d{0, 0, 1}}, .events = geant4.events},
          device());
  EXPECT_TRUE(geant4.matches(results, [&](const EventTally& event) {
    return event.deposit > 0 ? results.mev(event.deposit) : -1;
  }));
}

TEST_P(Showers, DepthProfileInWater) {
  const Histogram geant4("water_depth");
  const auto bins = static_cast<uint32_t>(geant4.mean.size());
  const Results results = run(load_gdml(data_file("water-cube.gdml")),
                              {.gun = {Particle::positron, 10, {-1, 0, 0}, along_x},
                               .events = geant4.events,
                               .depth = DepthAxis{bins, geant4.low + 1, geant4.high + 1}},
                              device());
  for (uint32_t i = 0; i < bins; ++i) {
    const Estimate ours = results.depth[i + 1];
    EXPECT_NEAR(ours.mean, geant4.mean[i], 4.5 * std::hypot(ours.error, geant4.error[i]))
        << "bin " << i;
    EXPECT_NEAR(ours.error / geant4.error[i], 1, 0.25) << "bin " << i;
  }
}

// Steps here are cut short by scattering, and a 2 % error in the interaction rate shows.
TEST_P(Showers, ElectronsThroughLeadPlates) {
  const Histogram geant4("first_layers");
  const Results results = run(
      load_gdml(data_file("testem3.gdml")),
      {.gun = {Particle::electron, 10, {-220, 0, 0}, Vec3d{1, 0.5, 0}}, .events = geant4.events},
      device());
  for (std::size_t i = 0; i < geant4.mean.size(); ++i) {
    const auto& [name, ours] = results.volumes[i];
    EXPECT_NEAR(ours.mean, geant4.mean[i], 4.5 * std::hypot(ours.error, geant4.error[i])) << name;
  }
}

TEST_P(Showers, AgreeWithGeant4InEveryKindOfVolume) {
  for (const auto& [file, tesla] : {std::pair{"solids.gdml", 0.0}, {"hierarchy.gdml", 2.0}}) {
    const Model model = load_gdml(data_file(file));
    Settings settings{
        .gun = {Particle::electron, 60, {54, 3, 1}}, .field = {0, tesla, 0}, .events = 40'000};
    const PeerResults geant4 = run_geant4(settings);
    settings.events *= 2;
    const Results results = run(model, settings, device());
    for (const auto& [name, ours] : results.volumes) {
      const Estimate theirs = geant4.volumes.at(name);
      EXPECT_NEAR(ours.mean, theirs.mean, 4.5 * std::hypot(ours.error, theirs.error) + 1e-9)
          << name << " in " << file;
    }
    EXPECT_TRUE(results.kills.empty());
  }
}

TEST_P(Showers, NoTrackSticksOnABarrelInAStrongField) {
  const Results results =
      run(load_gdml(data_file("barrel.gdml")),
          {.gun = {Particle::electron, 1000, {0, 0, 0}}, .field = {0, 0, 3.8}, .events = 2000},
          device());
  for (const Kills& kills : results.kills) EXPECT_EQ(kills.fault, Fault::looping) << kills.volume;
  EXPECT_LT(results.killed.mean, 0.01);
}

TERCET_ON_EACH_DEVICE(Showers);

}  // namespace
}  // namespace tercet::transport
