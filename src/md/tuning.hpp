// The parameters of molecular dynamics. None lets a pair be missed, or makes the Ewald sum less
// accurate. They change its small error and the rounding, and so in time the trajectory.
#pragma once

#include "core/tune/problem.hpp"
#include "md/settings.hpp"
#include "md/system.hpp"

namespace tercet::md {

tune::Problem tuning_problem(const System& system, const Settings& settings, const Device& device);

Settings with_choice(Settings settings, const tune::Choice& choice);

/// In steps per second.
tune::Trial tuning_trial(System system, const Settings& settings, const Device& device);

}  // namespace tercet::md
