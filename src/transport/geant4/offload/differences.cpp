#include "transport/geant4/offload/differences.hpp"

#include <fmt/format.h>

#include <G4EmParameters.hh>
#include <G4GammaConversionToMuons.hh>
#include <G4StepLimiter.hh>
#include <G4UserSpecialCuts.hh>
#include <G4VMultipleScattering.hh>
#include <algorithm>

#include "transport/geant4/offload/private_members.hpp"
#include "transport/geant4/processes.hpp"
#include "transport/physics/wentzel.hpp"
#include "transport/settings.hpp"

namespace tercet::transport {
namespace {

namespace member = member_of_geant4;

constexpr std::array particles{Particle::photon, Particle::electron, Particle::positron};

/// A process that we follow, with the model that it has below an energy and the one above.
struct Followed {
  std::string_view process;
  std::string_view below;
  double energy;
  std::string_view above;
  bool optional = false;  ///< whether we follow its absence too
};

std::vector<Followed> followed_for(Particle particle) {
  if (particle == Particle::photon) {
    return {{"phot", "", 0, "LivermorePhElectric"},
            {"compt", "", 0, "Klein-Nishina", true},
            {"conv", "", 2 * electron_mass, "BetheHeitlerLPM", true},
            {"Rayl", "", 0, "LivermoreRayleigh", true}};
  }
  std::vector<Followed> all{{"msc", "UrbanMsc", wentzel_energy, "WentzelVIUni"},
                            {"CoulombScat", "", wentzel_energy, "eCoulombScattering"},
                            {"eIoni", "", 0, "MollerBhabha"},
                            {"eBrem", "eBremSB", 1e3, "eBremLPM"}};
  if (particle == Particle::positron) all.push_back({"annihil", "", 0, "eplus2gg"});
  return all;
}

bool is_limiter(const G4VProcess* process) {
  return dynamic_cast<const G4StepLimiter*>(process) != nullptr ||
         dynamic_cast<const G4UserSpecialCuts*>(process) != nullptr;
}

/// With the one that G4GammaGeneralProcess has no accessor for.
std::vector<G4VProcess*> all_processes_of(Particle particle) {
  std::vector<G4VProcess*> all = processes_of(particle);
  const G4ProcessVector& listed = *definition_of(particle)->GetProcessManager()->GetProcessList();
  for (int i = 0; std::cmp_less(i, listed.size()); ++i) {
    auto* combined = dynamic_cast<G4GammaGeneralProcess*>(listed[i]);
    if (combined != nullptr && member::muon_pairs(*combined) != nullptr)
      all.push_back(member::muon_pairs(*combined));
  }
  return all;
}

G4VEmModel* model_at(G4VProcess& process, double energy, std::size_t couple) {
  if (auto* discrete = dynamic_cast<G4VEmProcess*>(&process))
    return discrete->SelectModelForMaterial(energy, couple);
  if (auto* loss = dynamic_cast<G4VEnergyLossProcess*>(&process))
    return loss->SelectModelForMaterial(energy, couple);
  auto* scattering = dynamic_cast<G4VMultipleScattering*>(&process);
  return scattering != nullptr ? scattering->SelectModel(energy, couple) : nullptr;
}

class Inspector {
 public:
  explicit Inspector(std::span<const G4MaterialCutsCouple* const> couples) : couples_(couples) {}

  Differences inspect() && {
    inspect_parameters(*G4EmParameters::Instance());
    for (const Particle particle : particles) inspect_processes(particle);
    return std::move(found_);
  }

 private:
  template <class T>
  void expect(const char* name, T value, T ours) {
    if constexpr (std::is_enum_v<T>) {
      expect(name, static_cast<int>(value), static_cast<int>(ours));
    } else if (std::abs(1.0 * value - ours) > 1e-9 * ours) {
      found_.try_emplace(name, fmt::format("it is {}, and Tercet follows {}", value, ours));
    }
  }

  /// Those that only shape Geant4's tables are followed, since we read the tables.
  void inspect_parameters(const G4EmParameters& p) {
    expect("ApplyCuts", p.ApplyCuts(), false);
    expect("BremsstrahlungTh", p.BremsstrahlungTh(), highest_energy);
    expect("EnablePolarisation", p.EnablePolarisation(), false);
    expect("FactorForAngleLimit", p.FactorForAngleLimit(), 1.0);
    expect("FluctuationType", p.FluctuationType(), fUrbanFluctuation);
    expect("Fluo", p.Fluo(), false);
    expect("Integral", p.Integral(), true);
    expect("LPM", p.LPM(), true);
    expect("LateralDisplacementAlg96", p.LateralDisplacementAlg96(), true);
    expect("LowestElectronEnergy", p.LowestElectronEnergy(), tracking_cut);
    expect("MaxKinEnergy", p.MaxKinEnergy(), highest_energy);
    expect("MinKinEnergy", p.MinKinEnergy(), lowest_energy);
    expect("MscEnergyLimit", p.MscEnergyLimit(), double{wentzel_energy});
    expect("MscPositronCorrection", p.MscPositronCorrection(), true);
    expect("MscThetaLimit", p.MscThetaLimit(), pi);
    expect("NuclearFormfactorType", p.NuclearFormfactorType(), fExponentialNF);
    expect("PositronAtRestModelType", p.PositronAtRestModelType(), fSimplePositronium);
    expect("QuantumEntanglement", p.QuantumEntanglement(), false);
    expect("ScreeningFactor", p.ScreeningFactor(), 1.0);
    expect("UseAngularGeneratorForIonisation", p.UseAngularGeneratorForIonisation(), false);
    expect("UseCutAsFinalRange", p.UseCutAsFinalRange(), false);
    expect("UseMottCorrection", p.UseMottCorrection(), false);
  }

  void inspect_processes(Particle particle) {
    std::vector<Followed> missing = followed_for(particle);
    for (G4VProcess* process : all_processes_of(particle)) {
      const std::string& name = process->GetProcessName();
      if (const auto ours = std::ranges::find(missing, name, &Followed::process);
          ours != missing.end()) {
        inspect_models(*process, *ours);
        inspect_settings(*process);
        missing.erase(ours);
      } else if (name != "Transportation" && name != "CoupledTransportation" &&
                 process != nuclear_process(particle) && !is_limiter(process)) {
        found_.try_emplace(name,
                           fmt::format("Tercet has no such process for {}", name_of(particle)));
      }
    }
    for (const Followed& ours : missing) {
      if (ours.optional) continue;
      found_.try_emplace(std::string(ours.process),
                         fmt::format("{} lacks this process, which Tercet has", name_of(particle)));
    }
  }

  void inspect_models(G4VProcess& process, const Followed& ours) {
    for (const G4MaterialCutsCouple* couple : couples_) {
      // Eight energies in each decade, which all miss the models' limits.
      for (int i = 0; i < 96; ++i) {
        const double energy = lowest_energy * std::pow(10, (i + 0.5) / 8);
        const std::string_view expected = energy < ours.energy ? ours.below : ours.above;
        if (expected.empty()) continue;
        G4VEmModel* model = model_at(process, energy, index_of(*couple));
        if (auto* scattering = dynamic_cast<G4VMscModel*>(model)) inspect_scattering(*scattering);
        const std::string_view found = model != nullptr ? model->GetName().c_str() : "unknown";
        if (found == expected) continue;
        found_.try_emplace(
            process.GetProcessName(),
            fmt::format("its model for {:.3g} MeV in {} is {}, and Tercet's is {}", energy,
                        couple->GetMaterial()->GetName().c_str(), found, expected));
      }
    }
  }

  /// A model can have settings of its own, in place of G4EmParameters'.
  void inspect_scattering(G4VMscModel& model) {
    expect("MscStepLimitType", member::step_limit_type(model), fUseSafety);
    expect("MscRangeFactor", member::range_factor(model), 0.04);
    expect("MscSafetyFactor", member::safety_factor(model), 0.6);
    expect("MscLambdaLimit", member::lambda_limit(model), 1.0);
    // Urban's model changes the common flag from step to step.
    auto* urban = dynamic_cast<G4UrbanMscModel*>(&model);
    expect("LateralDisplacement",
           urban != nullptr ? member::urban_displaces(*urban) : member::displaces(model), true);
  }

  void inspect_settings(G4VProcess& process) {
    bool biased = false;
    if (auto* discrete = dynamic_cast<G4VEmProcess*>(&process)) {
      biased = member::discrete_biasing(*discrete) != nullptr ||
               discrete->CrossSectionBiasingFactor() != 1;
    }
    if (auto* loss = dynamic_cast<G4VEnergyLossProcess*>(&process)) {
      biased = member::loss_biasing(*loss) != nullptr || loss->CrossSectionBiasingFactor() != 1;
      if (loss->IsIonisationProcess()) inspect_continuous_loss(*loss);
    }
    if (biased) found_.try_emplace("Biasing", process.GetProcessName() + " is biased");
  }

  void inspect_continuous_loss(G4VEnergyLossProcess& loss) {
    expect("StepFunction", member::step_share(loss), 0.2);
    expect("StepFunction", member::final_range(loss), 1.0);
    expect("LinearLossLimit", member::linear_loss_limit(loss), 0.01);
    expect("LossFluctuation", member::fluctuates(loss), true);
    const std::vector<bool>* by_couple = member::fluctuates_by_couple(loss);
    for (const G4MaterialCutsCouple* couple : couples_) {
      if (by_couple != nullptr && index_of(*couple) < by_couple->size())
        expect<bool>("LossFluctuation", (*by_couple)[index_of(*couple)], true);
    }
  }

  std::span<const G4MaterialCutsCouple* const> couples_;
  Differences found_;
};

}  // namespace

Differences physics_differences(std::span<const G4MaterialCutsCouple* const> couples) {
  return Inspector(couples).inspect();
}

bool obeys_user_limits() {
  return std::ranges::any_of(particles, [](Particle particle) {
    return std::ranges::any_of(processes_of(particle), is_limiter);
  });
}

}  // namespace tercet::transport
