// What Geant4 offers no accessor for, but a tracking manager has to keep true or to check.
// private_data.hpp explains how they are reached.
#pragma once

#include <G4EventManager.hh>
#include <G4GammaGeneralProcess.hh>
#include <G4TrackingManager.hh>
#include <G4UrbanMscModel.hh>
#include <G4VEmProcess.hh>
#include <G4VEnergyLossProcess.hh>
#include <G4VMscModel.hh>

namespace tercet::transport::member_of_geant4 {

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names.
#define TERCET_EXPOSE(name, Class, member)                      \
  inline auto& name(Class& object);                             \
  template <auto Member>                                        \
  struct name##_friend {                                        \
    friend auto& name(Class& object) { return object.*Member; } \
  };                                                            \
  template struct name##_friend<&Class::member>
// NOLINTEND(bugprone-macro-parentheses)

TERCET_EXPOSE(last_track_id, G4EventManager, trackIDCounter);
TERCET_EXPOSE(abort_requested, G4EventManager, abortRequested);
TERCET_EXPOSE(trajectories, G4EventManager, trajectoryContainer);
TERCET_EXPOSE(tracked, G4TrackingManager, fpTrack);
TERCET_EXPOSE(trajectory, G4TrackingManager, fpTrajectory);
TERCET_EXPOSE(stepped, G4SteppingManager, fTrack);
TERCET_EXPOSE(stepped_volume, G4SteppingManager, fCurrentVolume);
TERCET_EXPOSE(step_status, G4SteppingManager, fStepStatus);
TERCET_EXPOSE(born_at_rest, G4SteppingManager, fN2ndariesAtRestDoIt);
TERCET_EXPOSE(born_along, G4SteppingManager, fN2ndariesAlongStepDoIt);
TERCET_EXPOSE(born_at_end, G4SteppingManager, fN2ndariesPostStepDoIt);
TERCET_EXPOSE(rules_by_particle, G4StackManager, defClassPartDef);
TERCET_EXPOSE(rules_by_status, G4StackManager, defClassTrackStatus);
TERCET_EXPOSE(default_class, G4StackManager, fDefaultClassification);
TERCET_EXPOSE(extra_stacks, G4StackManager, numberOfAdditionalWaitingStacks);
TERCET_EXPOSE(step_number, G4Track, fCurrentStepNumber);
TERCET_EXPOSE(first_in_volume, G4Step, fFirstStepInVolume);
TERCET_EXPOSE(last_in_volume, G4Step, fLastStepInVolume);

TERCET_EXPOSE(muon_pairs, G4GammaGeneralProcess, theConversionMM);
TERCET_EXPOSE(step_share, G4VEnergyLossProcess, dRoverRange);
TERCET_EXPOSE(final_range, G4VEnergyLossProcess, finalRange);
TERCET_EXPOSE(linear_loss_limit, G4VEnergyLossProcess, linLossLimit);
TERCET_EXPOSE(fluctuates, G4VEnergyLossProcess, lossFluctuationFlag);
TERCET_EXPOSE(fluctuates_by_couple, G4VEnergyLossProcess, theFluctuationFlags);
TERCET_EXPOSE(loss_biasing, G4VEnergyLossProcess, biasManager);
TERCET_EXPOSE(discrete_biasing, G4VEmProcess, biasManager);
TERCET_EXPOSE(step_limit_type, G4VMscModel, steppingAlgorithm);
TERCET_EXPOSE(range_factor, G4VMscModel, facrange);
TERCET_EXPOSE(safety_factor, G4VMscModel, facsafety);
TERCET_EXPOSE(lambda_limit, G4VMscModel, lambdalimit);
TERCET_EXPOSE(displaces, G4VMscModel, latDisplasment);
TERCET_EXPOSE(urban_displaces, G4UrbanMscModel, latDisplasmentbackup);

#undef TERCET_EXPOSE

}  // namespace tercet::transport::member_of_geant4
