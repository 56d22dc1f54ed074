#include "md/workspace.hpp"

#include "md/replicate.hpp"

namespace tercet::md {

Rules rules_of(const Model& model, double skin) {
  const Settings& settings = model.settings;
  return {.ensemble = settings.ensemble,
          .freedom = model.freedom,
          .moving_mass = model.moving_mass,
          .seed = settings.seed,
          .force_cap = settings.equilibration.force_cap,
          .limits = settings.variable_timestep.value_or(VariableTimestep{}),
          .list_radius = settings.interactions.cutoff + skin,
          .tail_times_volume = model.tail_times_volume};
}

State make_spare(Memory& memory, const State& state) {
  State spare = state;
  spare.globals = memory.allocate<Globals>(1);
  spare.positions = spare.drifted_positions = memory.allocate<Vec3d>(state.atoms);
  spare.velocities = spare.drifted_velocities = memory.allocate_zeros<Vec3d>(state.atoms);
  spare.forces = memory.allocate_zeros<Vec3d>(state.atoms);
  spare.bodies = memory.allocate<BodyState>(state.body_count);
  return spare;
}

State make_state(Memory& memory, const Blueprint& blueprint) {
  const Model& model = blueprint.model;
  const Settings& settings = model.settings;
  const Configuration& configuration = blueprint.origin.configuration;
  State state = make_spare(memory, {.topology = model.view(memory),
                                    .atoms = model.atoms(),
                                    .body_count = count_of(model.topology.bodies),
                                    .cutoff = settings.interactions.cutoff,
                                    .given_cutoff = model.given_cutoff,
                                    .origins = memory.allocate<Vec3d>(model.atoms())});
  memory.copy(state.positions, configuration.positions.data(), state.atoms);
  memory.copy(state.bodies, blueprint.origin.bodies.data(), state.body_count);
  if (settings.start.velocities != Velocities::draw) {
    memory.copy(state.velocities, configuration.velocities.data(), state.atoms);
  }
  if (model.has_constraints()) {
    state.drifted_positions = memory.allocate<Vec3d>(state.atoms);
    state.drifted_velocities = memory.allocate_zeros<Vec3d>(state.atoms);
    memory.copy(state.drifted_positions, state.positions, state.atoms);
  }

  Globals globals{
      .step = settings.start.step,
      .time = settings.start.time,
      .timestep = settings.timestep,
      .now = {make_cell(blueprint.layout.cell, configuration.boundary), settings.start.bath, {}},
      .stretch = scalar_matrix(1),
      .move_times = {~uint64_t{0}, ~uint64_t{0}},
      .list_shortfall = ~uint64_t{0},
      .fault = no_fault};
  globals.before = globals.now;
  memory.copy(state.globals, &globals, 1);
  return state;
}

}  // namespace tercet::md
