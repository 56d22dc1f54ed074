#pragma once

#include <G4Electron.hh>
#include <G4Gamma.hh>
#include <G4GammaGeneralProcess.hh>
#include <G4Positron.hh>
#include <G4ProcessManager.hh>
#include <G4ProductionCutsTable.hh>
#include <stdexcept>
#include <utility>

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

/// A process of the live physics list. Those of photons may be inside a combined one.
template <class Process>
Process& find_process(Particle particle, const std::string& name) {
  const G4ProcessVector& all = *definition_of(particle)->GetProcessManager()->GetProcessList();
  for (int i = 0; std::cmp_less(i, all.size()); ++i) {
    G4VProcess* process = all[i];
    if (auto* combined = dynamic_cast<G4GammaGeneralProcess*>(process)) {
      process = combined->GetEmProcess(name);
    }
    if (process != nullptr && process->GetProcessName() == name)
      return dynamic_cast<Process&>(*process);
  }
  throw std::runtime_error("Geant4's physics list has no process '" + name + "'");
}

}  // namespace tercet::transport
