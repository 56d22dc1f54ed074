// Our FP32 tables against Geant4's own look-ups, at energies off every grid.
#include <G4EmCalculator.hh>
#include <G4VEnergyLossProcess.hh>

#include "transport/geant4/processes.hpp"
#include "transport/support.hpp"

namespace tercet::transport {
namespace {

class Lookups : public testing::Test {
 protected:
  /// Calls `check(tables, medium, energy)` from 1 keV to 100 TeV in every material.
  template <class Check>
  void scan(Check check) {
    const Model model = load_gdml(data_file("materials.gdml"));
    HostMemory memory;
    const Tables tables = model.physics.tables(memory);
    Random random(1, 0);
    for (const char* volume : {"Pb", "WATER", "PbWO4", "lAr", "Be", "AIR", "Si_fine"}) {
      const Medium medium = medium_of(model, volume);
      for (int i = 0; i < 3000 && !HasFailure(); ++i) {
        const float energy = 1e-3F * std::pow(1e11F, random.uniform());
        SCOPED_TRACE(testing::Message() << energy << " MeV in " << volume);
        check(tables, medium, energy);
      }
    }
  }
};

TEST_F(Lookups, PhotonRates) {
  scan([](const Tables& tables, const Medium& medium, float energy) {
    const auto theirs = [&](const char* name) {
      return find_process<G4VEmProcess>(Particle::photon, name)
          .GetCrossSection(energy, medium.theirs);
    };
    const PhotonRates ours = tables.rates(medium.couple, energy);
    const double total = theirs("phot") + theirs("compt") + theirs("conv") + theirs("Rayl");
    EXPECT_NEAR(ours.photoelectric / theirs("phot"), 1, 3e-3);
    EXPECT_NEAR(ours.compton, theirs("compt"), 5e-4 * total);
    EXPECT_NEAR(ours.pair, theirs("conv"), 5e-4 * total);
    EXPECT_NEAR(ours.rayleigh, energy < 2 * electron_mass ? theirs("Rayl") : 0, 2e-3 * total);
  });
}

TEST_F(Lookups, ChargedRatesAndLosses) {
  scan([](const Tables& tables, const Medium& medium, float energy) {
    for (const Particle particle : {Particle::electron, Particle::positron}) {
      auto& ionisation = find_process<G4VEnergyLossProcess>(particle, "eIoni");
      auto& radiation = find_process<G4VEnergyLossProcess>(particle, "eBrem");
      const SlowingTable table = tables.slowing_in(medium.couple, particle);
      const Slowing here = table.at(energy);
      const double range = ionisation.GetRange(energy, medium.theirs);
      EXPECT_NEAR(here.range / range, 1, 3e-4);
      EXPECT_NEAR(here.stopping_power / ionisation.GetDEDX(energy, medium.theirs), 1, 3e-4);
      EXPECT_NEAR(table.energy_at(here.range) / energy, 1, 2e-6);
      const double left = energy - mean_loss(table, here, energy, 0.3F * here.range);
      EXPECT_NEAR(ionisation.GetRange(left, medium.theirs) / range, 0.7, 3e-4);

      // Near a threshold a rate is small and bent, so judge it by the interactions in one range.
      const ChargedRates ours = tables.rates(medium.couple, particle, energy);
      const double allowed = 1e-3 * (here.trial_rate + 1 / range);
      EXPECT_NEAR(ours.bremsstrahlung, radiation.GetLambda(energy, medium.theirs), allowed);
      EXPECT_NEAR(ours.ionisation, ionisation.GetLambda(energy, medium.theirs), allowed);
      const ChargedRates lower = tables.rates(medium.couple, particle, 0.82F * energy);
      EXPECT_LE(lower.bremsstrahlung + lower.ionisation + lower.annihilation,
                1.001 * here.trial_rate);
    }
  });
}

}  // namespace
}  // namespace tercet::transport
