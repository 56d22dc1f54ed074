#include "transport/geant4/import_physics.hpp"

#include <G4EmParameters.hh>
#include <G4LPMFunction.hh>
#include <G4PhysicalConstants.hh>
#include <G4VEnergyLossProcess.hh>
#include <G4VMscModel.hh>
#include <G4VMultipleScattering.hh>
#include <algorithm>
#include <map>

#include "core/errors.hpp"
#include "transport/geant4/import_elements.hpp"
#include "transport/geant4/processes.hpp"

namespace tercet::transport {
namespace {

float single(double value) { return static_cast<float>(value); }

double never(double /*energy*/) { return 0; }

/// Zero if the physics list lacks the process.
Curve rate_of(Particle particle, const char* name, const G4MaterialCutsCouple& couple) {
  auto* process = process_if_any<G4VEmProcess>(particle, name);
  if (process == nullptr) return never;
  return [process, couple = &couple](double energy) {
    return process->GetCrossSection(std::clamp(energy, lowest_energy, highest_energy), couple);
  };
}

Curve nuclear_rate(Particle particle, const G4MaterialCutsCouple& couple) {
  G4HadronicProcess* process = nuclear_process(particle);
  if (process == nullptr) return never;
  return [=, material = couple.GetMaterial()](double energy) {
    if (energy < 2 * electron_mass) return 0.0;
    const G4DynamicParticle incoming(definition_of(particle), {0, 0, 1}, energy);
    return process->CrossSectionFactor() *
           process->GetCrossSectionDataStore()->ComputeCrossSection(&incoming, material);
  };
}

/// Of the scattering model that Geant4 has at each energy.
Curve transport_rate(Particle particle, const G4MaterialCutsCouple& couple) {
  auto* process = &find_process<G4VMultipleScattering>(particle, "msc");
  return [process, definition = definition_of(particle), couple = &couple](double energy) {
    auto& model = dynamic_cast<G4VMscModel&>(*process->SelectModel(energy, index_of(*couple)));
    model.SetCurrentCouple(couple);
    return 1 / model.GetTransportMeanFreePath(definition, energy);
  };
}

ChargedCurves charged_curves(Particle particle, const G4MaterialCutsCouple& couple) {
  auto* ionisation = &find_process<G4VEnergyLossProcess>(particle, "eIoni");
  auto* radiation = &find_process<G4VEnergyLossProcess>(particle, "eBrem");
  const G4MaterialCutsCouple* c = &couple;
  return {
      .range = [=](double energy) { return ionisation->GetRange(energy, c); },
      .stopping_power = [=](double energy) { return ionisation->GetDEDX(energy, c); },
      .transport_rate = transport_rate(particle, couple),
      .bremsstrahlung = [=](double energy) { return radiation->GetLambda(energy, c); },
      .ionisation = [=](double energy) { return ionisation->GetLambda(energy, c); },
      .annihilation = rate_of(particle, "annihil", couple),
      .nuclear = nuclear_rate(particle, couple),
  };
}

/// What each element of a couple adds to the rate of a process.
template <class Process>
std::vector<Curve> target_weights(Particle particle, const char* name,
                                  const G4MaterialCutsCouple& couple, double cut) {
  auto* process = process_if_any<Process>(particle, name);
  const G4Material* material = couple.GetMaterial();
  if (process == nullptr) return {material->GetNumberOfElements(), never};
  std::vector<Curve> weights;
  for (const G4Element* element : *material->GetElementVector()) {
    const double atoms = material->GetVecNbOfAtomsPerVolume()[weights.size()];
    weights.emplace_back([=, couple = &couple](double energy) {
      std::size_t index = index_of(*couple);
      G4VEmModel* model = process->SelectModelForMaterial(energy, index);
      model->SetCurrentCouple(couple);
      model->SetupForMaterial(definition_of(particle), material, energy);
      return atoms * model->ComputeCrossSectionPerAtom(definition_of(particle), element, energy,
                                                       cut, energy);
    });
  }
  return weights;
}

ModelAtom model_atom(const G4IonisParamMat& p) {
  return {single(p.GetMeanExcitationEnergy()),
          single(p.GetLogMeanExcEnergy()),
          {single(p.GetF1fluct()), single(p.GetF2fluct())},
          {single(p.GetEnergy1fluct()), single(p.GetEnergy2fluct())},
          {single(p.GetLogEnergy1fluct()), single(p.GetLogEnergy2fluct())}};
}

class Importer {
 public:
  Physics import(std::span<const G4MaterialCutsCouple* const> couples) && {
    for (const G4MaterialCutsCouple* couple : couples) {
      try {
        add(*couple);
      } catch (const InputError& error) {
        throw InputError("material '" + couple->GetMaterial()->GetName() + "': " + error.what());
      }
    }
    for (int i = 0; i < migdal_points; ++i) {
      double g = 0;
      double phi = 0;
      G4LPMFunction::GetLPMFunctions(g, phi, i / 20.0);
      physics_.migdal.push_back({single(g), single(phi)});
    }
    if (!G4EmParameters::Instance()->GeneralProcessActive()) physics_.rayleigh_end = 1e30F;
    return std::move(physics_);
  }

 private:
  void add(const G4MaterialCutsCouple& couple) {
    const G4Material& material = *couple.GetMaterial();
    physics_.couples.push_back({
        .photon_cut = single(cut_in(couple, idxG4GammaCut)),
        .electron_cut = single(cut_in(couple, idxG4ElectronCut)),
        .inverse_radiation_length = single(1 / material.GetRadlen()),
        .plasma_ratio =
            single(4 * pi * CLHEP::classic_electr_radius * material.GetElectronDensity() *
                   square(CLHEP::electron_Compton_length)),
        .lpm_energy = single(material.GetRadlen() * CLHEP::fine_structure_const *
                             square(electron_mass) / (4 * pi * CLHEP::hbarc)),
        .photoelectric = physics_.add_edge_table(rate_of(Particle::photon, "phot", couple)),
        .components = add_components(material),
        .target_shares = add_target_shares(couple),
        .urban = fit_urban(material.GetIonisation()->GetZeffective()),
        .atom = model_atom(*material.GetIonisation()),
        .rutherford = single(2 * pi * square(electron_mass * CLHEP::classic_electr_radius) *
                             material.GetTotNbOfAtomsPerVolume()),
        .nuclear_onset =
            single(square(CLHEP::hbarc / CLHEP::fermi) / 2 * material.GetIonisation()->GetInvA23()),
    });
    physics_.add_charged(charged_curves(Particle::positron, couple));
    physics_.add_charged(charged_curves(Particle::electron, couple));
    physics_.add_photon(
        rate_of(Particle::photon, "compt", couple), rate_of(Particle::photon, "conv", couple),
        rate_of(Particle::photon, "Rayl", couple), nuclear_rate(Particle::photon, couple));
  }

  Slice add_components(const G4Material& material) {
    Slice components{static_cast<uint32_t>(physics_.components.size())};
    for (const G4Element* element : *material.GetElementVector()) {
      if (!elements_.contains(element->GetZ()))
        elements_[element->GetZ()] = import_element(*element, physics_);
      const double atoms = material.GetVecNbOfAtomsPerVolume()[components.count++];
      physics_.components.push_back(
          {elements_[element->GetZ()], single(atoms / material.GetTotNbOfAtomsPerVolume())});
    }
    return components;
  }

  /// In the order of Target.
  uint32_t add_target_shares(const G4MaterialCutsCouple& couple) {
    const uint32_t first = physics_.next_number();
    for (const Particle lepton : {Particle::positron, Particle::electron}) {
      physics_.add_target_shares(target_weights<G4VEnergyLossProcess>(
          lepton, "eBrem", couple, cut_in(couple, idxG4GammaCut)));
    }
    for (const char* name : {"conv", "Rayl"}) {
      physics_.add_target_shares(target_weights<G4VEmProcess>(Particle::photon, name, couple, 0));
    }
    return first;
  }

  Physics physics_;
  std::map<double, uint32_t> elements_;  ///< by Z
};

}  // namespace

Physics import_physics(std::span<const G4MaterialCutsCouple* const> couples) {
  return Importer().import(couples);
}

}  // namespace tercet::transport
