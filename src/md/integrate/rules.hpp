#pragma once

#include "md/results.hpp"

namespace tercet::md {

/// The constants of the equations of motion.
struct Rules {
  Ensemble ensemble;
  DegreesOfFreedom freedom;
  double moving_mass;
  uint64_t seed;
  double force_cap;
  VariableTimestep limits;
  double list_radius;
  Contribution tail_times_volume;
  BoundaryThermostat layer;
};

}  // namespace tercet::md
