// Each sampler of an interaction against the model that Geant4's physics list holds for it.
#include <fmt/format.h>

#include <G4ParticleChangeForGamma.hh>
#include <G4ParticleChangeForLoss.hh>
#include <G4VEnergyLossProcess.hh>

#include "transport/geant4/processes.hpp"
#include "transport/geant4_model.hpp"
#include "transport/support.hpp"

namespace tercet::transport {
namespace {

struct Setting {
  const char* volume;
  double energy;
};

struct Channel {
  Action action;
  Particle particle;
  const char* process;
};

/// The products in our order: the incoming particle if it survives, then the secondaries.
template <class Process, class Change>
std::vector<Draw> draw_from_geant4(const Channel& channel, const Medium& medium, double energy,
                                   double cut) {
  std::size_t index = index_of(*medium.theirs);
  G4VEmModel& model = *find_process<Process>(channel.particle, channel.process)
                           .SelectModelForMaterial(energy, index);
  model.SetCurrentCouple(medium.theirs);
  const auto& change = change_of<Change>(model);
  const G4DynamicParticle incoming(definition_of(channel.particle), {0, 0, 1}, energy);
  const bool survives = yield_of(channel.action, Particle::none).first == channel.particle;
  std::vector<Draw> draws(samples);
  std::vector<G4DynamicParticle*> secondaries;
  for (Draw& draw : draws) {
    model.SampleSecondaries(&secondaries, medium.theirs, &incoming, cut, energy);
    std::size_t next = 0;
    if (survives) {
      draw[next++] =
          channel.action == Action::rayleigh ? energy : change.GetProposedKineticEnergy();
      draw[next++] = polar_angle(change.GetProposedMomentumDirection());
    }
    for (const G4DynamicParticle* secondary : secondaries) {
      draw.at(next++) = secondary->GetKineticEnergy();
      draw.at(next++) = polar_angle(secondary->GetMomentumDirection());
      delete secondary;
    }
    secondaries.clear();
  }
  return draws;
}

std::vector<Draw> draw_from_geant4(const Channel& channel, const Medium& medium, double energy) {
  const std::string_view process = channel.process;
  if (process != "eIoni" && process != "eBrem") {
    return draw_from_geant4<G4VEmProcess, G4ParticleChangeForGamma>(channel, medium, energy, 0);
  }
  const double cut = cut_in(*medium.theirs, process == "eBrem" ? idxG4GammaCut : idxG4ElectronCut);
  return draw_from_geant4<G4VEnergyLossProcess, G4ParticleChangeForLoss>(channel, medium, energy,
                                                                         cut);
}

/// Geant4 holds the angles of secondaries as cosines, which lumps the smallest ones together. It
/// makes no Compton electron under 100 eV, where we make one that stops at once.
std::vector<Draw> as_geant4_reports(Action action, std::vector<Draw> draws) {
  for (auto& [first, first_angle, second, second_angle] : draws) {
    if (action == Action::compton && second <= 1e-4) second = second_angle = 0;
    if (action == Action::pair_production) first_angle = std::acos(std::cos(first_angle));
    second_angle = std::acos(std::cos(second_angle));
  }
  return draws;
}

class Collisions : public OnEachDevice {
 protected:
  void compare(const Channel& channel, const std::vector<Setting>& settings) {
    const Model model = load_gdml(data_file("materials.gdml"));
    G4Random::setTheSeed(1);
    for (const auto& [volume, energy] : settings) {
      SCOPED_TRACE(fmt::format("{} MeV in {}", energy, volume));
      const Medium medium = medium_of(model, volume);
      const Request request{Request::Kind::collision, medium.couple, channel.particle, energy,
                            channel.action};
      const auto ours = as_geant4_reports(channel.action, draw(model, request, samples));
      const auto theirs = draw_from_geant4(channel, medium, energy);
      // Binding energies are lines, which we hold in FP32.
      const double energy_resolution =
          channel.action == Action::photoelectric ? 1e-7 : 1e-15 * energy;
      const bool two = yield_of(channel.action, Particle::none).second != Particle::none;
      for (std::size_t i = 0; i < (two ? 4U : 2U); i += 2) {
        EXPECT_TRUE(same_distribution(column(ours, i), column(theirs, i), energy_resolution))
            << "energy of product " << i / 2;
        EXPECT_TRUE(same_distribution(column(ours, i + 1), column(theirs, i + 1), 1e-12))
            << "angle of product " << i / 2;
      }
    }
  }
};

TEST_P(Collisions, Photoelectric) {
  compare({Action::photoelectric, Particle::photon, "phot"}, {{"Pb", 0.003},
                                                              {"Pb", 0.0145},
                                                              {"Pb", 0.087},
                                                              {"Pb", 0.089},
                                                              {"Pb", 0.662},
                                                              {"Pb", 30},
                                                              {"Pb", 500},
                                                              {"PbWO4", 0.011},
                                                              {"PbWO4", 0.075},
                                                              {"WATER", 0.005},
                                                              {"lAr", 0.04}});
}

TEST_P(Collisions, Compton) {
  compare({Action::compton, Particle::photon, "compt"},
          {{"WATER", 0.662}, {"Pb", 20}, {"Pb", 1e4}, {"WATER", 0.03}});
}

TEST_P(Collisions, Rayleigh) {
  compare({Action::rayleigh, Particle::photon, "Rayl"},
          {{"Pb", 0.001}, {"Pb", 0.1}, {"Pb", 1}, {"WATER", 0.02}, {"PbWO4", 0.3}, {"Be", 0.005}});
}

TEST_P(Collisions, PairProduction) {
  compare({Action::pair_production, Particle::photon, "conv"}, {{"Pb", 1.5},
                                                                {"Pb", 2.2},
                                                                {"Pb", 10},
                                                                {"Pb", 60},
                                                                {"WATER", 1000},
                                                                {"PbWO4", 2e5},
                                                                {"Pb", 1e7},
                                                                {"Pb", 1e8}});
}

TEST_P(Collisions, Moller) {
  compare({Action::moller, Particle::electron, "eIoni"},
          {{"Pb", 2.5}, {"WATER", 10}, {"AIR", 0.01}, {"lAr", 1e4}});
}

TEST_P(Collisions, Bhabha) {
  compare({Action::bhabha, Particle::positron, "eIoni"},
          {{"Pb", 1.3}, {"WATER", 10}, {"AIR", 0.01}, {"lAr", 1e4}});
}

std::vector<Setting> radiating() {
  return {{"Pb", 0.15}, {"Pb", 2},   {"WATER", 0.02}, {"PbWO4", 50}, {"lAr", 900},
          {"Pb", 1100}, {"Be", 5e3}, {"AIR", 2e4},    {"Pb", 1e4},   {"PbWO4", 1e6}};
}

TEST_P(Collisions, ElectronBremsstrahlung) {
  compare({Action::electron_bremsstrahlung, Particle::electron, "eBrem"}, radiating());
}

TEST_P(Collisions, PositronBremsstrahlung) {
  compare({Action::positron_bremsstrahlung, Particle::positron, "eBrem"}, radiating());
}

TEST_P(Collisions, AnnihilationInFlight) {
  compare({Action::annihilation, Particle::positron, "annihil"},
          {{"WATER", 0.01}, {"WATER", 1}, {"Pb", 300}});
}

TEST_P(Collisions, AnnihilationAtRestIsBackToBackAndIsotropic) {
  const Model model = load_gdml(data_file("water-cube.gdml"));
  const auto draws = draw(
      model, {Request::Kind::collision, 0, Particle::positron, 0, Action::annihilation}, samples);
  std::vector<double> isotropic;
  for (const auto& [first, first_angle, second, second_angle] : draws) {
    ASSERT_EQ(first, electron_mass);
    ASSERT_EQ(second, electron_mass);
    ASSERT_NEAR(first_angle + second_angle, pi, 1e-5);
    isotropic.push_back(std::acos(2 * G4UniformRand() - 1));
  }
  EXPECT_TRUE(same_distribution(column(draws, 1), isotropic));
}

TERCET_ON_EACH_DEVICE(Collisions);

TEST(SameDistribution, NoticesAStretchOfThreePercent) {
  Random random(1, 0);
  std::vector<double> plain(samples);
  std::vector<double> stretched(samples);
  std::ranges::generate(plain, [&] { return random.exponential(); });
  std::ranges::generate(stretched, [&] { return 1.03 * random.exponential(); });
  EXPECT_FALSE(same_distribution(plain, stretched));
}

}  // namespace
}  // namespace tercet::transport
