#pragma once

#include <G4Electron.hh>
#include <G4Gamma.hh>
#include <G4GammaGeneralProcess.hh>
#include <G4HadronicProcess.hh>
#include <G4Positron.hh>
#include <G4ProcessManager.hh>
#include <G4ProductionCutsTable.hh>
#include <array>
#include <stdexcept>
#include <utility>
#include <vector>

#include "transport/physics/particle.hpp"

namespace tercet::transport {

inline G4ParticleDefinition* definition_of(Particle particle) {
  if (particle == Particle::photon) return G4Gamma::Definition();
  if (particle == Particle::electron) return G4Electron::Definition();
  return G4Positron::Definition();
}

inline std::size_t index_of(const G4MaterialCutsCouple& couple) {
  return static_cast<std::size_t>(couple.GetIndex());
}

/// The energy below which a secondary is not made.
inline double cut_in(const G4MaterialCutsCouple& couple, G4ProductionCutsIndex secondary) {
  const auto* table = G4ProductionCutsTable::GetProductionCutsTable();
  return (*table->GetEnergyCutsVector(secondary))[index_of(couple)];
}

/// The live physics list's active processes for a particle, with a combined one taken apart.
inline std::vector<G4VProcess*> processes_of(Particle particle) {
  const G4ProcessManager& manager = *definition_of(particle)->GetProcessManager();
  const G4ProcessVector& listed = *manager.GetProcessList();
  std::vector<G4VProcess*> all;
  for (int i = 0; std::cmp_less(i, listed.size()); ++i) {
    if (!manager.GetProcessActivation(i)) continue;
    auto* combined = dynamic_cast<G4GammaGeneralProcess*>(listed[i]);
    if (combined == nullptr) {
      all.push_back(listed[i]);
      continue;
    }
    for (const char* name : {"phot", "compt", "conv", "Rayl"})
      all.push_back(combined->GetEmProcess(name));
    all.push_back(combined->GetGammaNuclear());
  }
  std::erase(all, nullptr);
  return all;
}

/// Null if there is none of that name and kind.
template <class Process>
Process* process_if_any(Particle particle, const std::string& name) {
  for (G4VProcess* process : processes_of(particle)) {
    if (process->GetProcessName() == name) return dynamic_cast<Process*>(process);
  }
  return nullptr;
}

template <class Process>
Process& find_process(Particle particle, const std::string& name) {
  if (auto* process = process_if_any<Process>(particle, name)) return *process;
  throw std::runtime_error("Geant4's physics list has no process '" + name + "'");
}

/// The gamma- or electro-nuclear process, if the list has one.
inline G4HadronicProcess* nuclear_process(Particle particle) {
  constexpr std::array names{"positronNuclear", "electronNuclear", "photonNuclear"};
  return process_if_any<G4HadronicProcess>(particle, names.at(static_cast<std::size_t>(particle)));
}

}  // namespace tercet::transport
