// Geant4's models keep their atomic data in private static members, with no accessors. The data may
// be used only within Geant4, so we read it where Geant4 has put it and never open its files.
// An explicit instantiation may name a private member ([temp.spec.general]); a Geant4 that renames
// one of these fails to compile here.
#pragma once

#include <G4LivermorePhotoElectricModel.hh>
#include <G4RayleighAngularGenerator.hh>
#include <G4SeltzerBergerModel.hh>

namespace tercet::transport::held_by_geant4 {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a name and a qualified name.
#define TERCET_EXPOSE(name, member)                \
  inline const auto& name();                       \
  template <auto* Address>                         \
  struct name##_friend {                           \
    friend const auto& name() { return *Address; } \
  };                                               \
  template struct name##_friend<&member>
// NOLINTEND(bugprone-macro-parentheses)

TERCET_EXPOSE(seltzer_berger, G4SeltzerBergerModel::gSBDCSData);

TERCET_EXPOSE(shell_counts, G4LivermorePhotoElectricModel::fNShellsUsed);
TERCET_EXPOSE(shell_tables, G4LivermorePhotoElectricModel::fCrossSection);
TERCET_EXPOSE(totals_below_k_edge, G4LivermorePhotoElectricModel::fCrossSectionLE);
TERCET_EXPOSE(shell_fits_low, G4LivermorePhotoElectricModel::fParamLow);
TERCET_EXPOSE(shell_fits_high, G4LivermorePhotoElectricModel::fParamHigh);

TERCET_EXPOSE(form_weight_0, G4RayleighAngularGenerator::PP0);
TERCET_EXPOSE(form_weight_1, G4RayleighAngularGenerator::PP1);
TERCET_EXPOSE(form_weight_2, G4RayleighAngularGenerator::PP2);
TERCET_EXPOSE(form_scale_0, G4RayleighAngularGenerator::PP3);
TERCET_EXPOSE(form_scale_1, G4RayleighAngularGenerator::PP4);
TERCET_EXPOSE(form_scale_2, G4RayleighAngularGenerator::PP5);
TERCET_EXPOSE(form_power_0, G4RayleighAngularGenerator::PP6);
TERCET_EXPOSE(form_power_1, G4RayleighAngularGenerator::PP7);
TERCET_EXPOSE(form_power_2, G4RayleighAngularGenerator::PP8);

#undef TERCET_EXPOSE

}  // namespace tercet::transport::held_by_geant4
